package templates

import (
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/shardgen/shardgen/internal/gen/model"
)

func emitKeys(f *jen.File, s *model.Schema) {
	for _, k := range s.Keys {
		declare(f, docOr(k.Doc, k.Name+" is a type of key."), jen.Type().Id(k.Name).Add(keyType(&model.Key{Type: k.Type})))
		if k.Type == "uuid" {
			emitUUIDMethods(f, k.Name)
		}
	}
}

// emitUUIDMethods gives back the text forms that a defined type does not inherit.
func emitUUIDMethods(f *jen.File, name string) {
	id := func() *jen.Statement { return uuidType().Call(jen.Id("k")) }
	declare(f, "String returns the UUID in its usual form, with hyphens.",
		stringMethod(jen.Id("k").Id(name), id().Dot("String").Call()))
	emitTextMethods(f, "k", name,
		id().Dot("MarshalText").Call(),
		jen.Parens(jen.Op("*").Add(uuidType())).Call(jen.Id("k")).Dot("UnmarshalText").Call(jen.Id("text")))
}

func stringMethod(receiver, result jen.Code) jen.Code {
	return jen.Func().Params(receiver).Id("String").Params().String().Block(jen.Return(result))
}

// emitTextMethods prints MarshalText and UnmarshalText, each of which returns the given code.
func emitTextMethods(f *jen.File, receiver, name string, marshal, unmarshal jen.Code) {
	declare(f, "MarshalText returns the same text as String.",
		jen.Func().Params(jen.Id(receiver).Id(name)).Id("MarshalText").Params().Params(jen.Index().Byte(), jen.Error()).
			Block(jen.Return(marshal)))
	declare(f, "UnmarshalText reads what MarshalText writes.",
		jen.Func().Params(jen.Id(receiver).Op("*").Id(name)).Id("UnmarshalText").Params(jen.Id("text").Index().Byte()).Error().
			Block(jen.Return(unmarshal)))
}

// docOr is the user's comment, or the fallback when there is none.
func docOr(doc []string, fallback string) string {
	if len(doc) == 0 {
		return fallback
	}
	return strings.Join(doc, "\n")
}
