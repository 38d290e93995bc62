package schema

import (
	"slices"
	"strings"

	"github.com/shardgen/shardgen/internal/format/kind"
	"github.com/shardgen/shardgen/internal/gen/model"
	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/schema/internal/lock"
	"github.com/shardgen/shardgen/schema/internal/source"
)

const updateCallers = "update its callers, or undo the change"

// compareNames finds what callers would notice.
func (c *comparison) compareNames() {
	c.differ(model.BreaksCallers, "the package", c.old.Package, c.next.Package, updateCallers)
	for _, p := range compareLists(c, "enum %s", c.old.Enums, c.next.Enums, exported) {
		c.compareLabels(p.old, p.next)
	}
	for _, p := range compareLists(c, "record %s", c.old.Records, c.next.Records, exported) {
		c.compareFields(p.old, p.next)
	}
	for _, p := range compareLists(c, "collection %s", c.old.Collections, c.next.Collections, exported) {
		c.compareMethods(p.old, p.next)
		c.compareStorageMethods(p.old, p.next)
	}
}

// compareLists notes the names that came, went or changed, and returns the things that stay. The subject
// has a %s for a name.
func compareLists[E lock.Entry](c *comparison, subject string, old, next []E, display func(string) string) []pair[E] {
	kept, gone, added := byName(old, next, display)
	name := func(e E) string { return display(e.Names().Name) }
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
	if !c.sameParent(old, next) {
		c.differ(model.BreaksCallers, "the parent of enum "+name, c.was.enumName(old.By), c.is.enumName(next.By),
			"its constants and Parse"+name+" change with it: "+updateCallers)
		return
	}
	if old.By == "" {
		compareLists(c, "label %s of "+name, old.Tables[0].Labels, next.Tables[0].Labels, source.Quote)
		return
	}
	// The labels under a parent that came or went are covered by the line about that parent.
	was := c.was.tablesByParent(old)
	is := c.is.tablesByParent(next)
	parents, _, _ := byName(c.was.parentLabels(old), c.is.parentLabels(next), source.Quote)
	for _, p := range parents {
		compareLists(c, "label %s of "+name+" under "+source.Quote(p.next.Name), was[p.old], is[p.next], source.Quote)
	}
}

// sameParent allows for a renamed parent, and is true of two enums that have none.
func (c *comparison) sameParent(old, next *lock.Enum) bool {
	if old.By == "" || next.By == "" {
		return old.By == next.By
	}
	return follows(&c.was.enumByID[old.By].History, &c.is.enumByID[next.By].History)
}

func (n lockNames) enumName(id string) string {
	if id == "" {
		return "absent"
	}
	return exported(n.enumByID[id].Name)
}

func (n lockNames) parentLabels(child *lock.Enum) []*lock.History {
	return n.enumByID[child.By].Tables[0].Labels
}

func (n lockNames) tablesByParent(child *lock.Enum) map[*lock.History][]*lock.History {
	tables := map[*lock.History][]*lock.History{}
	for _, t := range child.Tables {
		tables[n.parentLabels(child)[t.Parent-1]] = t.Labels
	}
	return tables
}

// compareFields compares the fields' types only if some collection stores the record, because the lock
// holds no types for any other record.
func (c *comparison) compareFields(old, next *lock.Record) {
	name := exported(next.Name)
	was := storedAs(c.old, old)
	is := storedAs(c.next, next)
	for _, p := range compareLists(c, "field "+name+".%s", old.Fields, next.Fields, exported) {
		from := was.Field(p.old.ID)
		to := is.Field(p.next.ID)
		if from != nil && to != nil {
			c.differ(model.BreaksCallers, "the type of "+name+"."+exported(p.next.Name),
				goType(from, c.was.goNames()), goType(to, c.is.goNames()), updateCallers)
		}
	}
}

func storedAs(l *lock.Lock, r *lock.Record) *layout.Record {
	for _, c := range l.Collections {
		value := &c.Last().Layout.Value
		if c.Removed {
			continue
		}
		if value.Name == r.ID {
			return value
		}
		for f := range value.All() {
			if f.Inner != nil && f.Inner.Name == r.ID {
				return f.Inner
			}
		}
	}
	return &layout.Record{}
}

func (n lockNames) valueType(r *layout.Record) string {
	if r.Name == "" {
		return goType(&r.Fields[0], n.goNames())
	}
	return exported(n.recordName[r.Name])
}

func (c *comparison) compareMethods(old, next *lock.Collection) {
	name := exported(next.Name)
	was := old.Last().Layout
	is := next.Last().Layout
	if pin := pinName(exported(old.Name), was.Version); was.Version != is.Version {
		now := pinName(name, is.Version)
		c.differ(model.BreaksCallers, "the pin of "+name, pin, now, "review the change, then pass "+now+" to Open"+name)
	} else {
		c.differ(model.BreaksCallers, "the pin "+pin, versionText(old.Last()), versionText(next.Last()), "restore the lock, and raise version for a changed layout")
	}
	c.differ(model.BreaksCallers, "the methods of "+name, "those of the kind "+string(was.Kind), "those of the kind "+string(is.Kind), updateCallers)
	if was.Key != "" && is.Key != "" {
		c.differ(model.BreaksCallers, "the key type of "+name, keyText(was), keyText(is), updateCallers)
	}
	if len(was.Value.Fields) > 0 && len(is.Value.Fields) > 0 {
		c.differ(model.BreaksCallers, "the value type of "+name, c.was.valueType(&was.Value), c.is.valueType(&is.Value), updateCallers)
	}
	if was.Expires && !is.Expires && kind.Of(is.Kind).Expiry == kind.StoredDeadline {
		c.differ(model.BreaksCallers, "the method "+name+".SetFor", "declared", "gone", "call Set, or put ttl back")
	}
	c.differ(model.BreaksCallers, "the parts of "+name+".In and "+name+"Key", partNames(was.Partition), partNames(is.Partition), updateCallers)
}

// keyText gives the parts of a composite key their Go names.
func keyText(l *layout.Layout) string {
	if l.Key == layout.Composite {
		return partNames(l.KeyParts)
	}
	return string(l.Key)
}

func partNames(parts []layout.Part) string {
	parts = slices.Clone(parts)
	for i, p := range parts {
		parts[i].Name = exported(p.Name)
	}
	return describeParts(parts)
}
