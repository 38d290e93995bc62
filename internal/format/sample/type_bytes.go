package sample

import (
	"encoding/hex"
	"math"
	"math/rand/v2"
	"strings"

	"github.com/shardgen/shardgen/runtime/layout"
)

// bytesCoder makes up bytes, which at a fixed width always have their full length.
type bytesCoder struct{}

func (bytesCoder) pick(f *layout.Field, p picker) layout.Value {
	length := uint64(maxLength(f))
	if f.Variable() {
		length = p.upTo(min(length, maxPickedLength))
	}
	return pickBytes(p, length, 0, math.MaxUint8)
}

func (bytesCoder) text(_ *layout.Field, v layout.Value) string {
	return "0x" + hex.EncodeToString([]byte(v.Bytes))
}

func (bytesCoder) bounds(f *layout.Field) []layout.Value {
	return []layout.Value{{}, {Bytes: strings.Repeat("\xff", maxLength(f))}}
}

func (bytesCoder) pastBounds(f *layout.Field) []layout.Value {
	if !f.Variable() {
		return nil // the Go type is an array
	}
	return []layout.Value{tooLong(f)}
}

func (bytesCoder) random(f *layout.Field, rng *rand.Rand) layout.Value {
	length := maxLength(f)
	if f.Variable() {
		length = rng.IntN(length + 1)
	}
	return layout.Value{Bytes: string(randomBytes(rng, length))}
}

func (bytesCoder) typical(f *layout.Field) layout.Value {
	length := maxLength(f)
	if f.Variable() {
		length /= 4
	}
	return layout.Value{Bytes: strings.Repeat("x", length)}
}

// maxPickedLength keeps the variable fields of a lock's samples short.
const maxPickedLength = 20

// pickBytes picks length bytes, each from first to last.
func pickBytes(p picker, length uint64, first, last byte) layout.Value {
	data := make([]byte, length)
	for i := range data {
		data[i] = first + byte(p.upTo(uint64(last-first)))
	}
	return layout.Value{Bytes: string(data)}
}

func randomBytes(rng *rand.Rand, length int) []byte {
	data := make([]byte, length)
	for i := range data {
		data[i] = byte(rng.Uint32())
	}
	return data
}

func tooLong(f *layout.Field) layout.Value {
	return layout.Value{Bytes: strings.Repeat("x", maxLength(f)+1)}
}
