package schema

import (
	"fmt"
	"slices"

	"github.com/shardgen/shardgen/internal/gen/model"
	"github.com/shardgen/shardgen/runtime/layout"
)

// formerNamer gives Go types to the superseded layouts of one collection. It works after every
// other name is settled, from the lock alone wherever the schema has moved on.
type formerNamer struct {
	builder
	pkg  *scope
	live map[string]*model.Enum // by id in the lock
	d    *collectionDecl
}

// steps links the versions that can migrate, and gives a type to each end of a step written by hand.
func (n formerNamer) steps() {
	out, versions := n.d.out, n.d.locked.Versions
	for i := firstReachable(versions); i < len(out.Older); i++ {
		from, to := versions[i].Layout, versions[i+1].Layout
		step := &model.Step{From: out.Older[i]}
		if i+1 < len(out.Older) {
			step.To = out.Older[i+1]
		}
		out.Steps = append(out.Steps, step)
		if step.Reason = n.byHand(&from.Value, &to.Value); step.Reason == "" {
			continue
		}
		if out.Converter == "" {
			out.Converter = n.pkg.claim(&n.d.decl, converterName(out.Name))
		}
		step.Up, step.Down = stepName(from.Version, to.Version), stepName(to.Version, from.Version)
		n.value(step.From, &from.Value)
		if step.To != nil {
			n.value(step.To, &to.Value)
		}
	}
}

func (n formerNamer) value(v *model.Version, locked *layout.Record) {
	if v.Value != nil {
		return
	}
	v.ValueType = n.pkg.claim(&n.d.decl, valueName(n.d.goName, v.Layout.Version))
	v.CodecVar, v.Value = model.Helper(v.ValueType, "codec"), newRecord("", v.ValueType)
	if v.Value.Layout = v.Layout.Value; locked.Name != "" {
		v.Value.Name = v.ValueType
	}
	byID, names := map[int]*model.Field{}, map[string]bool{}
	for i, l := range locked.Fields {
		f := &model.Field{Name: n.goName(l.Name), Layout: &v.Value.Layout.Fields[i]}
		if names[f.Name] {
			n.damaged(l.Name)
		}
		v.Value.Fields, byID[l.ID], names[f.Name] = append(v.Value.Fields, f), f, true
	}
	enums := map[labelsKey]*model.Enum{}
	for _, children := range []bool{false, true} {
		for _, l := range locked.Fields {
			if f := byID[l.ID]; l.Enum != nil && (l.Parent != 0) == children {
				f.Parent = byID[l.Parent]
				key := labelsKey{id: l.Enum.Name, bits: l.Bits}
				if enums[key] == nil {
					enums[key] = n.enumOf(v, f, l.Enum.Name)
				}
				f.Enum = enums[key]
			}
		}
	}
	for _, e := range v.Enums {
		n.constants(e)
	}
}

// goName spells a name from the lock, which was fit when it was written.
func (n formerNamer) goName(name string) string {
	if unfitName(name) != "" {
		n.damaged(name)
	}
	return exported(name)
}

func (n formerNamer) damaged(name string) {
	n.pkg.report.Addf(n.d.pos, "the lock is damaged (an earlier layout of %s cannot have had the name %q); restore it from version control", n.d.text, name)
}

// enumOf returns the schema's own enum if that still holds every value of the field, and otherwise a new one.
func (n formerNamer) enumOf(v *model.Version, f *model.Field, id string) *model.Enum {
	var parent *model.Enum
	if f.Parent != nil {
		parent = f.Parent.Enum
	}
	if e := n.live[id]; e != nil && e.Bits >= f.Layout.Bits && e.Parent == parent {
		return e
	}
	// The user cannot rename what has left the schema, so a clash within the version must not be an error.
	name := pinName(n.d.goName, v.Layout.Version) + n.goName(f.Layout.Enum.Name)
	for name == v.ValueType || slices.ContainsFunc(v.Enums, func(e *model.Enum) bool { return e.Name == name }) {
		name += "Enum"
	}
	e := newEnum(n.pkg, &n.d.decl, n.pkg.claim(&n.d.decl, name))
	e.Doc = []string{fmt.Sprintf("%s is the enum %s as [%s] has it.", name, exported(f.Layout.Enum.Name), v.ValueType)}
	e.Bits, e.Parent, e.Layout = f.Layout.Bits, parent, f.Layout.Enum
	if e.GoType = goTypeOf(e.Bits); parent != nil {
		e.GoType = goTypeOf(e.Bits + parent.Bits)
	}
	v.Enums = append(v.Enums, e)
	return e
}

// constants lists every label of a former enum, retired ones too. The lock has no Go names, so a
// label whose own text gives no name that is free and its alone has no constant.
func (n formerNamer) constants(e *model.Enum) {
	uses := map[string]int{}
	for _, t := range e.Layout.Tables {
		for i, text := range t.Labels {
			l := model.Label{Text: text, Code: uint32(i + 1), ParentCode: t.Parent}
			if e.Parent != nil {
				l.ParentText = e.Parent.Layout.Tables[0].Labels[t.Parent-1]
			}
			if l.Value = uint64(l.ParentCode)<<e.Bits | uint64(l.Code); labelName(text) != "" {
				l.Const = e.Name + labelName(l.ParentText) + labelName(text)
			}
			e.Labels, uses[l.Const] = append(e.Labels, l), uses[l.Const]+1
		}
	}
	for i, l := range e.Labels {
		if _, taken := n.pkg.owners[l.Const]; taken || uses[l.Const] > 1 || l.Const == "" {
			e.Labels[i].Const = ""
		} else {
			n.pkg.claim(&n.d.decl, l.Const)
		}
	}
}
