package sample

import (
	"math/rand/v2"

	"github.com/shardgen/shardgen/runtime/layout"
)

// stringCoder makes up strings. Unlike bytes, a string of fixed width may be shorter than that, and cannot
// end in a NUL.
type stringCoder struct{ bytesCoder }

func (stringCoder) pick(f *layout.Field, p picker) layout.Value {
	longest := uint64(maxLength(f))
	if f.Variable() {
		longest = min(longest, maxPickedLength)
	}
	return pickBytes(p, p.upTo(longest), 'a', 'z')
}

func (stringCoder) text(_ *layout.Field, v layout.Value) string {
	return "'" + v.Bytes + "'"
}

func (stringCoder) pastBounds(f *layout.Field) []layout.Value {
	if f.Variable() {
		return []layout.Value{tooLong(f)}
	}
	return []layout.Value{tooLong(f), {Bytes: "\x00"}}
}

func (stringCoder) random(f *layout.Field, rng *rand.Rand) layout.Value {
	data := randomBytes(rng, rng.IntN(maxLength(f)+1))
	if f.Variable() {
		return layout.Value{Bytes: string(data)}
	}
	return layout.Value{Bytes: layout.Unpad(data)}
}
