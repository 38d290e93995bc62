package schema

import (
	"fmt"
	"slices"
	"strings"

	"github.com/shardgen/shardgen/internal/gen/model"
	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/schema/internal/lock"
	"github.com/shardgen/shardgen/schema/internal/source"
)

const updateCallers = "update its callers, or undo the change"

// compareNames finds what callers would notice.
func (c *comparison) compareNames() {
	c.differ(model.BreaksCallers, "the package", c.old.Package, c.next.Package, updateCallers)
	for _, p := range listed(c, "enum %s", c.old.Enums, c.next.Enums, exported) {
		c.compareLabels(p.old, p.next)
	}
	for _, p := range listed(c, "record %s", c.old.Records, c.next.Records, exported) {
		c.compareFields(p.old, p.next)
	}
	for _, p := range listed(c, "collection %s", c.old.Collections, c.next.Collections, exported) {
		c.compareMethods(p.old, p.next)
	}
}

// listed notes the names that came, went or changed, and returns the things that stay. The subject
// has a %s for a name.
func listed[E lock.Entry](c *comparison, subject string, old, next []E, spell func(string) string) []pair[E] {
	kept, gone, added := byName(old, next, spell)
	name := func(e E) string { return spell(e.Names().Name) }
	about := func(e E) string { return strings.Replace(subject, "%s", name(e), 1) }
	for _, p := range kept {
		c.differ(model.BreaksCallers, about(p.old), "named "+name(p.old), "named "+name(p.next), "use the new name in its callers")
	}
	for _, e := range gone {
		c.differ(model.BreaksCallers, about(e), "declared", "gone", "remove its uses, or put it back")
	}
	for _, e := range added {
		c.differ(model.Safe, about(e), "absent", "declared", "")
	}
	return kept
}

func (c *comparison) compareLabels(old, next *lock.Enum) {
	name := exported(next.Name)
	if (old.By == "") != (next.By == "") || old.By != "" && !follows(&c.was.enumByID[old.By].History, &c.is.enumByID[next.By].History) {
		c.differ(model.BreaksCallers, "the parent of enum "+name, c.was.enumName(old.By), c.is.enumName(next.By),
			"its constants and Parse"+name+" change with it: "+updateCallers)
		return
	}
	if old.By == "" {
		listed(c, "label %s of "+name, old.Tables[0].Labels, next.Tables[0].Labels, source.Quote)
		return
	}
	// The labels under a parent that came or went are covered by the line about that parent.
	was, is := c.was.tablesByParent(old), c.is.tablesByParent(next)
	parents, _, _ := byName(c.was.parentLabels(old), c.is.parentLabels(next), source.Quote)
	for _, p := range parents {
		listed(c, "label %s of "+name+" under "+source.Quote(p.next.Name), was[p.old], is[p.next], source.Quote)
	}
}

func (n namer) enumName(id string) string {
	if id == "" {
		return "absent"
	}
	return exported(n.enumByID[id].Name)
}

func (n namer) parentLabels(child *lock.Enum) []*lock.History {
	return n.enumByID[child.By].Tables[0].Labels
}

func (n namer) tablesByParent(child *lock.Enum) map[*lock.History][]*lock.History {
	tables := map[*lock.History][]*lock.History{}
	for _, t := range child.Tables {
		tables[n.parentLabels(child)[t.Parent-1]] = t.Labels
	}
	return tables
}

// compareFields knows the fields' types only of a record that some collection stores.
func (c *comparison) compareFields(old, next *lock.Record) {
	name := exported(next.Name)
	was, is := storedAs(c.old, old), storedAs(c.next, next)
	for _, p := range listed(c, "field "+name+".%s", old.Fields, next.Fields, exported) {
		if from, to := was.Field(p.old.ID), is.Field(p.next.ID); from != nil && to != nil {
			c.differ(model.BreaksCallers, "the type of "+name+"."+exported(p.next.Name),
				goType(from, c.was.enumName), goType(to, c.is.enumName), updateCallers)
		}
	}
}

func storedAs(l *lock.Lock, r *lock.Record) *layout.Record {
	for _, c := range l.Collections {
		if value := &c.Last().Layout.Value; !c.Removed && value.Name == r.ID {
			return value
		}
	}
	return &layout.Record{}
}

// goType spells a field's type as callers do, given the way from its Enum.Name to a Go name.
func goType(f *layout.Field, enumName func(string) string) string {
	typ := string(f.Type)
	switch f.Type {
	case layout.Uint, layout.Int, layout.Float:
		typ += strings.TrimPrefix(goTypeOf(f.Bits), "uint")
	case layout.Decimal:
		typ = "float64"
	case layout.Time:
		typ = "time.Time"
	case layout.UUID:
		typ = "uuid.UUID"
	case layout.Enum:
		typ = enumName(f.Enum.Name)
	case layout.Bytes:
		if typ = "[]byte"; !f.Variable() {
			typ = fmt.Sprintf("[%d]byte", f.Bits/8)
		}
	}
	if f.Count > 0 {
		typ = fmt.Sprintf("[%d]%s", f.Count, typ)
	}
	if f.Optional {
		typ = "shard.Optional[" + typ + "]"
	}
	return typ
}

func (n namer) valueType(r *layout.Record) string {
	if r.Name == "" {
		return goType(&r.Fields[0], n.enumName)
	}
	return exported(n.recordName[r.Name])
}

func (c *comparison) compareMethods(old, next *lock.Collection) {
	name, was, is := exported(next.Name), old.Last().Layout, next.Last().Layout
	if pin := pinName(exported(old.Name), was.Version); was.Version != is.Version {
		now := pinName(name, is.Version)
		c.differ(model.BreaksCallers, "the pin of "+name, pin, now, "review the change, then pass "+now+" to Open"+name)
	} else {
		c.differ(model.BreaksCallers, "the pin "+pin, versionText(old.Last()), versionText(next.Last()), "restore the lock, and raise version for a changed layout")
	}
	c.differ(model.BreaksCallers, "the methods of "+name, "those of the kind "+string(was.Kind), "those of the kind "+string(is.Kind), updateCallers)
	if was.Key != "" && is.Key != "" {
		c.differ(model.BreaksCallers, "the key type of "+name, string(was.Key), string(is.Key), updateCallers)
	}
	if len(was.Value.Fields) > 0 && len(is.Value.Fields) > 0 {
		c.differ(model.BreaksCallers, "the value type of "+name, c.was.valueType(&was.Value), c.is.valueType(&is.Value), updateCallers)
	}
	if was.Expires && !is.Expires && is.Kind == layout.Map {
		c.differ(model.BreaksCallers, "the method "+name+".SetFor", "declared", "gone", "call Set, or put ttl back")
	}
	c.differ(model.BreaksCallers, "the parts of "+name+".In and "+name+"Key", partNames(was.Partition), partNames(is.Partition), updateCallers)
}

func partNames(parts []layout.Part) string {
	parts = slices.Clone(parts)
	for i, p := range parts {
		parts[i].Name = exported(p.Name)
	}
	return partsForm(parts)
}
