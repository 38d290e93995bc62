// Package agree holds generated codecs to the descriptor-driven one on bytes that may be corrupt.
// The property test copies it into its temporary module.
package agree

import (
	"bytes"
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/runtime/shard"
	"github.com/shardgen/shardgen/runtime/shardtest/gentest"
)

// Codec walks from valid record to valid record by random edits, so that it keeps near the border
// between the valid and the corrupt.
func Codec[V any](t *testing.T, c gentest.Codec[V]) {
	reference, err := layout.NewCodec(c.Record)
	if err != nil {
		t.Fatal(err)
	}
	zero, err := reference.Append(nil, make([]layout.Value, len(c.Record.Fields)))
	if err != nil {
		t.Fatal(err)
	}
	full, err := c.Append(c.Full(), nil)
	if err != nil {
		t.Fatal(err)
	}
	rng := rand.New(rand.NewPCG(3, 4))
	for _, current := range [][]byte{zero, full} {
		checkDamagedCounts(t, c, reference, current)
		for range 500 {
			if next := mutate(rng, current); compare(t, c, reference, next) {
				current = next
			}
		}
		checkAllocations(t, c, reference, current)
	}
}

// checkDamagedCounts puts a count of 2^28 in place of each of the first bytes in turn. A decoder that believed it would
// allocate 256 MiB or more.
func checkDamagedCounts[V any](t *testing.T, c gentest.Codec[V], reference *layout.Codec, src []byte) {
	const places, bytesForEachByte = 200, 4096
	var before, after runtime.MemStats
	for i := range min(len(src), places) {
		damaged := slices.Concat(src[:i], []byte{0x80, 0x80, 0x80, 0x80, 0x01}, src[i+1:])
		runtime.ReadMemStats(&before)
		_, _ = c.Decode(damaged)
		_, _ = reference.Decode(damaged)
		runtime.ReadMemStats(&after)
		if n := after.TotalAlloc - before.TotalAlloc; n > uint64(bytesForEachByte*(len(damaged)+len(c.Record.Fields))) {
			t.Fatalf("%s: decoding %x allocates %d bytes", c.Record.Name, damaged, n)
		}
	}
}

func mutate(rng *rand.Rand, src []byte) []byte {
	out := slices.Clone(src)
	switch n := rng.IntN(10); {
	case n == 0 || len(out) == 0:
		out = append(out, byte(rng.Uint32()))
	case n == 1:
		out = out[:rng.IntN(len(out))]
	case n == 2:
		for i := range out {
			out[i] = byte(rng.Uint32())
		}
	case n < 6:
		out[rng.IntN(len(out))] = byte(rng.Uint32())
	default:
		out[rng.IntN(len(out))] ^= 1 << rng.IntN(8)
	}
	return slices.Clip(out)
}

func compare[V any](t *testing.T, c gentest.Codec[V], reference *layout.Codec, src []byte) (valid bool) {
	values, want := reference.Decode(src)
	scratch := slices.Clip(slices.Clone(src))
	v, err := c.Decode(scratch)
	if (err == nil) != (want == nil) || err != nil && !errors.Is(err, shard.ErrCorrupt) {
		t.Fatalf("%s: decoding %x gave %v, and the descriptor's codec %v", c.Record.Name, src, err, want)
	}
	if err != nil {
		return false
	}
	clear(scratch) // the value must not share it
	if got, want := fmt.Sprintf("%#v", v), fmt.Sprintf("%#v", c.Build(values)); got != want {
		t.Fatalf("decoding %x gave %s; want %s", src, got, want)
	}
	// An extensible record is also read with fields that are unknown, or past their max.
	stored := src
	if c.Record.Extensible {
		stored, want = reference.Append(nil, values)
	}
	if back, err := c.Append(v, nil); (err == nil) != (want == nil) || !bytes.Equal(back, stored) {
		t.Fatalf("%#v came from %x, but is stored as %x, %v", v, src, back, err)
	}
	return want == nil
}

// checkAllocations allows only what the Go strings and slices in the decoded value need.
func checkAllocations[V any](t *testing.T, c gentest.Codec[V], reference *layout.Codec, src []byte) {
	values, _ := reference.Decode(src)
	allowed := allocations(c.Record, values)
	var v V
	if n := testing.AllocsPerRun(10, func() { v, _ = c.Decode(src) }); int(n) > allowed {
		t.Errorf("decoding %#v allocates %v times; want at most %d", v, n, allowed)
	}
	room := len(src) + 3*len(c.Record.Fields)
	if c.Record.Extensible || slices.ContainsFunc(c.Record.Fields, hasEstimatedSize) {
		room = 8*len(src) + 64*len(c.Record.Fields)
	}
	buf := make([]byte, 0, room)
	if n := testing.AllocsPerRun(10, func() { _, _ = c.Append(v, buf) }); n > 0 {
		t.Errorf("encoding %#v allocates %v times", v, n)
	}
}

// hasEstimatedSize reports whether the encoder makes room for a field without knowing its exact length.
func hasEstimatedSize(f layout.Field) bool {
	return f.Variable() && f.Type != layout.String && f.Type != layout.Bytes
}

func allocations(r *layout.Record, values []layout.Value) (n int) {
	for i, v := range values {
		switch f := &r.Fields[i]; {
		case f.Item() != nil:
			n += 2 // the slice, and a buffer for packed items
			for _, item := range v.Items {
				n += allocations(f.Inner, []layout.Value{item})
			}
		case f.Inner != nil && f.Count > 0:
			for _, item := range v.Items {
				n += allocations(f.Inner, item.Items)
			}
		case f.Inner != nil:
			n += allocations(f.Inner, v.Items)
		case f.Variable() || f.Type == layout.String || f.Type == layout.Hex:
			n += max(f.Count, 1)
		}
	}
	return n
}

// JSON checks that a record with `json: true` comes back from its own JSON as it was stored. JSON has no infinities, and
// no text that is not UTF-8, so the record is the zero one.
func JSON[V any](t *testing.T, c gentest.Codec[V]) {
	var zero, back V
	text, err := json.Marshal(zero)
	if err = errors.Join(err, json.Unmarshal(text, &back)); err != nil {
		t.Fatal(err)
	}
	var members map[string]json.RawMessage
	if err := json.Unmarshal(text, &members); err != nil || !reflect.DeepEqual(back, zero) {
		t.Fatalf("%s reads as %#v, %v", text, back, err)
	}
	for _, f := range c.Record.Fields {
		if member := members[f.Name]; member == nil || f.Optional && string(member) != "null" {
			t.Errorf("%s has %q for the field %s", text, member, f.Name)
		}
	}
}

type enum interface {
	comparable
	encoding.TextMarshaler
	Known() bool
}

// Enum checks that each label has its text, and that every value survives being text.
func Enum[E enum, P interface {
	*E
	encoding.TextUnmarshaler
}](t *testing.T, texts map[E]string, unknown ...E) {
	for e, want := range texts {
		if got := fmt.Sprint(e); got != want || !e.Known() {
			t.Errorf("%#v is %q, known: %t; want %q", e, got, e.Known(), want)
		}
		unknown = append(unknown, e)
	}
	for _, e := range unknown {
		var back E
		text, err := e.MarshalText()
		if err = errors.Join(err, P(&back).UnmarshalText(text)); err != nil || back != e {
			t.Errorf("%#v is %q, which reads as %#v, %v", e, text, back, err)
		}
	}
}
