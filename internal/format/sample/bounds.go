package sample

import (
	"slices"

	"github.com/shardgen/shardgen/runtime/layout"
)

// AtBounds makes a record for each edge of each field's range, with every other field zero. The zero
// record and the [Full] one follow.
func AtBounds(r *layout.Record) [][]layout.Value {
	zero := make([]layout.Value, len(r.Fields))
	return append(oneFieldAtATime(r, coder.bounds), zero, Full(r))
}

// PastBounds makes a record for each value that just fails to fit a field but does fit the field's Go
// type, with every other field zero.
func PastBounds(r *layout.Record) [][]layout.Value { return oneFieldAtATime(r, coder.pastBounds) }

// Full makes a record in which no field is zero.
func Full(r *layout.Record) []layout.Value {
	return eachField(r, func(f *layout.Field, c coder) layout.Value {
		bounds := c.bounds(f)
		return fillWith(f, bounds[len(bounds)-1])
	})
}

// Least returns the least element of an integer field.
func Least(f *layout.Field) layout.Value { return coderOf(f).bounds(f)[0] }

// oneFieldAtATime makes a record for each element that list gives for a field, with every other field zero.
func oneFieldAtATime(r *layout.Record, list func(coder, *layout.Field) []layout.Value) [][]layout.Value {
	var records [][]layout.Value
	for i := range r.Fields {
		f := &r.Fields[i]
		for _, element := range list(coderOf(f), f) {
			record := make([]layout.Value, len(r.Fields))
			record[i] = fillWith(f, element)
			records = append(records, record)
		}
	}
	return records
}

// fillsGoType reports whether an integer field holds every value of its Go type.
func fillsGoType(f *layout.Field) bool { return slices.Contains([]int{8, 16, 32, 64}, f.Bits) }
