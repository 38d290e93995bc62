package templates

import (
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
		if traits := traitsOf(c); traits.Reshards && !traits.Evicts {
			emitReshardTest(f, c)
		}
	}
	return nil
}

// descriptorOf points to the layout.Record of r. Only a record that no collection stores is printed in full.
func descriptorOf(s *model.Schema, r *model.Record) jen.Code {
	for _, c := range s.Collections {
		if c.Value == r {
			return jen.Op("&").Id(c.SpecVar).Dot("Layout").Dot("Value")
		}
	}
	return jen.Op("&").Parens(labelVars{}.layout(nil, &layout.Layout{Value: r.Layout})).Dot("Value")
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
