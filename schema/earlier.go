package schema

import (
	"fmt"
	"slices"

	"github.com/shardgen/shardgen/internal/gen/model"
	"github.com/shardgen/shardgen/runtime/layout"
)

// earlierNamer gives Go types to the superseded layouts of one collection. It works after every
// other name is chosen. Where the schema has changed since, it works from the lock alone.
type earlierNamer struct {
	builder
	pkg  *scope
	live map[string]*model.Enum // by id in the lock
	d    *collectionDecl
}

// addSteps links the versions that can migrate, and gives a type to each end of a step written by hand.
func (n earlierNamer) addSteps() {
	out := n.d.out
	versions := n.d.locked.Versions
	for i := firstReachable(versions); i < len(out.Older); i++ {
		from, to := versions[i].Layout, versions[i+1].Layout
		step := &model.Step{From: out.Older[i]}
		if i+1 < len(out.Older) {
			step.To = out.Older[i+1]
		}
		out.Steps = append(out.Steps, step)
		step.Reason = n.whyManual(&from.Value, &to.Value)
		if step.Reason == "" {
			continue
		}
		if out.Converter == "" {
			out.Converter = n.pkg.claim(&n.d.decl, converterName(out.Name))
		}
		step.Up = stepName(from.Version, to.Version)
		step.Down = stepName(to.Version, from.Version)
		n.nameValue(step.From, &from.Value)
		if step.To != nil {
			n.nameValue(step.To, &to.Value)
		}
	}
}

// nameValue gives a version its Go types, unless another step has done so.
func (n earlierNamer) nameValue(v *model.Version, locked *layout.Record) {
	if v.Value != nil {
		return
	}
	v.ValueType = n.pkg.claim(&n.d.decl, valueName(n.d.goName, v.Layout.Version))
	v.CodecVar = model.Helper(v.ValueType, "codec")
	v.Value = newRecord("", v.ValueType)
	v.Value.Layout = v.Layout.Value
	if locked.Name != "" {
		v.Value.Name = v.ValueType
	}
	byID := map[int]*model.Field{}
	names := map[string]bool{}
	for i, l := range locked.Fields {
		f := &model.Field{Name: n.goName(l.Name), Layout: &v.Value.Layout.Fields[i]}
		if names[f.Name] {
			n.reportDamaged(l.Name)
		}
		v.Value.Fields = append(v.Value.Fields, f)
		byID[l.ID] = f
		names[f.Name] = true
	}
	enums := map[labelsKey]*model.Enum{}
	for _, l := range enumFieldsParentsFirst(locked) {
		f := byID[l.ID]
		f.Parent = byID[l.Parent]
		key := labelsKey{id: l.Enum.Name, bits: l.Bits}
		if enums[key] == nil {
			enums[key] = n.enumOf(v, f, l.Enum.Name)
		}
		f.Enum = enums[key]
	}
	for _, e := range v.Enums {
		n.addLabels(e)
	}
}

func enumFieldsParentsFirst(r *layout.Record) []layout.Field {
	var plain, children []layout.Field
	for _, f := range r.Fields {
		switch {
		case f.Enum == nil:
		case f.Parent == 0:
			plain = append(plain, f)
		default:
			children = append(children, f)
		}
	}
	return append(plain, children...)
}

// goName returns the Go name for a name from the lock, which was valid when it was written.
func (n earlierNamer) goName(name string) string {
	if whyInvalidName(name) != "" {
		n.reportDamaged(name)
	}
	return exported(name)
}

func (n earlierNamer) reportDamaged(name string) {
	n.pkg.report.Addf(n.d.pos, "the lock is damaged (an earlier layout of %s cannot have had the name %q); restore it from version control", n.d.text, name)
}

// enumOf returns the schema's own enum if that still holds every value of the field, and otherwise a new one.
func (n earlierNamer) enumOf(v *model.Version, f *model.Field, id string) *model.Enum {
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
	e.Bits = f.Layout.Bits
	e.Parent = parent
	e.Layout = f.Layout.Enum
	e.GoType = goUint(e.Bits)
	if parent != nil {
		e.GoType = goUint(e.Bits + parent.Bits)
	}
	v.Enums = append(v.Enums, e)
	return e
}

// addLabels lists every label of a former enum, retired ones too. The lock has no Go names, so a
// label gets a constant only if its text gives a name that is free and that no other label shares.
func (n earlierNamer) addLabels(e *model.Enum) {
	uses := map[string]int{}
	for _, t := range e.Layout.Tables {
		for i, text := range t.Labels {
			l := model.Label{Text: text, Code: uint32(i + 1), ParentCode: t.Parent}
			if e.Parent != nil {
				l.ParentText = e.Parent.Layout.Tables[0].Labels[t.Parent-1]
			}
			l.Value = uint64(l.ParentCode)<<e.Bits | uint64(l.Code)
			if labelName(text) != "" {
				l.Const = e.Name + labelName(l.ParentText) + labelName(text)
			}
			e.Labels = append(e.Labels, l)
			uses[l.Const]++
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
