package templates

import (
	"maps"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/shardgen/shardgen/internal/gen/model"
	"github.com/shardgen/shardgen/runtime/layout"
)

// emitLayouts prints what the runtime needs to know of each collection and enum.
func emitLayouts(f *jen.File, s *model.Schema) {
	vars := labelVarsOf(s)
	for _, c := range s.Collections {
		declare(f, "The identity of the stored layout of ["+c.Name+"].", jen.Const().Defs(
			jen.Id(c.VersionConst).Op("=").Lit(c.Spec.Layout.Version),
			jen.Id(c.FingerprintConst).Op("=").Lit(c.Fingerprint),
		))
		f.Var().Id(c.SpecVar).Op("=").Add(vars.collection(c)).Line()
		for _, old := range c.Older {
			f.Var().Id(old.LayoutVar).Op("=").Add(vars.layout(c, old.Layout)).Line()
		}
		if c.Value != nil {
			emitCodec(f, c)
		}
	}
	emitDictionaries(f, s.Enums)
	for _, c := range s.Collections {
		emitCodebooks(f, c)
	}
}

func emitDictionaries(f *jen.File, enums []*model.Enum) {
	for _, e := range enums {
		parent := jen.Nil()
		if e.Parent != nil {
			parent = jen.Id(e.Parent.CodesVar)
		}
		f.Var().Id(e.CodesVar).Op("=").Add(inLayout("NewDictionary")).Call(jen.Id(e.LabelsVar), jen.Lit(e.Bits), parent).Line()
		f.Var().Id(e.LabelsVar).Op("=").Add(labelsLiteral(e.Layout)).Line()
	}
}

func emitCodec(f *jen.File, c *model.Collection) {
	emitCodecVar(f, c.CodecVar, c.Value)
	if c.Value.Bare() {
		emitCodecFuncs(f, c.Value)
	}
}

func emitCodecVar(f *jen.File, name string, r *model.Record) {
	var pastMax jen.Code
	if r.PastMaxFunc != "" {
		pastMax = member("AppendPastMax", jen.Id(r.PastMaxFunc))
	}
	f.Var().Id(name).Op("=").Qual(shardPath, "Codec").Types(valueType(r)).
		Values(member("Append", jen.Id(r.AppendFunc)), member("Decode", jen.Id(r.DecodeFunc)), pastMax).Line()
}

// labelVars names the variables that hold enums' tables, so that each is printed once.
type labelVars map[*layout.Labels]string

func labelVarsOf(s *model.Schema) labelVars {
	vars := labelVars{}
	for _, e := range s.Enums {
		vars[e.Layout] = e.LabelsVar
	}
	return vars
}

func (vars labelVars) collection(owner *model.Collection) jen.Code {
	c := &owner.Spec
	return jen.Op("&").Add(inLayout("Collection")).Add(onePerLine(
		textMember("Name", c.Name), textMember("Prefix", c.Prefix),
		numberMember("Capacity", c.Capacity), numberMember("ShardSize", c.ShardSize), textMember("Storage", string(c.Storage)),
		numberMember("MaxMemory", c.MaxMemory), numberMember("Retention", int64(c.Retention)), numberMember("TTL", int64(c.TTL)),
		numberMember("ChunkSize", c.ChunkSize), numberMember("MaxSize", c.MaxSize), numberMember("Keep", c.Keep),
		member("Layout", vars.layout(owner, c.Layout)), earlierMember(owner),
	))
}

// layout needs the owner only for a layout that has a codebook.
func (vars labelVars) layout(owner *model.Collection, l *layout.Layout) jen.Code {
	var value, errorRate jen.Code
	if len(l.Value.Fields) > 0 {
		value = member("Value", vars.record(&l.Value))
	}
	if l.ErrorRate != 0 {
		errorRate = member("ErrorRate", jen.Lit(l.ErrorRate))
	}
	return jen.Op("&").Add(inLayout("Layout")).Add(onePerLine(
		textMember("Kind", string(l.Kind)), numberMember("Version", l.Version), textMember("Key", string(l.Key)),
		partsMember("KeyParts", l.KeyParts), partsMember("Partition", l.Partition), value, codebookMember(owner, l), flagMember("Expires", l.Expires),
		numberMember("HashBits", l.HashBits), numberMember("Capacity", l.Capacity), errorRate,
	))
}

func partsMember(name string, parts []layout.Part) jen.Code {
	var items []jen.Code
	for _, p := range parts {
		items = append(items, jen.Values(textMember("Name", p.Name), textsMember("Was", p.Was), textMember("Type", p.Type)))
	}
	return listMember(name, "Part", items)
}

func (vars labelVars) record(r *layout.Record) *jen.Statement {
	fields := make([]jen.Code, len(r.Fields))
	for i := range r.Fields {
		fields[i] = vars.field(&r.Fields[i])
	}
	return inLayout("Record").Values(textMember("Name", r.Name), flagMember("Extensible", r.Extensible), listMember("Fields", "Field", fields))
}

func (vars labelVars) field(f *layout.Field) jen.Code {
	var enum, inner jen.Code
	if f.Inner != nil {
		inner = member("Inner", jen.Op("&").Add(vars.record(f.Inner)))
	}
	if name, ok := vars[f.Enum]; ok {
		enum = member("Enum", jen.Id(name))
	} else if f.Enum != nil {
		enum = member("Enum", labelsLiteral(f.Enum))
	}
	return jen.Values(
		numberMember("ID", f.ID), textMember("Name", f.Name), textsMember("Was", f.Was), textMember("Type", string(f.Type)),
		numberMember("Offset", f.Offset), numberMember("Bits", f.Bits), numberMember("Count", f.Count), flagMember("Optional", f.Optional),
		numberMember("Min", f.Min), numberMember("Max", f.Max), numberMember("Places", f.Places), textMember("Unit", f.Unit),
		enum, numberMember("Parent", f.Parent), flagMember("Added", f.Added), inner,
	)
}

func labelsLiteral(labels *layout.Labels) jen.Code {
	tables := make([]jen.Code, len(labels.Tables))
	for i, t := range labels.Tables {
		members := []jen.Code{numberMember("Parent", t.Parent), textsMember("Labels", t.Labels)}
		if len(t.Retired) > 0 {
			members = append(members, member("Retired", jen.Index().Uint32().ValuesFunc(func(g *jen.Group) {
				for _, code := range t.Retired {
					g.Add(number(code))
				}
			})))
		}
		if len(t.Was) > 0 {
			members = append(members, member("Was", jen.Map(jen.Uint32()).Index().String().ValuesFunc(func(g *jen.Group) {
				for _, code := range slices.Sorted(maps.Keys(t.Was)) {
					g.Add(number(code)).Op(":").Add(texts(t.Was[code]))
				}
			})))
		}
		tables[i] = jen.Values(members...)
	}
	return jen.Op("&").Add(inLayout("Labels")).Values(textMember("Name", labels.Name), listMember("Tables", "Table", tables))
}
