package templates

import (
	"fmt"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/gen/model"
)

// emitPartitioned prints a repository that hands out partitions, which have the kind's methods.
func emitPartitioned(f *jen.File, c *model.Collection) {
	p := c.Partition
	mockable := append([]method{partitionMethod(c), partitionsMethod(c)}, collectionMethods(c, "every partition")...)
	concrete := []method{inMethod(c)}
	combinations := kindOf(c).combinations
	if combinations != nil {
		concrete = append(concrete, combinations(c)...)
	}
	emitInterface(f, c.Interface, fmt.Sprintf("is [%s] for code that a mock may serve. It reaches partitions by Partition,\n"+
		"because a mock cannot make what In returns.", c.Name), c.Name, mockable)
	emitRepository(f, c, "split into partitions, each "+summaryOf(c))
	emitOpen(f, c)
	emitMethods(f, c.Name, append(concrete, mockable...))
	if combinations != nil {
		emitStoresFunc(f, c)
	}

	declare(f, fmt.Sprintf("%s names a partition of [%s].", p.KeyStruct, c.Name), jen.Type().Id(p.KeyStruct).StructFunc(func(g *jen.Group) {
		for _, part := range p.Parts {
			g.Add(documented(strings.Join(part.Doc, "\n"), jen.Id(part.Field).Add(partType(part))))
		}
	}))
	methods := append(kindOf(c).methods(c), commonMethods(c, "the partition")...)
	emitInterface(f, p.Interface, mockDoc(p.Name), p.Name, methods)
	declare(f, fmt.Sprintf("%s is one partition, from [%s.In]. It is safe for concurrent use.", p.Name, c.Name), storeStruct(p.Name, c))
	emitMethods(f, p.Name, methods)
}

func inMethod(c *model.Collection) method {
	m := method{
		name: "In", doc: "returns a partition, without asking Redis. It reads as empty until it is written to.",
		results: []jen.Code{jen.Op("*").Id(c.Partition.Name)},
	}
	var parts []jen.Code
	for _, p := range c.Partition.Parts {
		value := jen.Id(p.Param)
		name, typ := partMember(p)
		if p.Key == nil {
			m.doc += "\nAny time within one " + p.Type + " in UTC gives the same partition."
		} else if !hasGoType(p.Key, typ) {
			value = jen.Id(typ).Call(value)
		}
		m.params = append(m.params, param{name: p.Param, typ: partType(p)})
		parts = append(parts, jen.Qual(shardPath, "Part").Values(member(name, value)))
	}
	return m.withBody(jen.Return(jen.Op("&").Id(c.Partition.Name).Values(member("store", receiverStore().Dot("In").Call(parts...)))))
}

func partitionMethod(c *model.Collection) method {
	return method{
		name: "Partition", doc: "is In for a key, such as one from Partitions.",
		params: []param{{name: "key", typ: jen.Id(c.Partition.KeyStruct)}}, results: []jen.Code{jen.Id(c.Partition.Interface)},
	}.withBody(jen.Return(callIn(c, "r", "key")))
}

// callIn calls a repository's In with the fields of a key struct.
func callIn(c *model.Collection, repository, key string) jen.Code {
	return jen.Id(repository).Dot("In").CallFunc(func(g *jen.Group) {
		for _, p := range c.Partition.Parts {
			g.Id(key).Dot(p.Field)
		}
	})
}

func partitionsMethod(c *model.Collection) method {
	key := c.Partition.KeyStruct
	var fields []jen.Code
	for i, p := range c.Partition.Parts {
		name, typ := partMember(p)
		value := jen.Id("p").Index(jen.Lit(i)).Dot(name)
		if p.Key != nil && !hasGoType(p.Key, typ) {
			value = keyType(p.Key).Call(value)
		}
		fields = append(fields, member(p.Field, value))
	}
	build := jen.Func().Params(jen.Id("p").Index().Qual(shardPath, "Part")).Id(key).Block(jen.Return(jen.Id(key).Values(fields...)))
	return call("Partitions", "lists the partitions that have been written to and have not expired.", jen.Index().Id(key)).
		withBody(jen.Return(jen.Qual(shardPath, "Partitions").Call(jen.Id("ctx"), receiverStore(), build)))
}

func partType(p model.Part) *jen.Statement {
	if p.Key == nil {
		return jen.Qual("time", "Time")
	}
	return keyType(p.Key)
}

// partMember names the member of shard.Part that holds a part, and that member's type.
func partMember(p model.Part) (name, typ string) {
	if p.Key == nil {
		return "Time", "time.Time"
	}
	switch keytype.Of(p.Key.Type).Class {
	case keytype.Integer:
		return "Int", "uint64"
	case keytype.Text:
		return "Text", "string"
	case keytype.UUID, keytype.None: // no part has these
	}
	panic(unsupportedKey(p.Key))
}

// hasGoType reports whether the key's Go type is typ itself, so that it needs no conversion.
func hasGoType(k *model.Key, typ string) bool { return k.Name == "" && string(k.Type) == typ }

// combination describes a method that takes partitions together.
func combination(c *model.Collection, name, doc string, result jen.Code) method {
	return method{name: name, doc: doc, params: []param{partitionsParam(c)}, results: []jen.Code{result}}.
		withBody(jen.Return(receiverStore().Dot(name).Call(storesFunc(c).Call(jen.Id("partitions").Op("...")).Op("..."))))
}

func partitionsParam(c *model.Collection) param {
	return param{name: "partitions", typ: jen.Op("*").Id(c.Partition.Name), variadic: true}
}

func storesFunc(c *model.Collection) *jen.Statement { return jen.Id(model.Helper(c.Name, "stores")) }

func emitStoresFunc(f *jen.File, c *model.Collection) {
	from := partitionsParam(c)
	f.Func().Add(storesFunc(c)).Params(from.declared()).Params(jen.Id("stores").Index().Add(storeType(c))).Block(
		jen.For(jen.List(jen.Id("_"), jen.Id("p")).Op(":=").Range().Id(from.name)).Block(
			jen.Id("stores").Op("=").Append(jen.Id("stores"), jen.Id("p").Dot("store")),
		),
		jen.Return(jen.Id("stores")),
	).Line()
}
