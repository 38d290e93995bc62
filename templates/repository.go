package templates

import (
	"fmt"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/shardgen/shardgen/internal/gen/model"
)

func emitRepositories(f *jen.File, s *model.Schema) {
	for _, c := range s.Collections {
		emitPins(f, c)
		emitConverter(f, c)
		if c.PropertyType != "" {
			emitProperties(f, c)
		}
		if c.Partition != nil {
			emitPartitioned(f, c)
		} else {
			emitUnpartitioned(f, c)
		}
	}
}

func emitUnpartitioned(f *jen.File, c *model.Collection) {
	methods := append(kindOf(c).methods(c), collectionMethods(c, "the collection")...)
	emitInterface(f, c.Interface, mockDoc(c.Name), c.Name, methods)
	emitRepository(f, c, summaryOf(c))
	emitOpen(f, c)
	emitMethods(f, c.Name, methods)
}

func emitPins(f *jen.File, c *model.Collection) {
	declare(f, fmt.Sprintf("%s is the pin that [%s] asks for. Its type spells the layout's version and\n"+
		"fingerprint, so a caller written for another layout does not compile.", c.Pin, c.OpenFunc),
		jen.Var().Id(c.Pin).Add(pinType(c)))
	for _, old := range c.Older {
		declare(f, old.Pin+" is a superseded pin. The compiler shows its text to a caller that still passes it.",
			jen.Const().Id(old.Pin).Op("=").Lit(old.PinText))
	}
}

// pinType is written in full wherever it is used: of a named type or an alias, the compiler would print
// only the name. jennifer's Struct would spread it over three lines.
func pinType(c *model.Collection) jen.Code {
	return jen.Id("struct").Values(jen.Id(c.PinField).Struct())
}

func mockDoc(implementation string) string {
	return "has the methods of [" + implementation + "], so that a mock can stand in for it."
}

func emitInterface(f *jen.File, name, doc, implementation string, methods []method) {
	declare(f, name+" "+doc,
		jen.Type().Id(name).InterfaceFunc(func(g *jen.Group) {
			for _, m := range methods {
				g.Add(m.signature())
			}
		}))
	f.Var().Id("_").Id(name).Op("=").Parens(jen.Op("*").Id(implementation)).Call(jen.Nil()).Line()
}

func emitRepository(f *jen.File, c *model.Collection, summary string) {
	doc := fmt.Sprintf("%s is %s.\nGet one from [%s]. It is safe for concurrent use.", c.Name, summary, c.OpenFunc)
	if len(c.Doc) > 0 {
		doc = strings.Join(c.Doc, "\n") + "\n\n" + doc
	}
	declare(f, doc, storeStruct(c.Name, c))
}

func storeStruct(name string, c *model.Collection) jen.Code {
	return jen.Type().Id(name).Struct(jen.Id("store").Add(storeType(c)))
}

func storeType(c *model.Collection) jen.Code {
	var types []jen.Code
	if c.Key != nil {
		types = append(types, keyType(c.Key))
	}
	if c.Value != nil {
		types = append(types, valueType(c.Value))
	}
	if c.PropertyType != "" {
		types = append(types, jen.Id(c.PropertyType))
	}
	return jen.Op("*").Qual(shardPath, kindOf(c).store).Types(types...)
}

func emitOpen(f *jen.File, c *model.Collection) {
	doc := fmt.Sprintf("%s opens the collection, and creates it if it is new. Pass [%s] as the pin.\n"+
		"If Redis holds it in another layout, the error is [shard.ErrLayoutMismatch].", c.OpenFunc, c.Pin)
	if traitsOf(c).Evicts {
		doc = fmt.Sprintf("%s opens the cache, and creates it if it is new. Pass [%s] as the pin.\n"+
			"Programs with other versions of its value can use it at the same time.", c.OpenFunc, c.Pin)
	}
	declare(f, doc, jen.Func().Id(c.OpenFunc).Params(
		jen.Id("ctx").Qual("context", "Context"),
		jen.Id("rdb").Qual(redisPath, "UniversalClient"),
		jen.Id("pin").Add(pinType(c)),
		jen.Id("opts").Op("...").Qual(shardPath, "Option"),
	).Params(jen.Op("*").Id(c.Name), jen.Error()).Block(
		jen.List(jen.Id("store"), jen.Err()).Op(":=").Add(openStore(c)),
		jen.If(jen.Err().Op("!=").Nil()).Block(jen.Return(jen.Nil(), jen.Err())),
		jen.Return(jen.Op("&").Id(c.Name).Values(jen.Id("store").Op(":").Id("store")), jen.Nil()),
	))
}

// openStore calls the runtime's constructor.
func openStore(c *model.Collection) jen.Code {
	open := jen.Qual(shardPath, "Open"+kindOf(c).store)
	if c.PropertyType != "" {
		open.Types(jen.Id(c.PropertyType))
	}
	args := []jen.Code{jen.Id("ctx"), jen.Id("rdb"), jen.Id(c.SpecVar)}
	if c.Key != nil {
		args = append(args, keyCodec(c.Key))
	}
	if c.Value != nil {
		args = append(args, jen.Id(c.CodecVar))
	}
	return open.Call(append(args, jen.Id("opts").Op("..."))...)
}

func emitMethods(f *jen.File, receiver string, methods []method) {
	for _, m := range methods {
		declare(f, m.name+" "+m.doc,
			jen.Func().Params(jen.Id("r").Op("*").Id(receiver)).Add(m.signature()).Block(m.statements()...))
	}
}
