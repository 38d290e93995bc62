// Package gentest holds the mechanics of the tests that shardgen generates. It is meant only for
// generated code; an application's own tests should use package shardtest.
//
// Its checks compare generated code with two things that share none of that code: the descriptor-driven
// codec of package layout, and the literal bytes in the lock.
package gentest

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"reflect"
	"testing"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/format/sample"
	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/runtime/shard"
)

// Codec is a generated codec under test.
type Codec[V any] struct {
	Record *layout.Record
	Append func(v V, dst []byte) ([]byte, error)
	Decode func(src []byte) (V, error)
	// Build makes a Go value from one item for each of Record.Fields, without the codec's help.
	Build func(in []layout.Value) V
	// Misfits must be refused, though no field of theirs is out of range on its own.
	Misfits []V
}

// CheckRoundTrips encodes and decodes each field's boundary values, and seeded random records.
func (c Codec[V]) CheckRoundTrips(t testing.TB) {
	t.Helper()
	reference := referenceCodec(t, c.Record)
	for _, in := range append(sample.AtBounds(c.Record), sample.Random(c.Record, randomCount(c.Record))...) {
		stored, err := reference.Append(nil, in)
		must(t, "the descriptor's codec", err)
		c.checkStored(t, c.Build(in), stored)
	}
}

// CheckRefusals tries values just past each bound that the Go type can cross, and bytes cut short.
func (c Codec[V]) CheckRefusals(t testing.TB) {
	t.Helper()
	reference := referenceCodec(t, c.Record)
	for _, in := range sample.PastBounds(c.Record) {
		v := c.Build(in)
		_, err := c.Append(v, nil)
		wantError(t, fmt.Sprintf("encoding %.200s", fmt.Sprintf("%+v", v)), err, shard.ErrOutOfRange)
		_, want := reference.Append(nil, in)
		wantEqual(t, fmt.Sprintf("the path in %q", err), pathOf(err), pathOf(want))
	}
	for _, v := range c.Misfits {
		_, err := c.Append(v, nil)
		wantError(t, fmt.Sprintf("encoding %+v", v), err, shard.ErrOutOfRange)
	}
	if size := c.Record.Size(); size > 0 {
		_, err := c.Decode(make([]byte, size-1))
		wantError(t, fmt.Sprintf("decoding %d of %d bytes", size-1, size), err, shard.ErrCorrupt)
	}
}

// pathOf returns the path of an error without the name of its record, which Go may spell otherwise than the schema.
func pathOf(err error) string {
	placed, ok := errors.AsType[*fault.PathError](fault.Within("", err))
	if !ok {
		return "absent"
	}
	return placed.Path
}

// Sample is a record that the lock froze with its layout.
type Sample struct {
	Hex    string   // the stored bytes
	Fields []string // in stored order, as [layout.Codec.Format] writes them
}

// CheckLayout compares a descriptor with the fingerprint and the samples that the lock has for it.
func CheckLayout(t testing.TB, l *layout.Layout, fingerprint string, samples []Sample) {
	t.Helper()
	wantEqual(t, "the fingerprint", l.Fingerprint(), fingerprint)
	if len(samples) == 0 {
		return // a kind without values
	}
	reference := referenceCodec(t, &l.Value)
	for _, s := range samples {
		in, err := reference.Parse(s.Fields)
		must(t, "reading a sample", err)
		stored, err := reference.Append(nil, in)
		must(t, "encoding a sample", err)
		wantEqual(t, fmt.Sprintf("the stored form of %q", s.Fields), hex.EncodeToString(stored), s.Hex)
	}
}

// CheckLayout is the function [CheckLayout] for the current layout, and also checks the generated codec
// against the samples.
func (c Codec[V]) CheckLayout(t testing.TB, l *layout.Layout, fingerprint string, samples []Sample) {
	t.Helper()
	CheckLayout(t, l, fingerprint, samples)
	reference := referenceCodec(t, &l.Value)
	for _, s := range samples {
		stored, err := hex.DecodeString(s.Hex)
		must(t, "reading a sample", err)
		in, err := reference.Decode(stored)
		must(t, "decoding a sample", err)
		c.checkStored(t, c.Build(in), stored)
	}
}

// checkStored appends after a byte of ones, into spare capacity of ones, as a reused buffer may have.
func (c Codec[V]) checkStored(t testing.TB, v V, stored []byte) {
	t.Helper()
	got, err := c.Append(v, bytes.Repeat([]byte{0xff}, 1+len(stored))[:1])
	if err != nil || !bytes.Equal(got, append([]byte{0xff}, stored...)) {
		t.Fatalf("appending %+v to ff gave %x, %v; want ff%x", v, got, err, stored)
	}
	back, err := c.Decode(stored)
	if err != nil || !reflect.DeepEqual(back, v) {
		t.Fatalf("decoding %x gave %+v, %v; want %+v", stored, back, err, v)
	}
}

func referenceCodec(t testing.TB, r *layout.Record) *layout.Codec {
	t.Helper()
	codec, err := layout.NewCodec(r)
	must(t, "the descriptor", err)
	return codec
}
