package templates

import (
	"github.com/dave/jennifer/jen"

	"github.com/shardgen/shardgen/internal/gen/model"
	"github.com/shardgen/shardgen/runtime/layout"
)

// bytesCoder gives a variable field a byte slice, and any other field a byte array.
type bytesCoder struct{}

func (bytesCoder) goType(f *model.Field) *jen.Statement {
	if f.Layout.Shape() == layout.VariableLength {
		return jen.Index().Byte()
	}
	return jen.Index(number(f.Layout.Bits / 8)).Byte()
}

func (c bytesCoder) zero(f *model.Field) jen.Code {
	if f.Layout.Shape() == layout.VariableLength {
		return jen.Nil()
	}
	return c.goType(f).Values()
}

func (bytesCoder) hasCode() bool { return false }

func (bytesCoder) encode(f storedField) []jen.Code { return f.encodeByteArray() }

func (bytesCoder) decode(f storedField) []jen.Code { return f.decodeByteArray() }

func (bytesCoder) checkVariable(f storedField) []jen.Code {
	return []jen.Code{f.checkLength(int(f.Layout.Max))}
}

func (bytesCoder) variableData(f storedField) *jen.Statement { return f.element() }

func (bytesCoder) decodeVariable(f storedField, data jen.Code) []jen.Code {
	return []jen.Code{f.assign(jen.Append(f.element(), jen.Add(data).Op("...")))}
}

func (bytesCoder) build(f storedField, target, in *jen.Statement) jen.Code {
	if f.Layout.Shape() == layout.VariableLength {
		return target.Op("=").Append(jen.Index().Byte().Call(jen.Nil()), in.Dot("Bytes").Op("..."))
	}
	return buildByteArray(target, in)
}
