package templates

import (
	"github.com/dave/jennifer/jen"

	"github.com/shardgen/shardgen/internal/gen/model"
)

func emitRepositoryTest(f *jen.File, c *model.Collection) {
	var body []jen.Code
	if kindOf(c).tests.shrink {
		body = append(body, shrinkSpec(c))
	}
	if c.Partition == nil {
		body = append(body, openAs("r", c)...)
	} else {
		body = append(body, openAs("whole", c)...)
		body = append(body, partitionChecks(c)...)
	}
	body = append(body, kindChecks(c)...)
	body = append(body, combinationChecks(c)...)
	emitTest(f, c.Name, "Repository", body...)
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
	body := []jen.Code{shrinkSpec(c)}
	if c.Partition == nil {
		body = append(body, openAs("p", c)...)
	} else {
		body = append(body, openAs("whole", c)...)
		body = append(body, jen.Id("p").Op(":=").Id("whole").Dot("Partition").Call(testPartition(c, 0)))
	}
	tests := kindOf(c).tests
	write := jen.Func().Params().Error().Block(tests.write(c)...)
	read := jen.Id("p").Dot(tests.read)
	body = append(body, gentest("CheckReshard", jen.Id("p"), testKeys(c)[0], write, read))
	emitTest(f, c.Name, "Reshard", body...)
}

// kindChecks exercise the kind's methods on r, which is empty.
func kindChecks(c *model.Collection) []jen.Code {
	row := kindOf(c)
	var args []jen.Code
	if row.tests.limit != "" {
		args = append(args, jen.Id(c.SpecVar).Dot(row.tests.limit))
	}
	args = append(args, testKeys(c)...)
	checks := []jen.Code{checkRepository(c, "Check"+row.store, args...)}
	if row.tests.moreChecks != nil {
		checks = append(checks, row.tests.moreChecks(c)...)
	}
	return checks
}

// accessorChecks exercise the methods of r for single fields.
func accessorChecks(c *model.Collection) []jen.Code {
	var checks []jen.Code
	for _, a := range c.Accessors {
		field := accessor{c, a}
		if a.Set != "" {
			checks = append(checks, checkRepository(c, "CheckField", field.id(), testedMethod(a.Get), testedMethod(a.Set)))
		}
		if a.Incr != "" {
			checks = append(checks, checkRepository(c, "CheckIncr", field.id(), testedMethod(a.Incr)))
		}
		if a.CountBy != "" {
			checks = append(checks, checkRepository(c, "CheckCounts", field.picker(), testedMethod(a.CountBy), testedMethod(a.CountByOf)))
		}
	}
	return checks
}

// checkRepository calls a check of package gentest with r, the codec of its values if it has one, and args.
func checkRepository(c *model.Collection, check string, args ...jen.Code) jen.Code {
	subject := []jen.Code{jen.Id("r")}
	if c.Value != nil {
		subject = append(subject, checkedCodec(c))
	}
	return gentest(check, append(subject, args...)...)
}

func testedMethod(name string) jen.Code { return jen.Id("r").Dot(name) }

// callWithTestKey calls a method of p with the first of the test keys, and then args.
func callWithTestKey(c *model.Collection, name string, args ...jen.Code) jen.Code {
	return jen.Id("p").Dot(name).Call(append([]jen.Code{testContext(), testKeys(c)[0]}, args...)...)
}

// setTestRecord is the write of a kind whose Set takes a key and a record.
func setTestRecord(c *model.Collection) []jen.Code {
	return []jen.Code{jen.Return(callWithTestKey(c, "Set", testRecord(c)))}
}

func testRecord(c *model.Collection) jen.Code { return checkedCodec(c).Dot("Full").Call() }
