package templates

import (
	"fmt"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/shardgen/shardgen/internal/gen/model"
)

func emitEnums(f *jen.File, enums []*model.Enum) {
	for _, e := range enums {
		doc := fmt.Sprintf("%s is an enum stored in %s. Its zero value means unknown.", e.Name, plural(e.Bits, "bit"))
		if e.Parent != nil {
			doc += fmt.Sprintf("\nEach other value belongs to one [%s], and includes it.", e.Parent.Name)
		}
		declare(f, docOr(e.Doc, doc), jen.Type().Id(e.Name).Id(e.GoType))
		emitEnumConstants(f, e)
		emitParse(f, e)
		emitEnumMethods(f, e)
	}
}

func emitEnumConstants(f *jen.File, e *model.Enum) {
	var constants []jen.Code
	for _, l := range e.Labels {
		if l.Const == "" {
			continue
		}
		value := number(l.Code)
		if e.Parent != nil {
			value = number(l.ParentCode).Op("<<").Lit(e.Bits).Op("|").Add(value)
		}
		constants = append(constants, documented(strings.Join(l.Doc, "\n"), jen.Id(l.Const).Id(e.Name).Op("=").Add(value)))
	}
	if len(constants) > 0 {
		declare(f, fmt.Sprintf("The labels of [%s]. Their codes come from the lock, and never change.", e.Name), jen.Const().Defs(constants...))
	}
}

func emitParse(f *jen.File, e *model.Enum) {
	params := []jen.Code{jen.Id("label").String()}
	parent := jen.Lit(0)
	under := ""
	if e.Parent != nil {
		params = []jen.Code{jen.Id("parent").Id(e.Parent.Name), params[0]}
		parent = jen.Uint64().Call(jen.Id("parent"))
		under = " under parent"
	}
	declare(f, fmt.Sprintf("%s returns the %s with exactly that label%s, or [shard.ErrOutOfRange].", e.ParseFunc, e.Name, under),
		jen.Func().Id(e.ParseFunc).Params(params...).Params(jen.Id(e.Name), jen.Error()).Block(
			jen.List(jen.Id("v"), jen.Err()).Op(":=").Id(e.CodesVar).Dot("Lookup").Call(parent, jen.Id("label")),
			jen.Return(jen.Id(e.Name).Call(jen.Id("v")), jen.Err()),
		))
}

func emitEnumMethods(f *jen.File, e *model.Enum) {
	receiver := jen.Id("e").Id(e.Name)
	callDictionary := func(method string) jen.Code {
		return jen.Id(e.CodesVar).Dot(method).Call(jen.Uint64().Call(jen.Id("e")))
	}
	text := "the label"
	if e.Parent != nil {
		text = "the parent's label, a slash and its own label"
		declare(f, "Parent returns the "+e.Parent.Name+" to which e belongs.",
			jen.Func().Params(receiver).Id("Parent").Params().Id(e.Parent.Name).Block(
				jen.Return(jen.Id(e.Parent.Name).Call(jen.Id("e").Op(">>").Lit(e.Bits)))))
	}
	declare(f, "Known reports whether e has a label in this version of the schema.",
		jen.Func().Params(receiver).Id("Known").Params().Bool().Block(jen.Return(callDictionary("Known"))))
	declare(f, "String returns "+text+".\nThe zero value is empty, and a code with no label is like \"#17\".", stringMethod(receiver, callDictionary("Text")))
	emitTextMethods(f, "e", e.Name,
		jen.List(jen.Index().Byte().Call(jen.Id("e").Dot("String").Call()), jen.Nil()),
		jen.Qual(layoutPath, "UnmarshalEnum").Call(jen.Id("e"), jen.Id(e.CodesVar), jen.Id("text")))
}
