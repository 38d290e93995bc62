package templates

import (
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/shardgen/shardgen/internal/gen/model"
	"github.com/shardgen/shardgen/runtime/layout"
)

// valueType is the Go type of a collection's values.
func valueType(r *model.Record) *jen.Statement {
	if r.Bare() {
		return fieldType(r.Fields[0])
	}
	return jen.Id(r.Name)
}

// fieldType is the Go type of a whole field, with its shape and its optional.
func fieldType(f *model.Field) *jen.Statement {
	if f.Layout.Optional {
		return jen.Qual(shardPath, "Optional").Types(contentType(f))
	}
	return contentType(f)
}

// contentType is the Go type of a field without its optional.
func contentType(f *model.Field) *jen.Statement {
	element := elementType(f)
	switch f.Layout.Shape() {
	case layout.Single, layout.VariableLength:
		return element
	case layout.FixedArray:
		return jen.Index(number(f.Layout.Count)).Add(element)
	}
	panic(unsupportedShape(f))
}

func elementType(f *model.Field) *jen.Statement {
	if f.Key != nil {
		return jen.Id(f.Key.Name)
	}
	return coderOf(f).goType(f)
}

// zeroValue is an expression for the zero value of [valueType].
func zeroValue(r *model.Record) jen.Code {
	f := r.Fields[0]
	if !r.Bare() || f.Layout.Optional {
		return valueType(r).Values()
	}
	switch f.Layout.Shape() {
	case layout.Single, layout.VariableLength:
		return coderOf(f).zero(f)
	case layout.FixedArray:
		return valueType(r).Values()
	}
	panic(unsupportedShape(f))
}

// goBits is the size of the smallest Go integer that holds so many bits.
func goBits(bits int) int {
	size := 8
	for size < bits {
		size *= 2
	}
	return size
}

// number is an untyped constant; jen.Lit would put a conversion around any but an int.
func number[T int | int64 | uint32 | uint64](n T) *jen.Statement {
	if n < 0 {
		return jen.Id(strconv.FormatInt(int64(n), 10))
	}
	return jen.Id(strconv.FormatUint(uint64(n), 10))
}
