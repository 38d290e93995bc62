package templates

import (
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/gen/model"
)

func emitCompositeKey(f *jen.File, k *model.Key) {
	declare(f, docOr(k.Doc, k.Name+" is a key of "+plural(len(k.Parts), "part")+"."), jen.Type().Id(k.Name).StructFunc(func(g *jen.Group) {
		for _, p := range k.Parts {
			g.Add(documented(strings.Join(p.Doc, "\n"), jen.Id(p.Field).Add(keyType(p.Key))))
		}
	}))
	declare(f, "String returns the key as the command line writes it: its parts as a row of CSV.",
		stringMethod(jen.Id("k").Id(k.Name), jen.Id(k.PartsVar).Dot("Format").Call(jen.Id("k"))))
	var types []string
	var erased, restored []jen.Code
	for i, p := range k.Parts {
		types = append(types, string(p.Key.Type))
		erased = append(erased, jen.Values(erasePart(p.Key, jen.Id("k").Dot(p.Field))))
		restored = append(restored, member(p.Field, restorePart(p.Key, jen.Id("p").Index(jen.Lit(i)))))
	}
	parts := func() *jen.Statement { return jen.Qual(shardimplPath, "Parts") }
	f.Var().Id(k.PartsVar).Op("=").Qual(shardimplPath, "NewComposite").Custom(
		jen.Options{Open: "(", Close: ")", Separator: ",", Multi: true},
		jen.Index().String().Add(texts(types)),
		jen.Func().Params(jen.Id("k").Id(k.Name)).Add(parts()).Block(jen.Return(parts().Add(onePerLine(erased...)))),
		jen.Func().Params(jen.Id("p").Add(parts())).Id(k.Name).Block(jen.Return(jen.Id(k.Name).Add(onePerLine(restored...)))),
	).Line()
}

// erasePart is the member of a shardimpl.Part that holds a value of a key type.
func erasePart(k *model.Key, value *jen.Statement) jen.Code {
	switch keytype.Of(k.Type).Class {
	case keytype.Integer:
		return member("Int", convertUnless(hasGoType(k, "uint64"), jen.Uint64(), value))
	case keytype.Text:
		return member("Text", convertUnless(hasGoType(k, "string"), jen.String(), value))
	case keytype.UUID:
		return member("Text", jen.String().Call(value.Index(jen.Op(":"))))
	case keytype.None:
	}
	panic(unsupportedKey(k))
}

// restorePart undoes erasePart, given the shardimpl.Part.
func restorePart(k *model.Key, part *jen.Statement) jen.Code {
	switch keytype.Of(k.Type).Class {
	case keytype.Integer:
		return convertUnless(hasGoType(k, "uint64"), keyType(k), part.Dot("Int"))
	case keytype.Text:
		return convertUnless(hasGoType(k, "string"), keyType(k), part.Dot("Text"))
	case keytype.UUID:
		return keyType(k).Call(jen.Index().Byte().Call(part.Dot("Text")))
	case keytype.None:
	}
	panic(unsupportedKey(k))
}

func convertUnless(hasType bool, typ, value *jen.Statement) jen.Code {
	if hasType {
		return value
	}
	return typ.Call(value)
}
