package convert

import (
	"math"

	"github.com/shardgen/shardgen/runtime/layout"
)

// floatCoder widens from 32 bits to 64.
type floatCoder struct{}

func (floatCoder) widens(from, to *layout.Field) bool {
	return sameTypeNoNarrower(from, to)
}

func (floatCoder) convert(v layout.Value, from, to *layout.Field) layout.Value {
	switch {
	case from.Bits < to.Bits:
		v.Uint = math.Float64bits(float64(math.Float32frombits(uint32(v.Uint))))
	case from.Bits > to.Bits:
		v.Uint = uint64(math.Float32bits(float32(math.Float64frombits(v.Uint))))
	}
	return v
}
