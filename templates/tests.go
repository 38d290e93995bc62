package templates

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/shardgen/shardgen/internal/gen/model"
	"github.com/shardgen/shardgen/runtime/layout"
)

// emitTests prints what is particular to a schema. The checks themselves are in package gentest.
func emitTests(f *jen.File, s *model.Schema) error {
	for _, r := range s.Records {
		emitCodecTests(f, r.Name, r, descriptorOf(s, r))
	}
	for _, c := range s.Collections {
		if c.Value != nil && c.Value.Bare() {
			emitCodecTests(f, c.Name, c.Value, descriptorOf(s, c.Value))
		}
		if err := emitLayoutTests(f, c); err != nil {
			return err
		}
		emitRepositoryTest(f, c)
		if reshards(c) {
			emitReshardTest(f, c)
		}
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

// gentest calls a function of that package, with t first.
func gentest(name string, args ...jen.Code) jen.Code {
	return jen.Qual(gentestPath, name).Call(append([]jen.Code{jen.Id("t")}, args...)...)
}

func testContext() jen.Code { return jen.Id("t").Dot("Context").Call() }

func emitRepositoryTest(f *jen.File, c *model.Collection) {
	var shrink jen.Code
	if slices.Contains([]layout.Kind{layout.Map, layout.Set, layout.Unique, layout.Blob, layout.Object, layout.Ranking}, c.Spec.Layout.Kind) {
		shrink = shrinkSpec(c)
	}
	opened, partitions := "r", []jen.Code(nil)
	if c.Partition != nil {
		opened, partitions = "whole", partitionChecks(c)
	}
	emitTest(f, c.Name, "Repository", slices.Concat([]jen.Code{shrink}, openAs(opened, c), partitions, kindChecks(c), combinationChecks(c))...)
}

func shrinkSpec(c *model.Collection) jen.Code { return gentest("Shrink", jen.Op("&").Id(c.SpecVar)) }

func openAs(name string, c *model.Collection) []jen.Code {
	client := jen.Qual(shardtestPath, "New").Call(jen.Id("t"))
	return []jen.Code{
		jen.List(jen.Id(name), jen.Err()).Op(":=").Id(c.OpenFunc).Call(testContext(), client, jen.Id(c.Pin)),
		jen.If(jen.Err().Op("!=").Nil()).Block(jen.Id("t").Dot("Fatal").Call(jen.Err())),
	}
}

func emitReshardTest(f *jen.File, c *model.Collection) {
	open := openAs("p", c)
	if c.Partition != nil {
		open = append(openAs("whole", c), jen.Id("p").Op(":=").Id("whole").Dot("Partition").Call(testPartition(c, 0)))
	}
	read := "Get"
	if kind := c.Spec.Layout.Kind; kind == layout.Set || kind == layout.Unique {
		read = "Has"
	}
	check := gentest("CheckReshard", jen.Id("p"), testKeys(c)[0], jen.Func().Params().Error().Block(writeOne(c)...), jen.Id("p").Dot(read))
	emitTest(f, c.Name, "Reshard", slices.Concat([]jen.Code{shrinkSpec(c)}, open, []jen.Code{check})...)
}

// kindChecks exercise the kind's methods on r, which is empty.
func kindChecks(c *model.Collection) []jen.Code {
	subject := []jen.Code{jen.Id("r")}
	if c.Value != nil {
		subject = append(subject, checkedCodec(c))
	}
	check := func(name string, args ...jen.Code) jen.Code { return gentest(name, slices.Concat(subject, args)...) }
	of := func(method string) jen.Code { return jen.Id("r").Dot(method) }

	body := []jen.Code{check("Check"+kindOf(c).store, append(testLimit(c), testKeys(c)...)...)}
	if c.Spec.Layout.Expires {
		body = append(body, check("CheckSetFor", of("SetFor")))
	}
	if c.Spec.Layout.Kind == layout.Map && isCounter(c.Value) {
		body = append(body, check("CheckIncr", number(c.Value.Fields[0].Layout.ID), of("Incr")))
	}
	for _, a := range c.Accessors {
		field := arrayField{accessor{c, a}}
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
	return body
}

// testLimit is the setting, if any, that the kind's check must stay within and then cross.
func testLimit(c *model.Collection) []jen.Code {
	name, ok := map[layout.Kind]string{layout.Blob: "MaxSize", layout.Ranking: "Keep"}[c.Spec.Layout.Kind]
	if !ok {
		return nil
	}
	return []jen.Code{jen.Id(c.SpecVar).Dot(name)}
}

// testKeys lists distinct keys at the edges of what the collection takes. Integers ascend.
func testKeys(c *model.Collection) []jen.Code {
	if c.Key == nil {
		return nil
	}
	if kind := c.Spec.Layout.Kind; kind != layout.Array && kind != layout.Bitmap {
		return edgeKeys(c.Key)
	}
	var ids []jen.Code
	for _, id := range slices.Compact([]int64{0, min(1, c.Spec.Capacity-1), c.Spec.Capacity - 1}) {
		ids = append(ids, number(id))
	}
	return ids
}

// edgeKeys lists three distinct values of a key type. Their hashes collide in no unique, hll or Bloom
// filter, however small, which the generated tests rely on.
func edgeKeys(k *model.Key) []jen.Code {
	keys := string(k.Type)
	switch keys {
	case "string":
		return []jen.Code{jen.Lit(""), jen.Lit("a:{b}*\x00"), jen.Lit("a key that is longer than the 64 bytes that a compact hash allows a field")}
	case "uuid":
		return []jen.Code{keyType(k).Values(), keyType(k).Values(jen.Id("15: 1")), keyType(k).Values(jen.Id("0: 255"))}
	}
	bits, _ := strconv.Atoi(strings.TrimLeft(keys, "uint")) // the model has only the eight integer types left
	if strings.HasPrefix(keys, "u") {
		return []jen.Code{number(0), number(1), number(uint64(math.MaxUint64) >> (64 - bits))}
	}
	return []jen.Code{number(int64(math.MinInt64) >> (64 - bits)), number(0), number(int64(math.MaxInt64) >> (64 - bits))}
}
