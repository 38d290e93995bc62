package templates

import (
	"github.com/dave/jennifer/jen"

	"github.com/shardgen/shardgen/internal/gen/model"
)

type varuintCoder struct {
	variableOnly
	noMax
}

func (varuintCoder) goType(*model.Field) *jen.Statement { return jen.Uint64() }

func (varuintCoder) zero(*model.Field) jen.Code { return jen.Lit(0) }

func (varuintCoder) appendVariable(f storedField) []jen.Code { return f.appendNumber("AppendUvarint") }

func (varuintCoder) cutVariable(f storedField, src jen.Code) []jen.Code {
	return f.cutNumber("CutVaruint", src)
}

func (varuintCoder) build(_ storedField, target, in *jen.Statement) jen.Code {
	return target.Op("=").Add(in.Dot("Uint"))
}

type varintCoder struct{ varuintCoder }

func (varintCoder) goType(*model.Field) *jen.Statement { return jen.Int64() }

func (varintCoder) appendVariable(f storedField) []jen.Code { return f.appendNumber("AppendVarint") }

func (varintCoder) cutVariable(f storedField, src jen.Code) []jen.Code {
	return f.cutNumber("CutVarint", src)
}

func (varintCoder) build(_ storedField, target, in *jen.Statement) jen.Code {
	return target.Op("=").Add(in.Dot("Int"))
}

func (f storedField) appendNumber(function string) []jen.Code {
	return []jen.Code{jen.Id("out").Op("=").Qual("encoding/binary", function).Call(jen.Id("out"), f.element())}
}

func (f storedField) cutNumber(function string, src jen.Code) []jen.Code {
	return []jen.Code{f.cutBy(f.local("field"), jen.Id("ok"), inImpl(function).Call(src)), f.corruptUnlessOK(), f.assign(f.local("field"))}
}
