package templates

import (
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/shardgen/shardgen/internal/gen/model"
	"github.com/shardgen/shardgen/runtime/layout"
)

type decimalCoder struct{ fixedOnly }

func (decimalCoder) goType(*model.Field) *jen.Statement { return jen.Float64() }

func (decimalCoder) zero(*model.Field) jen.Code { return jen.Lit(0) }

func (decimalCoder) hasCode() bool { return true }

func (decimalCoder) encode(f storedField) []jen.Code {
	// The compiler inlines SmallDecimalCode, which takes only a range that includes zero and lies within this bound.
	const small = 1 << 52
	l := f.Layout
	if -small < l.Min && l.Min <= 0 && 0 <= l.Max && l.Max < small {
		return f.encodeScaled("SmallDecimalCode", decimalScale(l))
	}
	return f.encodeScaled("DecimalCode", decimalScale(l))
}

func (decimalCoder) decode(f storedField) []jen.Code {
	l := f.Layout
	scaled := inLayout("DecimalOf").Call(f.local("code"), number(l.Min), number(l.Max))
	return append(f.loadCode(), f.assign(jen.Float64().Call(scaled).Op("/").Add(decimalScale(l))))
}

func (decimalCoder) build(f storedField, target, in *jen.Statement) jen.Code {
	return target.Op("=").Float64().Call(in.Dot("Int")).Op("/").Add(decimalScale(f.Layout))
}

func decimalScale(l *layout.Field) jen.Code { return jen.Id("1e" + strconv.Itoa(l.Places)) }
