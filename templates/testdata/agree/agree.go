// Package agree holds generated codecs to the descriptor-driven one on bytes that may be corrupt.
// The property test copies it into its temporary module.
package agree

import (
	"bytes"
	"encoding"
	"errors"
	"fmt"
	"math/rand/v2"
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
	current, err := reference.Append(nil, make([]layout.Value, len(c.Record.Fields)))
	if err != nil {
		t.Fatal(err)
	}
	rng := rand.New(rand.NewPCG(3, 4))
	for range 1000 {
		if next := mutate(rng, current); compare(t, c, reference, next) {
			current = next
		}
	}
	checkAllocations(t, c, current)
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
	if back, err := c.Append(v, nil); err != nil || !bytes.Equal(back, src) {
		t.Fatalf("%#v came from %x, but is stored as %x, %v", v, src, back, err)
	}
	return true
}

// checkAllocations allows only what a Go string or slice in the decoded value needs.
func checkAllocations[V any](t *testing.T, c gentest.Codec[V], src []byte) {
	allowed := 0
	for _, f := range c.Record.Fields {
		if f.Variable() || f.Type == layout.String {
			allowed += max(f.Count, 1)
		}
	}
	var v V
	if n := testing.AllocsPerRun(10, func() { v, _ = c.Decode(src) }); int(n) > allowed {
		t.Errorf("decoding %#v allocates %v times; want at most %d", v, n, allowed)
	}
	buf := make([]byte, 0, len(src)+3*len(c.Record.Fields))
	if n := testing.AllocsPerRun(10, func() { _, _ = c.Append(v, buf) }); n > 0 {
		t.Errorf("encoding %#v allocates %v times", v, n)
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
