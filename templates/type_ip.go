package templates

import (
	"github.com/dave/jennifer/jen"

	"github.com/shardgen/shardgen/internal/gen/model"
)

type ipCoder struct {
	variableOnly
	noMax
}

func (ipCoder) goType(*model.Field) *jen.Statement { return jen.Qual("net/netip", "Addr") }

func (c ipCoder) zero(f *model.Field) jen.Code { return c.goType(f).Values() }

func (ipCoder) appendVariable(f storedField) []jen.Code {
	return append(f.appendLength(inImpl("IPLen").Call(f.element())),
		f.appendBy(inImpl("AppendIP").Call(jen.Id("out"), f.path(), f.element()), jen.Err())...)
}

func (ipCoder) cutVariable(f storedField, src jen.Code) []jen.Code {
	const longest = 16
	code, data := f.cutData(src, jen.Lit(longest))
	return append(code, f.assignIfOK(inImpl("IPOf").Call(data))...)
}

func (ipCoder) build(_ storedField, target, in *jen.Statement) jen.Code {
	return target.Op("=").Qual(gentestPath, "IP").Call(in)
}
