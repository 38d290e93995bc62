package convert

import (
	"math"

	"github.com/shardgen/shardgen/runtime/layout"
)

// decimalCoder widens to more places or a larger range.
type decimalCoder struct{}

func (decimalCoder) widens(from, to *layout.Field) bool {
	return to.Type == from.Type && coversRange(from, to, math.Pow10(to.Places-from.Places))
}

func (decimalCoder) convert(v layout.Value, from, to *layout.Field) layout.Value {
	if from.Places < to.Places {
		v.Int *= int64(math.Pow10(to.Places - from.Places))
	} else {
		v.Int /= int64(math.Pow10(from.Places - to.Places))
	}
	return v
}
