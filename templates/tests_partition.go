package templates

import (
	"github.com/dave/jennifer/jen"

	"github.com/shardgen/shardgen/internal/gen/model"
	"github.com/shardgen/shardgen/runtime/layout"
)

// partitionChecks exercise the repository named whole, and declare r as an empty partition of it.
func partitionChecks(c *model.Collection) []jen.Code {
	write := jen.Func().Params(jen.Id("p").Id(c.Partition.Interface)).Error().Block(writeOne(c)...)
	return []jen.Code{
		jen.List(jen.Id("a"), jen.Id("b")).Op(":=").List(testPartition(c, 0), testPartition(c, 1)),
		gentest("CheckPartitions", jen.Id("whole"), jen.Id("a"), jen.Id("b"), write),
		jen.Id("r").Op(":=").Add(callIn(c, "whole", "a")),
	}
}

// combinationChecks follow a check that leaves r empty.
func combinationChecks(c *model.Collection) []jen.Code {
	if c.Partition == nil || kindOf(c).combinations == nil {
		return nil
	}
	var args []jen.Code
	for _, m := range kindOf(c).combinations(c) {
		args = append(args, jen.Id("whole").Dot(m.name))
	}
	args = append(args, jen.Id("r"), callIn(c, "whole", "b"))
	if c.Spec.Layout.Kind == layout.HLL {
		return []jen.Code{gentest("CheckUnion", append(args, testKeys(c)[:2]...)...)}
	}
	return []jen.Code{gentest("CheckCombinations", args...)}
}

// testPartition returns the key of one of two partitions, which differ in every part.
func testPartition(c *model.Collection, n int) jen.Code {
	return jen.Id(c.Partition.KeyStruct).ValuesFunc(func(g *jen.Group) {
		for i, p := range c.Partition.Parts {
			if p.Key == nil {
				g.Add(member(p.Field, jen.Qual(gentestPath, "Period").Call(jen.Lit(p.Type), jen.Lit(2*n)))) // apart even if a period ends now
			} else {
				g.Add(member(p.Field, edgeKeys(p.Key)[(i+n)%2]))
			}
		}
	})
}

// writeOne stores an entry in the partition p, and returns the error.
func writeOne(c *model.Collection) []jen.Code {
	write := func(name string, value ...jen.Code) *jen.Statement {
		return jen.Id("p").Dot(name).Call(append([]jen.Code{testContext(), testKeys(c)[0]}, value...)...)
	}
	switch c.Spec.Layout.Kind {
	case layout.List:
		return []jen.Code{jen.Return(jen.Id("p").Dot("PushBack").Call(testContext(), checkedCodec(c).Dot("Full").Call()))}
	case layout.Blob:
		return []jen.Code{jen.Return(write("Put", jen.Qual("strings", "NewReader").Call(jen.Lit("x"))))}
	case layout.Ranking:
		return []jen.Code{jen.Return(write("Set", jen.Lit(1)))}
	case layout.Map, layout.Array, layout.Object:
		return []jen.Code{jen.Return(write("Set", checkedCodec(c).Dot("Full").Call()))}
	case layout.Bitmap:
		return []jen.Code{jen.Return(write("Set", jen.True()))}
	case layout.HLL:
		return []jen.Code{jen.Return(write("Add"))}
	default:
		return []jen.Code{jen.List(jen.Id("_"), jen.Err()).Op(":=").Add(write("Add")), jen.Return(jen.Err())}
	}
}
