// Package sample makes up values of a record from its descriptor: the samples of a lock, the inputs of
// generated tests, and the typical value from which memory is estimated.
//
// Every function takes a valid record, and gives the same result on every run. A record's value is
// one [layout.Value] for each field, in the order of Fields.
//
// What depends on a field's type is in that type's coder, in a file of its own. What depends on its
// shape, and on whether it is optional, is in shape.go.
package sample

import (
	"fmt"
	"math/rand/v2"

	"github.com/shardgen/shardgen/runtime/layout"
)

// A coder makes up single elements of one field type.
type coder interface {
	// pick makes an element of a lock's sample, and text writes an element as a lock does. Both are
	// part of the lock's format, and so is the order in which pick draws its numbers.
	pick(f *layout.Field, p picker) layout.Value
	text(f *layout.Field, v layout.Value) string

	// bounds lists the elements at the edges of the field's range. An integer's least comes first, and
	// the last is the one that [Full] uses.
	bounds(f *layout.Field) []layout.Value
	// pastBounds lists the nearest elements that do not fit the field but do fit its Go type.
	pastBounds(f *layout.Field) []layout.Value
	// random draws an element that fits the field.
	random(f *layout.Field, rng *rand.Rand) layout.Value

	// typical returns an element that takes about as much memory as real data does.
	typical(f *layout.Field) layout.Value
}

var coders = map[layout.Type]coder{
	layout.Bool:    boolCoder{},
	layout.Uint:    uintCoder{},
	layout.Int:     intCoder{},
	layout.Float:   floatCoder{},
	layout.Decimal: decimalCoder{},
	layout.Time:    timeCoder{},
	layout.UUID:    uuidCoder{},
	layout.Enum:    enumCoder{},
	layout.String:  stringCoder{},
	layout.Bytes:   bytesCoder{},
	layout.Varuint: varuintCoder{},
	layout.Varint:  varintCoder{},
	layout.Hex:     hexCoder{},
	layout.IP:      ipCoder{},
	layout.JSON:    jsonCoder{},
	layout.Nested:  recordCoder{},
	layout.ListOf:  listCoder{},
	layout.SetOf:   setCoder{},
}

func coderOf(f *layout.Field) coder {
	c, ok := coders[f.Type]
	if !ok {
		panic(fmt.Sprintf("the field type %q has no row in the table of sample coders", f.Type))
	}
	return c
}
