package templates

import (
	"github.com/dave/jennifer/jen"

	"github.com/shardgen/shardgen/internal/gen/model"
)

// partitionChecks exercise the repository named whole, and declare r as an empty partition of it.
func partitionChecks(c *model.Collection) []jen.Code {
	write := jen.Func().Params(jen.Id("p").Id(c.Partition.Interface)).Error().Block(kindOf(c).tests.write(c)...)
	return []jen.Code{
		jen.List(jen.Id("a"), jen.Id("b")).Op(":=").List(testPartition(c, 0), testPartition(c, 1)),
		gentest("CheckPartitions", jen.Id("whole"), jen.Id("a"), jen.Id("b"), write),
		jen.Id("r").Op(":=").Add(callIn(c, "whole", "a")),
	}
}

// combinationChecks follow a check that leaves r empty.
func combinationChecks(c *model.Collection) []jen.Code {
	row := kindOf(c)
	if c.Partition == nil || row.combinations == nil {
		return nil
	}
	var args []jen.Code
	for _, m := range row.combinations(c) {
		args = append(args, jen.Id("whole").Dot(m.name))
	}
	args = append(args, jen.Id("r"), callIn(c, "whole", "b"))
	return []jen.Code{row.tests.checkCombinations(c, args)}
}

// testPartition returns the key of one of two partitions, which differ in every part.
func testPartition(c *model.Collection, n int) jen.Code {
	return jen.Id(c.Partition.KeyStruct).ValuesFunc(func(g *jen.Group) {
		for i, p := range c.Partition.Parts {
			if p.Key == nil {
				// Two periods apart, the partitions differ even if a period ends during the test.
				g.Add(member(p.Field, jen.Qual(gentestPath, "Period").Call(jen.Lit(p.Type), jen.Lit(2*n))))
			} else {
				g.Add(member(p.Field, edgeKeys(p.Key)[(i+n)%2]))
			}
		}
	})
}
