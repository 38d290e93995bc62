package templates

import (
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/shardgen/shardgen/internal/gen/model"
)

type uintCoder struct{ fixedOnly }

func (uintCoder) goType(f *model.Field) *jen.Statement {
	return jen.Id("uint" + strconv.Itoa(goBits(f.Layout.Bits)))
}

func (uintCoder) zero(*model.Field) jen.Code { return jen.Lit(0) }

func (uintCoder) hasCode() bool { return true }

func (uintCoder) encode(f storedField) []jen.Code {
	code := f.element()
	if goBits(f.Layout.Bits) < 64 || f.Key != nil {
		code = jen.Uint64().Call(code)
	}
	if f.fillsGoInteger() {
		return f.put(code)
	}
	return append([]jen.Code{f.checkLastCode()}, f.put(code)...)
}

func (uintCoder) decode(f storedField) []jen.Code {
	value := f.get()
	if goBits(f.Layout.Bits) < 64 || f.Key != nil {
		value = f.convert(value)
	}
	return []jen.Code{f.assign(value)}
}

func (uintCoder) build(f storedField, target, in *jen.Statement) jen.Code {
	return target.Op("=").Add(f.convert(in.Dot("Uint")))
}
