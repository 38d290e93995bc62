package sample

import (
	"math"
	"math/rand/v2"

	"github.com/shardgen/shardgen/runtime/layout"
)

// varuintCoder makes up integers of every stored length.
type varuintCoder struct{ uintCoder }

func (varuintCoder) bounds(*layout.Field) []layout.Value {
	return []layout.Value{{}, {Uint: 127}, {Uint: 128}, {Uint: math.MaxUint64}}
}

func (varuintCoder) pastBounds(*layout.Field) []layout.Value { return nil }

func (varuintCoder) random(_ *layout.Field, rng *rand.Rand) layout.Value {
	return layout.Value{Uint: rng.Uint64() >> rng.IntN(64)}
}

// varintCoder is likewise.
type varintCoder struct{ intCoder }

func (varintCoder) pick(_ *layout.Field, p picker) layout.Value {
	return layout.Value{Int: int64(p.upTo(math.MaxUint64) - 1<<63)}
}

func (varintCoder) pastBounds(*layout.Field) []layout.Value { return nil }

func (varintCoder) random(_ *layout.Field, rng *rand.Rand) layout.Value {
	return layout.Value{Int: int64(rng.Uint64()) >> rng.IntN(64)}
}
