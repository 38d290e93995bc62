package templates

import (
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/shardgen/shardgen/internal/gen/model"
	"github.com/shardgen/shardgen/runtime/layout"
)

// keyType is the Go type of a collection's keys.
func keyType(k *model.Key) *jen.Statement {
	switch {
	case k.Name != "":
		return jen.Id(k.Name)
	case k.Type == "uuid":
		return uuidType()
	}
	return jen.Id(string(k.Type))
}

func uuidType() *jen.Statement { return jen.Qual("github.com/google/uuid", "UUID") }

// valueType is the Go type of a collection's values.
func valueType(r *model.Record) *jen.Statement {
	if r.Bare() {
		return fieldType(r.Fields[0])
	}
	return jen.Id(r.Name)
}

// fieldType is the Go type of a whole field, with its count and its optional.
func fieldType(f *model.Field) *jen.Statement {
	typ := elementType(f)
	if f.Layout.Count > 0 {
		typ = jen.Index(number(f.Layout.Count)).Add(typ)
	}
	if f.Layout.Optional {
		typ = jen.Qual(shardPath, "Optional").Types(typ)
	}
	return typ
}

// elementType is the Go type of a field without its count and its optional.
func elementType(f *model.Field) *jen.Statement {
	switch l := f.Layout; l.Type {
	case layout.Uint, layout.Int, layout.Float:
		return jen.Id(string(l.Type) + strconv.Itoa(goBits(l.Bits)))
	case layout.Decimal:
		return jen.Float64()
	case layout.Time:
		return jen.Qual("time", "Time")
	case layout.UUID:
		return uuidType()
	case layout.Enum:
		return jen.Id(f.Enum.Name)
	case layout.Bytes:
		if l.Variable() {
			return jen.Index().Byte()
		}
		return jen.Index(number(l.Bits / 8)).Byte()
	default: // bool and string
		return jen.Id(string(l.Type))
	}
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
