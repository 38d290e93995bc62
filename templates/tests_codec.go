package templates

import (
	"slices"
	"strconv"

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
	if values := misfits(r); len(values) > 0 {
		members = append(members, member("Misfits", jen.Index().Add(valueType(r)).Values(values...)))
	}
	f.Var().Add(checkedCodecOf(owner)).Op("=").Qual(gentestPath, "Codec").Types(valueType(r)).Add(oneALine(members...)).Line()

	emitTest(f, owner, "RoundTrips", checkedCodecOf(owner).Dot("CheckRoundTrips").Call(jen.Id("t")))
	emitTest(f, owner, "Refusals", checkedCodecOf(owner).Dot("CheckRefusals").Call(jen.Id("t")))
}

// misfits lists, for each child enum, a record whose child belongs to another parent.
func misfits(r *model.Record) []jen.Code {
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
			for _, f := range r.Fields {
				g.Add(buildField(r, f))
			}
			g.Return(jen.Id("v"))
		})
}

func inputOf(r *model.Record, f *model.Field) *jen.Statement {
	return jen.Id("in").Index(jen.Lit(slices.IndexFunc(r.Layout.Fields, func(l layout.Field) bool { return l.ID == f.Layout.ID })))
}

func buildField(r *model.Record, f *model.Field) jen.Code {
	target := selectField(r, f)
	if f.Layout.Optional {
		target.Dot("Value")
	}
	var build jen.Code
	if f.Layout.Count == 0 {
		build = buildElement(r, f, target, inputOf(r, f))
	} else {
		build = jen.For(jen.List(jen.Id("i"), jen.Id("item")).Op(":=").Range().Add(inputOf(r, f)).Dot("Items")).
			Block(buildElement(r, f, target.Index(jen.Id("i")), jen.Id("item")))
	}
	if !f.Layout.Optional {
		return build
	}
	return jen.If(inputOf(r, f).Dot("Present")).Block(selectField(r, f).Dot("Valid").Op("=").True(), build)
}

// buildElement uses up its target and its input.
func buildElement(r *model.Record, f *model.Field, target, in *jen.Statement) jen.Code {
	var value jen.Code
	switch l := f.Layout; {
	case f.Parent != nil:
		value = elementType(f).Call(jen.Qual(gentestPath, "ChildEnum").Call(inputOf(r, f.Parent), in, jen.Lit(f.Enum.Bits)))
	case l.Type == layout.Bool:
		value = in.Dot("Uint").Op("==").Lit(1)
	case l.Type == layout.Uint || l.Type == layout.Enum:
		value = elementType(f).Call(in.Dot("Uint"))
	case l.Type == layout.Int:
		value = elementType(f).Call(in.Dot("Int"))
	case l.Type == layout.Float && l.Bits == 32:
		value = jen.Qual("math", "Float32frombits").Call(jen.Uint32().Call(in.Dot("Uint")))
	case l.Type == layout.Float:
		value = jen.Qual("math", "Float64frombits").Call(in.Dot("Uint"))
	case l.Type == layout.Decimal:
		value = jen.Float64().Call(in.Dot("Int")).Op("/").Id("1e" + strconv.Itoa(l.Places))
	case l.Type == layout.Time:
		value = in.Dot("Time")
	case l.Type == layout.String:
		value = in.Dot("Bytes")
	case l.Variable():
		value = jen.Append(jen.Index().Byte().Call(jen.Nil()), in.Dot("Bytes").Op("..."))
	default:
		return jen.Copy(target.Index(jen.Op(":")), in.Dot("Bytes"))
	}
	return target.Op("=").Add(value)
}
