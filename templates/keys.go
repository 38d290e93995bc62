package templates

import (
	"fmt"

	"github.com/dave/jennifer/jen"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/gen/model"
	"github.com/shardgen/shardgen/runtime/layout"
)

func emitKeys(f *jen.File, s *model.Schema) {
	for _, k := range s.Keys {
		if k.Type == layout.Composite {
			emitCompositeKey(f, k)
			continue
		}
		declare(f, docOr(k.Doc, k.Name+" is a type of key."), jen.Type().Id(k.Name).Add(underlyingKeyType(k)))
		switch keytype.Of(k.Type).Class {
		case keytype.UUID:
			emitUUIDMethods(f, k.Name)
		case keytype.Integer, keytype.Text, keytype.None: // these need no methods
		}
	}
}

// keyType is the Go type of a collection's keys.
func keyType(k *model.Key) *jen.Statement {
	if k.Name != "" {
		return jen.Id(k.Name)
	}
	return underlyingKeyType(k)
}

// underlyingKeyType is the Go type of a key, without the name that the schema may give it.
func underlyingKeyType(k *model.Key) *jen.Statement {
	switch keytype.Of(k.Type).Class {
	case keytype.Integer, keytype.Text:
		return jen.Id(string(k.Type))
	case keytype.UUID:
		return uuidType()
	case keytype.None:
	}
	panic(unsupportedKey(k))
}

// keyCodec is the runtime's shard.Keys for a key type.
func keyCodec(k *model.Key) jen.Code {
	if k.Type == layout.Composite {
		return jen.Id(k.PartsVar).Dot("Keys").Call()
	}
	from := func(function string) jen.Code { return jen.Qual(shardPath, function).Types(keyType(k)).Call() }
	switch keytype.Of(k.Type).Class {
	case keytype.Integer:
		return from("IntKeys")
	case keytype.Text:
		return from("TextKeys")
	case keytype.UUID:
		return from("UUIDKeys")
	case keytype.None:
	}
	panic(unsupportedKey(k))
}

// unsupportedKey is the text of the panic for a key that the templates cannot print.
func unsupportedKey(k *model.Key) string {
	return fmt.Sprintf("templates: no code for the key type %q", k.Type)
}

// emitUUIDMethods declares the text methods of a UUID, which a defined type does not inherit.
func emitUUIDMethods(f *jen.File, name string) {
	id := func() *jen.Statement { return uuidType().Call(jen.Id("k")) }
	declare(f, "String returns the UUID in its usual form, with hyphens.",
		stringMethod(jen.Id("k").Id(name), id().Dot("String").Call()))
	emitTextMethods(f, "k", name,
		id().Dot("MarshalText").Call(),
		jen.Parens(jen.Op("*").Add(uuidType())).Call(jen.Id("k")).Dot("UnmarshalText").Call(jen.Id("text")))
}
