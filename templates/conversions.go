package templates

import (
	"fmt"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/shardgen/shardgen/internal/gen/model"
)

// A conversion is one direction of a step that is written by hand.
type conversion struct {
	c        *model.Collection
	method   string
	from, to *model.Version // nil is the current layout
}

func up(c *model.Collection, s *model.Step) conversion { return conversion{c, s.Up, s.From, s.To} }

func down(c *model.Collection, s *model.Step) conversion { return conversion{c, s.Down, s.To, s.From} }

func manualSteps(c *model.Collection) []*model.Step {
	return slices.DeleteFunc(slices.Clone(c.Steps), func(s *model.Step) bool { return !s.Manual() })
}

func (x conversion) valueOf(v *model.Version) *jen.Statement {
	if v == nil {
		return valueType(x.c.Value)
	}
	return jen.Id(v.ValueType)
}

func (x conversion) codecOf(v *model.Version) jen.Code {
	if v == nil {
		return jen.Id(x.c.CodecVar)
	}
	return jen.Id(v.CodecVar)
}

func (x conversion) signature() *jen.Statement {
	return jen.Id(x.method).Params(x.valueOf(x.from)).Params(x.valueOf(x.to), jen.Error())
}

func (x conversion) holder() *jen.Statement { return jen.Id(model.Helper(x.c.Name, x.method)) }

// declareHolder puts the converter in an unnamed interface, which the compiler prints in full if the method
// is missing. The descriptor calls through it, and Go does not follow an interface in ordering
// initialization: so the user's method may refer to anything in the package without making a cycle.
func (x conversion) declareHolder() jen.Code {
	return jen.Var().Add(x.holder()).Id("interface").Values(x.signature()).Op("=").Id(x.c.Converter).Values()
}

func (x conversion) onBytes() jen.Code {
	return jen.Qual(shardPath, "Conversion").Call(x.codecOf(x.from), x.codecOf(x.to), x.holder().Dot(x.method))
}

// emitConverterChecks comes at the top of the file, so that the compiler reports a missing method first.
func emitConverterChecks(f *jen.File, s *model.Schema) {
	for _, c := range s.Collections {
		for _, step := range manualSteps(c) {
			declare(f, fmt.Sprintf("If this does not compile, write the method on [%s], in another file of this package.\nIt is needed since %s.",
				c.Converter, step.Reason), up(c, step).declareHolder())
			declare(f, "The reverse is optional, but has this signature.", down(c, step).declareHolder())
		}
	}
}

// emitConverter prints the type for the user's methods, and the types that they take and return.
func emitConverter(f *jen.File, c *model.Collection) {
	if c.Converter == "" {
		return
	}
	defaults := model.Helper(c.Name, "noReverse")
	declare(f, fmt.Sprintf("%s has the conversions between layouts of [%s] that you write by hand.\n"+
		"Each must depend on its argument alone, since it may run many times for one entry, in any process.\n"+
		"Without its reverse, writing to a store that still has the older layout is [shard.ErrMigrationPending].", c.Converter, c.Name),
		jen.Type().Id(c.Converter).Id("struct").Values(jen.Id(defaults)))
	declare(f, "A method of the same name on the converter takes the place of one of these.", jen.Type().Id(defaults).Struct())
	for _, step := range manualSteps(c) {
		x := down(c, step)
		f.Func().Params(jen.Id(defaults)).Add(x.signature()).Block(
			jen.Var().Id("none").Add(x.valueOf(x.to)),
			jen.Return(jen.Id("none"), jen.Qual("errors", "New").Call(jen.Lit(c.Converter+" has no method "+x.method))),
		).Line()
	}
	for _, v := range c.Older {
		if v.Value != nil {
			emitEarlierValue(f, c, v)
		}
	}
}

func emitEarlierValue(f *jen.File, c *model.Collection, v *model.Version) {
	doc := fmt.Sprintf("%s is a value of [%s] in layout v%d.", v.ValueType, c.Name, v.Layout.Version)
	if v.Value.Bare() {
		declare(f, doc, jen.Type().Id(v.ValueType).Op("=").Add(valueType(v.Value)))
	} else {
		declare(f, doc, structOf(v.Value))
	}
	emitEnums(f, v.Enums)
	for _, r := range v.Records {
		emitStruct(f, r)
		emitCodecFuncs(f, r)
	}
	emitCodecVar(f, v.CodecVar, v.Value)
	emitCodecFuncs(f, v.Value)
	emitDictionaries(f, v.Enums)
}

// earlierMember is the descriptor's list of the layouts that can migrate, or nil.
func earlierMember(c *model.Collection) jen.Code {
	var items []jen.Code
	for _, step := range c.Steps {
		from := member("Layout", jen.Id(step.From.LayoutVar))
		if step.Manual() {
			items = append(items, onePerLine(from, member("Manual", jen.True()), member("Up", up(c, step).onBytes()), member("Down", down(c, step).onBytes())))
		} else {
			items = append(items, jen.Values(from))
		}
	}
	return listMember("Earlier", "Earlier", items)
}
