package sample

import (
	"math/rand/v2"
	"strconv"

	"github.com/shardgen/shardgen/runtime/layout"
)

type uintCoder struct{}

func (uintCoder) pick(f *layout.Field, p picker) layout.Value {
	return layout.Value{Uint: p.upTo(f.LastCode())}
}

func (uintCoder) text(_ *layout.Field, v layout.Value) string {
	return strconv.FormatUint(v.Uint, 10)
}

func (uintCoder) bounds(f *layout.Field) []layout.Value {
	return []layout.Value{{}, {Uint: 1}, {Uint: f.LastCode()}}
}

func (uintCoder) pastBounds(f *layout.Field) []layout.Value {
	if fillsGoType(f) {
		return nil
	}
	return []layout.Value{{Uint: f.LastCode() + 1}}
}

func (uintCoder) random(f *layout.Field, rng *rand.Rand) layout.Value {
	return layout.Value{Uint: randomCode(f, rng)}
}

func (uintCoder) typical(f *layout.Field) layout.Value {
	return layout.Value{Uint: min(typicalNumber, f.LastCode())}
}
