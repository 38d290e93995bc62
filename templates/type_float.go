package templates

import (
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/shardgen/shardgen/internal/gen/model"
)

type floatCoder struct{ fixedOnly }

func (floatCoder) goType(f *model.Field) *jen.Statement {
	return jen.Id("float" + strconv.Itoa(f.Layout.Bits))
}

func (floatCoder) zero(*model.Field) jen.Code { return jen.Lit(0) }

func (floatCoder) hasCode() bool { return true }

func (floatCoder) encode(f storedField) []jen.Code {
	if f.Layout.Bits == 32 {
		return f.put(jen.Uint64().Call(jen.Qual("math", "Float32bits").Call(f.element())))
	}
	return f.put(jen.Qual("math", "Float64bits").Call(f.element()))
}

func (floatCoder) decode(f storedField) []jen.Code {
	return []jen.Code{f.assign(floatFromCode(f, f.get()))}
}

func (floatCoder) build(f storedField, target, in *jen.Statement) jen.Code {
	return target.Op("=").Add(floatFromCode(f, in.Dot("Uint")))
}

func floatFromCode(f storedField, code jen.Code) jen.Code {
	if f.Layout.Bits == 32 {
		return jen.Qual("math", "Float32frombits").Call(jen.Uint32().Call(code))
	}
	return jen.Qual("math", "Float64frombits").Call(code)
}
