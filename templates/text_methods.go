package templates

import (
	"github.com/dave/jennifer/jen"
)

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
