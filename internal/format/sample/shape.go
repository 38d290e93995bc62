package sample

import (
	"fmt"

	"github.com/shardgen/shardgen/runtime/layout"
)

// fill makes a field's value, which is present, by calling element for each of its elements in order.
func fill(f *layout.Field, element func() layout.Value) layout.Value {
	var v layout.Value
	switch f.Shape() {
	case layout.Single, layout.VariableLength:
		v = element()
	case layout.FixedArray:
		for range f.Count {
			v.Items = append(v.Items, element())
		}
	}
	v.Present = f.Optional
	return v
}

// fillWith makes a field's value, which is present, with the same element in every place.
func fillWith(f *layout.Field, element layout.Value) layout.Value {
	return fill(f, func() layout.Value { return element })
}

// elements undoes fill.
func elements(f *layout.Field, v layout.Value) []layout.Value {
	switch f.Shape() {
	case layout.Single, layout.VariableLength:
		return []layout.Value{v}
	case layout.FixedArray:
		return v.Items
	}
	panic(unknownShape(f))
}

// maxLength is the greatest length, in bytes, of an element that is held in Value.Bytes.
func maxLength(f *layout.Field) int {
	switch f.Shape() {
	case layout.Single, layout.FixedArray:
		return f.Bits / 8
	case layout.VariableLength:
		return int(f.Max)
	}
	panic(unknownShape(f))
}

func unknownShape(f *layout.Field) string {
	return fmt.Sprintf("the field %q has the unknown shape %d", f.Name, f.Shape())
}

// eachField makes a record by calling value for each field in order.
func eachField(r *layout.Record, value func(*layout.Field, coder) layout.Value) []layout.Value {
	record := make([]layout.Value, len(r.Fields))
	for i := range r.Fields {
		f := &r.Fields[i]
		record[i] = value(f, coderOf(f))
	}
	return record
}
