package convert

import (
	"fmt"

	"github.com/shardgen/shardgen/runtime/layout"
)

// A coder knows what one field type widens to, and how its elements are converted. It does not look at
// how many elements a field has, or at whether the field is optional.
type coder interface {
	// widens reports whether to holds every element that from does. The field from has the coder's type.
	widens(from, to *layout.Field) bool
	// convert takes an element of from, which has the coder's type, to a field that is either wider or
	// narrower. Where it narrows, it may round.
	convert(v layout.Value, from, to *layout.Field) layout.Value
}

var coders = map[layout.Type]coder{
	layout.Bool:    oneWidthCoder{},
	layout.Uint:    uintCoder{},
	layout.Int:     intCoder{},
	layout.Float:   floatCoder{},
	layout.Decimal: decimalCoder{},
	layout.Time:    timeCoder{},
	layout.UUID:    oneWidthCoder{},
	layout.Enum:    enumCoder{},
	layout.String:  stringCoder{},
	layout.Bytes:   bytesCoder{},
	layout.Varuint: varuintCoder{},
	layout.Varint:  varintCoder{},
	layout.Hex:     hexCoder{},
	layout.IP:      oneWidthCoder{},
	layout.JSON:    bytesCoder{},
	layout.Nested:  recordCoder{},
	layout.ListOf:  listCoder{},
	layout.SetOf:   listCoder{},
}

func coderOf(f *layout.Field) (coder, error) {
	c, ok := coders[f.Type]
	if !ok {
		return nil, fmt.Errorf("%s has the type %q, which has no rules for conversion", f.Name, f.Type)
	}
	return c, nil
}

// keepsValue is the convert method of a type whose Value does not depend on the field's settings.
type keepsValue struct{}

func (keepsValue) convert(v layout.Value, _, _ *layout.Field) layout.Value { return v }

// oneWidthCoder serves a type that has one width and no settings, and so widens only to itself.
type oneWidthCoder struct{ keepsValue }

func (oneWidthCoder) widens(from, to *layout.Field) bool { return to.Type == from.Type }

// sameTypeNoNarrower reports whether to has the type of from, and at least as many bits.
func sameTypeNoNarrower(from, to *layout.Field) bool {
	return to.Type == from.Type && to.Bits >= from.Bits
}

// coversRange reports whether to counts in steps that are no coarser than those of from, over a range
// that is no smaller. One step of from is scale steps of to.
func coversRange(from, to *layout.Field, scale float64) bool {
	return scale >= 1 && float64(to.Min) <= float64(from.Min)*scale && float64(to.Max) >= float64(from.Max)*scale
}
