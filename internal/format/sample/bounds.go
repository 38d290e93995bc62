package sample

import (
	"slices"

	"github.com/shardgen/shardgen/runtime/layout"
)

// AtBounds makes a record for each edge of each field's range, with every other field zero. The zero
// record and the [Full] one follow.
func AtBounds(r *layout.Record) [][]layout.Value {
	var records [][]layout.Value
	full := make([]layout.Value, len(r.Fields))
	for i := range r.Fields {
		f := &r.Fields[i]
		records = append(records, recordsWith(r, i, coderOf(f).bounds(f))...)
		full[i] = records[len(records)-1][i]
	}
	return append(records, make([]layout.Value, len(r.Fields)), full)
}

// PastBounds makes a record for each value that just fails to fit a field but does fit the field's Go
// type, with every other field zero.
func PastBounds(r *layout.Record) (records [][]layout.Value) {
	for i := range r.Fields {
		f := &r.Fields[i]
		records = append(records, recordsWith(r, i, coderOf(f).pastBounds(f))...)
	}
	return records
}

// Full makes a record in which no field is zero.
func Full(r *layout.Record) []layout.Value {
	return eachField(r, func(f *layout.Field, c coder) layout.Value {
		bounds := c.bounds(f)
		return fillWith(f, bounds[len(bounds)-1])
	})
}

// Least returns the least element of an integer field.
func Least(f *layout.Field) layout.Value { return coderOf(f).bounds(f)[0] }

// recordsWith makes a record for each of some elements of the field at an index, with every other field zero.
func recordsWith(r *layout.Record, i int, elements []layout.Value) [][]layout.Value {
	records := make([][]layout.Value, len(elements))
	for n, element := range elements {
		records[n] = make([]layout.Value, len(r.Fields))
		records[n][i] = fillWith(&r.Fields[i], element)
	}
	return records
}

// fillsGoType reports whether an integer field holds every value of its Go type.
func fillsGoType(f *layout.Field) bool { return slices.Contains([]int{8, 16, 32, 64}, f.Bits) }
