package sample

import (
	"math/rand/v2"
	"strconv"

	"github.com/shardgen/shardgen/runtime/layout"
)

type intCoder struct{}

func (intCoder) pick(f *layout.Field, p picker) layout.Value {
	return layout.Value{Int: int64(p.upTo(f.LastCode()) - 1<<(f.Bits-1))}
}

func (intCoder) text(_ *layout.Field, v layout.Value) string {
	return strconv.FormatInt(v.Int, 10)
}

func (intCoder) bounds(f *layout.Field) []layout.Value {
	top := greatestInt(f)
	return []layout.Value{{Int: -top - 1}, {Int: -1}, {}, {Int: top}}
}

func (intCoder) pastBounds(f *layout.Field) []layout.Value {
	if fillsGoType(f) {
		return nil
	}
	top := greatestInt(f)
	return []layout.Value{{Int: -top - 2}, {Int: top + 1}}
}

func (intCoder) random(f *layout.Field, rng *rand.Rand) layout.Value {
	return layout.Value{Int: int64(rng.Uint64()) >> (64 - f.Bits)}
}

func (intCoder) typical(f *layout.Field) layout.Value {
	return layout.Value{Int: min(typicalNumber, greatestInt(f))}
}

func greatestInt(f *layout.Field) int64 { return int64(f.LastCode() >> 1) }
