package templates

import (
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/shardgen/shardgen/internal/gen/model"
)

type intCoder struct{ fixedOnly }

func (intCoder) goType(f *model.Field) *jen.Statement {
	return jen.Id("int" + strconv.Itoa(goBits(f.Layout.Bits)))
}

func (intCoder) zero(*model.Field) jen.Code { return jen.Lit(0) }

func (intCoder) hasCode() bool { return true }

func (intCoder) encode(f storedField) []jen.Code {
	code := jen.Uint64().Call(f.element())
	if f.Layout.Bits < 64 {
		code.Op("&").Add(mask(f.Layout.Bits))
	}
	if f.fillsGoInteger() {
		return f.put(code)
	}
	limit := int64(1) << (f.Layout.Bits - 1)
	tooLow := f.element().Op("<").Add(number(-limit))
	tooHigh := f.element().Op(">").Add(number(limit - 1))
	check := f.checkRange(tooLow.Op("||").Add(tooHigh), f.Layout.Range())
	return append([]jen.Code{check}, f.put(code)...)
}

func (intCoder) decode(f storedField) []jen.Code {
	// Shifting the spare bits out and back extends the sign.
	spare := goBits(f.Layout.Bits) - f.Layout.Bits
	shifted := shift(f.convert(f.get()), "<<", spare)
	return []jen.Code{f.assign(shift(shifted, ">>", spare))}
}

func (intCoder) build(f storedField, target, in *jen.Statement) jen.Code {
	return target.Op("=").Add(f.convert(in.Dot("Int")))
}
