package templates

import (
	"github.com/dave/jennifer/jen"

	"github.com/shardgen/shardgen/internal/gen/model"
)

type uuidCoder struct{ fixedOnly }

func (uuidCoder) goType(*model.Field) *jen.Statement { return uuidType() }

func (uuidCoder) zero(f *model.Field) jen.Code { return elementType(f).Values() }

func (uuidCoder) hasCode() bool { return false }

func (uuidCoder) encode(f storedField) []jen.Code { return f.encodeByteArray() }

func (uuidCoder) decode(f storedField) []jen.Code { return f.decodeByteArray() }

func (uuidCoder) build(_ storedField, target, in *jen.Statement) jen.Code {
	return buildByteArray(target, in)
}

func uuidType() *jen.Statement { return jen.Qual(uuidPath, "UUID") }
