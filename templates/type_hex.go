package templates

import (
	"github.com/dave/jennifer/jen"

	"github.com/shardgen/shardgen/internal/gen/model"
)

type hexCoder struct{ fixedOnly }

func (hexCoder) goType(*model.Field) *jen.Statement { return jen.String() }

func (hexCoder) zero(*model.Field) jen.Code { return jen.Lit("") }

func (hexCoder) hasCode() bool { return false }

func (hexCoder) encode(f storedField) []jen.Code {
	return []jen.Code{f.checkCall(inImpl("PutHex").Call(jen.Id("b"), f.bitOffset(), jen.Lit(f.Layout.Bits/8), f.path(), f.element()))}
}

func (hexCoder) decode(f storedField) []jen.Code {
	return f.assignIfOK(inImpl("GetHex").Call(jen.Id("src"), f.bitOffset(), jen.Lit(f.Layout.Bits/8)))
}

func (hexCoder) build(_ storedField, target, in *jen.Statement) jen.Code {
	return target.Op("=").Add(in.Dot("Bytes"))
}
