package sample

import (
	"math"
	"math/rand/v2"
	"strconv"

	"github.com/shardgen/shardgen/runtime/layout"
)

type floatCoder struct{}

func (floatCoder) pick(f *layout.Field, p picker) layout.Value {
	return floatOf(f, float64(p.upTo(1<<20))/8-1000.5)
}

func (floatCoder) text(f *layout.Field, v layout.Value) string {
	x := math.Float64frombits(v.Uint)
	if f.Bits == 32 {
		x = float64(math.Float32frombits(uint32(v.Uint)))
	}
	return strconv.FormatFloat(x, 'f', -1, 64)
}

func (floatCoder) bounds(f *layout.Field) []layout.Value {
	leastPositive := layout.Value{Uint: 1}
	return []layout.Value{{}, leastPositive, floatOf(f, math.Inf(-1)), floatOf(f, -1.5), floatOf(f, math.Inf(1))}
}

func (floatCoder) pastBounds(*layout.Field) []layout.Value {
	return nil
}

func (floatCoder) random(f *layout.Field, rng *rand.Rand) layout.Value {
	return floatOf(f, math.Ldexp(rng.NormFloat64(), rng.IntN(200)-100))
}

func (floatCoder) typical(f *layout.Field) layout.Value {
	return floatOf(f, 123.456)
}

func floatOf(f *layout.Field, x float64) layout.Value {
	if f.Bits == 32 {
		return layout.Value{Uint: uint64(math.Float32bits(float32(x)))}
	}
	return layout.Value{Uint: math.Float64bits(x)}
}
