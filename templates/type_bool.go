package templates

import (
	"github.com/dave/jennifer/jen"

	"github.com/shardgen/shardgen/internal/gen/model"
)

type boolCoder struct{ fixedOnly }

func (boolCoder) goType(*model.Field) *jen.Statement { return jen.Bool() }

func (boolCoder) zero(*model.Field) jen.Code { return jen.False() }

func (boolCoder) hasCode() bool { return true }

func (boolCoder) encode(f storedField) []jen.Code {
	return []jen.Code{jen.If(f.element()).Block(f.put(jen.Lit(1))...)}
}

func (boolCoder) decode(f storedField) []jen.Code {
	return []jen.Code{f.assign(f.get().Op("!=").Lit(0))}
}

func (boolCoder) build(_ storedField, target, in *jen.Statement) jen.Code {
	return target.Op("=").Add(in.Dot("Uint").Op("==").Lit(1))
}
