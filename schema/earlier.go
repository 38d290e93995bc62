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
	pkg     *scope
	live    map[string]*model.Enum // by id in the lock
	records []*recordDecl
	d       *collectionDecl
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
	types := earlierTypes{earlierNamer: n, v: v, enums: map[earlierEnum]*model.Enum{}, nested: map[string]*model.Record{}}
	types.addFields(v.Value, locked)
	nameFunctions(v.Value, v.ValueType)
	for _, r := range v.Records {
		nameFunctions(r, r.Name)
	}
	for _, e := range v.Enums {
		n.addLabels(e)
	}
}

// earlierTypes holds the Go types of one version, each of which may serve many fields.
type earlierTypes struct {
	earlierNamer
	v      *model.Version
	enums  map[earlierEnum]*model.Enum
	nested map[string]*model.Record // by id in the lock
}

type earlierEnum struct {
	id     string
	bits   int
	parent *model.Enum
}

// addFields gives a record, which has its Layout, its Fields.
func (t earlierTypes) addFields(r *model.Record, locked *layout.Record) {
	byID := map[int]*model.Field{}
	names := map[string]bool{}
	for i, l := range locked.Fields {
		f := &model.Field{Name: t.goName(l.Name), Layout: &r.Layout.Fields[i]}
		if names[f.Name] {
			t.reportDamaged(l.Name)
		}
		if l.Inner != nil {
			f.Inner = t.innerOf(f.Layout.Inner, l.Inner)
		}
		r.Fields = append(r.Fields, f)
		byID[l.ID] = f
		names[f.Name] = true
	}
	for _, l := range enumFieldsParentsFirst(locked) {
		f := byID[l.ID]
		f.Parent = byID[l.Parent]
		key := earlierEnum{id: l.Enum.Name, bits: l.Bits}
		if f.Parent != nil {
			key.parent = f.Parent.Enum
		}
		if t.enums[key] == nil {
			t.enums[key] = t.enumOf(t.v, f, l.Enum.Name)
		}
		f.Enum = t.enums[key]
	}
}

// innerOf returns the type of what lies within a field. That is the schema's own record if it has not changed.
func (t earlierTypes) innerOf(resolved, locked *layout.Record) *model.Record {
	if locked.Name == "" {
		item := &model.Record{Layout: *resolved}
		t.addFields(item, locked)
		return item
	}
	if r := t.nested[locked.Name]; r != nil {
		return r
	}
	if i := slices.IndexFunc(t.records, func(r *recordDecl) bool { return sameRecord(&r.locked, locked) }); i >= 0 {
		return t.records[i].out
	}
	name := t.claimFree(t.v, t.goName(resolved.Name), "Record")
	r := newRecord(name, name)
	r.Doc = []string{fmt.Sprintf("%s is the record %s as [%s] has it.", name, exported(resolved.Name), t.v.ValueType)}
	r.Layout = *resolved
	t.nested[locked.Name] = r
	t.v.Records = append(t.v.Records, r)
	t.addFields(r, locked)
	return r
}

// sameRecord reports whether two locked records have the same names and the same layout, at every depth.
func sameRecord(a, b *layout.Record) bool {
	return a.Name == b.Name && a.Extensible == b.Extensible && slices.EqualFunc(a.Fields, b.Fields, func(f, g layout.Field) bool {
		return f.Name == g.Name && sameEncoding(&f, &g) && !enumsDiffer(&f, &g) && (f.Inner == nil || sameRecord(f.Inner, g.Inner))
	})
}

// claimFree names a type of a version. The user cannot rename what has left the schema, so a clash within the version
// must not be an error: the suffix is added until there is none.
func (n earlierNamer) claimFree(v *model.Version, stem, suffix string) string {
	name := pinName(n.d.goName, v.Layout.Version) + stem
	for name == v.ValueType ||
		slices.ContainsFunc(v.Enums, func(e *model.Enum) bool { return e.Name == name }) ||
		slices.ContainsFunc(v.Records, func(r *model.Record) bool { return r.Name == name }) {
		name += suffix
	}
	return n.pkg.claim(&n.d.decl, name)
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
	name := n.claimFree(v, n.goName(f.Layout.Enum.Name), "Enum")
	e := newEnum(n.pkg, &n.d.decl, name)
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
