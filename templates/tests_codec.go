package templates

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/shardgen/shardgen/internal/gen/model"
	"github.com/shardgen/shardgen/runtime/layout"
)

func emitCodecTests(f *jen.File, owner string, r *model.Record, descriptor jen.Code) {
	encode := jen.Id(r.AppendFunc)
	if r.SizeConst != "" {
		encode = jen.Id(r.Name).Dot("AppendBinary")
	}
	members := []jen.Code{
		member("Record", descriptor),
		member("Append", encode),
		member("Decode", jen.Id(r.DecodeFunc)),
		member("Build", buildFunc(r)),
	}
	if values := mismatchedChildren(r); len(values) > 0 {
		members = append(members, member("Misfits", jen.Index().Add(valueType(r)).Values(values...)))
	}
	f.Var().Add(checkedCodecOf(owner)).Op("=").Qual(gentestPath, "Codec").Types(valueType(r)).Add(onePerLine(members...)).Line()

	emitTest(f, owner, "RoundTrips", checkedCodecOf(owner).Dot("CheckRoundTrips").Call(jen.Id("t")))
	emitTest(f, owner, "Refusals", checkedCodecOf(owner).Dot("CheckRefusals").Call(jen.Id("t")))
}

// mismatchedChildren lists, for each child enum, a record whose child belongs to another parent.
func mismatchedChildren(r *model.Record) []jen.Code {
	var records []jen.Code
	for _, f := range r.Fields {
		if f.Parent != nil {
			records = append(records, jen.Values(jen.Id(f.Name).Op(":").Lit(1).Op("<<").Lit(f.Enum.Bits).Op("|").Lit(1)))
		}
	}
	return records
}

// buildFunc makes a Go value from the descriptor's values by plain assignment, which is how a test
// knows what the codec should have made.
func buildFunc(r *model.Record) jen.Code {
	return jen.Func().Params(jen.Id("in").Index().Qual(layoutPath, "Value")).Params(jen.Id("v").Add(valueType(r))).
		BlockFunc(func(g *jen.Group) {
			for _, f := range (function{record: r}).declaredFields() {
				g.Add(f.build())
			}
			g.Return(jen.Id("v"))
		})
}

// inputOf is the layout.Value of a field, in the parameter of [buildFunc].
func inputOf(r *model.Record, f *model.Field) *jen.Statement {
	return jen.Id("in").Index(jen.Lit(slices.IndexFunc(r.Layout.Fields, func(l layout.Field) bool { return l.ID == f.Layout.ID })))
}

// build assigns a whole field, with its optional.
func (f storedField) build() jen.Code {
	if !f.Layout.Optional {
		return f.buildContent()
	}
	return jen.If(inputOf(f.record, f.Field).Dot("Present")).Block(f.whole().Dot("Valid").Op("=").True(), f.buildContent())
}

func (f storedField) buildContent() jen.Code {
	in := inputOf(f.record, f.Field)
	switch f.Layout.Shape() {
	case layout.Single, layout.VariableLength:
		return f.coder.build(f, f.element(), in)
	case layout.FixedArray:
		return jen.For(jen.List(jen.Id("i"), jen.Id("item")).Op(":=").Range().Add(in).Dot("Items")).
			Block(f.coder.build(f, f.element(), jen.Id("item")))
	}
	panic(unsupportedShape(f.Field))
}

// buildByteArray builds an element whose Go type is an array of bytes.
func buildByteArray(target, in *jen.Statement) jen.Code {
	return jen.Copy(target.Index(jen.Op(":")), in.Dot("Bytes"))
}
