package templates

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/shardgen/shardgen/internal/model"
	"github.com/shardgen/shardgen/runtime/layout"
)

// emitTests prints what is particular to a schema. The checks themselves are in package gentest.
func emitTests(f *jen.File, s *model.Schema) error {
	for _, r := range s.Records {
		emitCodecTests(f, r.Name, r, descriptorOf(s, r))
	}
	for _, c := range s.Collections {
		if c.Value.Bare() {
			emitCodecTests(f, c.Name, c.Value, descriptorOf(s, c.Value))
		}
		if err := emitLayoutTests(f, c); err != nil {
			return err
		}
		emitRepositoryTest(f, c)
	}
	return nil
}

// descriptorOf points to the layout.Record of r. Only one that no collection stores is spelled out.
func descriptorOf(s *model.Schema, r *model.Record) jen.Code {
	for _, c := range s.Collections {
		if c.Value == r {
			return jen.Op("&").Id(c.SpecVar).Dot("Layout").Dot("Value")
		}
	}
	return jen.Op("&").Parens(labelVars{}.layout(&layout.Layout{Value: r.Layout})).Dot("Value")
}

// checkedCodec is the gentest.Codec of a collection's values.
func checkedCodec(c *model.Collection) *jen.Statement {
	if c.Value.Bare() {
		return checkedCodecOf(c.Name)
	}
	return checkedCodecOf(c.Value.Name)
}

func checkedCodecOf(owner string) *jen.Statement { return jen.Id(model.Helper(owner, "checked")) }

func emitTest(f *jen.File, owner, aspect string, body ...jen.Code) {
	f.Func().Id(model.TestName(owner, aspect)).Params(jen.Id("t").Op("*").Qual("testing", "T")).Block(body...).Line()
}

func emitRepositoryTest(f *jen.File, c *model.Collection) {
	check := func(name string, args ...jen.Code) jen.Code {
		return jen.Qual(gentestPath, name).Call(append([]jen.Code{jen.Id("t"), jen.Id("r"), checkedCodec(c)}, args...)...)
	}
	of := func(method string) jen.Code { return jen.Id("r").Dot(method) }

	client := jen.Qual(shardtestPath, "New").Call(jen.Id("t"))
	if c.Spec.Layout.Kind == layout.Map {
		client = jen.Qual(gentestPath, "WithSmallMap").Call(jen.Id("t"), jen.Id(c.SpecVar), keyCodec(c.Key), jen.Id(c.CodecVar))
	}
	body := []jen.Code{
		jen.Id("rdb").Op(":=").Add(client),
		jen.List(jen.Id("r"), jen.Err()).Op(":=").Id(c.OpenFunc).Call(jen.Id("t").Dot("Context").Call(), jen.Id("rdb"), jen.Id(c.Pin)),
		jen.If(jen.Err().Op("!=").Nil()).Block(jen.Id("t").Dot("Fatal").Call(jen.Err())),
		check("Check"+kindOf(c).store, testKeys(c)...),
	}
	if c.Spec.Layout.Kind == layout.Map && isCounter(c.Value) {
		body = append(body, check("CheckIncr", number(c.Value.Fields[0].Layout.ID), of("Incr")))
	}
	for _, a := range c.Accessors {
		field := arrayField{c, a}
		if a.Set != "" {
			body = append(body, check("CheckField", field.id(), of(a.Get), of(a.Set)))
		}
		if a.Incr != "" {
			body = append(body, check("CheckIncr", field.id(), of(a.Incr)))
		}
		if a.CountBy != "" {
			body = append(body, check("CheckCounts", field.picker(), of(a.CountBy), of(a.CountByOf)))
		}
	}
	emitTest(f, c.Name, "Repository", body...)
}

// testKeys lists distinct keys at the edges of what the collection takes. Integers ascend.
func testKeys(c *model.Collection) []jen.Code {
	keys := string(c.Key.Type)
	switch {
	case keys == "string":
		return []jen.Code{jen.Lit(""), jen.Lit("a:{b}*\x00"), jen.Lit("a key that is longer than the 64 bytes that a compact hash allows a field")}
	case keys == "uuid":
		return []jen.Code{keyType(c.Key).Values(), keyType(c.Key).Values(jen.Id("15: 1")), keyType(c.Key).Values(jen.Id("0: 255"))}
	case c.Spec.Layout.Kind == layout.Array:
		var ids []jen.Code
		for _, id := range slices.Compact([]int64{0, min(1, c.Spec.Capacity-1), c.Spec.Capacity - 1}) {
			ids = append(ids, number(id))
		}
		return ids
	}
	bits, _ := strconv.Atoi(strings.TrimLeft(keys, "uint")) // the model has only the eight integer types left
	if strings.HasPrefix(keys, "u") {
		return []jen.Code{number(0), number(1), number(uint64(math.MaxUint64) >> (64 - bits))}
	}
	return []jen.Code{number(int64(math.MinInt64) >> (64 - bits)), number(0), number(int64(math.MaxInt64) >> (64 - bits))}
}
