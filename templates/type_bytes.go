package templates

import (
	"github.com/dave/jennifer/jen"

	"github.com/shardgen/shardgen/internal/gen/model"
	"github.com/shardgen/shardgen/runtime/layout"
)

// bytesCoder gives a variable field a byte slice, and any other field a byte array.
type bytesCoder struct{ dataCoder }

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

func (bytesCoder) cutVariable(f storedField, src jen.Code) []jen.Code {
	code, data := f.cutData(src, f.readLimit())
	return append(code, f.assign(jen.Append(f.element(), jen.Add(data).Op("..."))))
}

func (bytesCoder) build(f storedField, target, in *jen.Statement) jen.Code {
	if f.Layout.Shape() == layout.VariableLength {
		return target.Op("=").Append(jen.Index().Byte().Call(jen.Nil()), in.Dot("Bytes").Op("..."))
	}
	return buildByteArray(target, in)
}

// dataCoder is embedded in the coder of a type whose variable fields are a string or a byte slice.
type dataCoder struct{}

func (dataCoder) checkMax(f storedField) []jen.Code {
	return []jen.Code{f.checkLength(int(f.Layout.Max))}
}

func (dataCoder) room(f storedField) jen.Code { return jen.Len(f.element()) }

func (dataCoder) appendVariable(f storedField) []jen.Code { return f.appendData() }
