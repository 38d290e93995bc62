package templates

import (
	"github.com/dave/jennifer/jen"

	"github.com/shardgen/shardgen/internal/gen/model"
)

type jsonCoder struct{ bytesCoder }

func (jsonCoder) goType(*model.Field) *jen.Statement { return jen.Qual("encoding/json", "RawMessage") }

func (jsonCoder) appendVariable(f storedField) []jen.Code {
	check := f.refuseValue(isNotJSON(f), inImpl("NotJSON").Call(f.path(), f.element()))
	return append([]jen.Code{check}, f.appendData()...)
}

func (c jsonCoder) cutVariable(f storedField, src jen.Code) []jen.Code {
	return append(c.bytesCoder.cutVariable(f, src), f.corruptIf(isNotJSON(f)))
}

func isNotJSON(f storedField) jen.Code { return jen.Op("!").Add(inImpl("IsJSON")).Call(f.element()) }
