package sample

import (
	"math"
	"math/rand/v2"
	"strconv"

	"github.com/shardgen/shardgen/runtime/layout"
)

type decimalCoder struct{}

func (decimalCoder) pick(f *layout.Field, p picker) layout.Value {
	return layout.Value{Int: f.Min + int64(p.upTo(uint64(f.Max-f.Min)))}
}

func (decimalCoder) text(f *layout.Field, v layout.Value) string {
	return strconv.FormatFloat(float64(v.Int)/math.Pow10(f.Places), 'f', -1, 64)
}

// bounds ends with Min if Max is zero, because [Full] needs an element that is not zero.
func (decimalCoder) bounds(f *layout.Field) []layout.Value {
	if f.Max == 0 {
		return []layout.Value{{}, {Int: f.Min}}
	}
	return []layout.Value{{}, {Int: f.Min}, {Int: f.Max}}
}

// pastBounds steps over zero, which fits every field.
func (decimalCoder) pastBounds(f *layout.Field) []layout.Value {
	below := f.Min - 1
	if below == 0 {
		below--
	}
	above := f.Max + 1
	if above == 0 {
		above++
	}
	return []layout.Value{{Int: below}, {Int: above}}
}

func (decimalCoder) random(f *layout.Field, rng *rand.Rand) layout.Value {
	return layout.Value{Int: layout.DecimalOf(randomCode(f, rng), f.Min, f.Max)}
}

func (decimalCoder) typical(f *layout.Field) layout.Value {
	return layout.Value{Int: max(f.Min, f.Max-1)}
}
