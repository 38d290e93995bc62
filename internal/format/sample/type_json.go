package sample

import (
	"math/rand/v2"
	"strings"

	"github.com/shardgen/shardgen/runtime/layout"
)

// jsonCoder makes up JSON text of any length.
type jsonCoder struct{ stringCoder }

// jsonOf returns a number if there is no room for an array.
func jsonOf(length int) layout.Value {
	if length < len("[1]") {
		return layout.Value{Bytes: strings.Repeat("1", length)}
	}
	return layout.Value{Bytes: "[" + strings.Repeat("1", length-2) + "]"}
}

func (jsonCoder) pick(f *layout.Field, p picker) layout.Value {
	return jsonOf(1 + int(p.upTo(uint64(min(f.Max, maxPickedLength)-1))))
}

func (jsonCoder) bounds(f *layout.Field) []layout.Value {
	return []layout.Value{{}, jsonOf(maxLength(f))}
}

func (jsonCoder) pastBounds(f *layout.Field) []layout.Value {
	return []layout.Value{jsonOf(maxLength(f) + 1), {Bytes: "{"}, {Bytes: "\"\xff\""}}
}

func (jsonCoder) random(f *layout.Field, rng *rand.Rand) layout.Value {
	return jsonOf(rng.IntN(maxLength(f) + 1))
}

func (jsonCoder) typical(f *layout.Field) layout.Value { return jsonOf(maxLength(f) / 4) }
