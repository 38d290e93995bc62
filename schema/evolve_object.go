package schema

import (
	"fmt"
	"slices"

	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/schema/internal/lock"
)

// sameObject reports whether two versions are of one object, and differ at most in its properties.
func sameObject(old, next *lock.Version) bool {
	was, is := old.Layout, next.Layout
	return hasProperties(is) && old.Prefix == next.Prefix && was.Value.Name == is.Value.Name &&
		was.Fingerprint() == is.Fingerprint() && keepsParts(was.Partition, is.Partition) && keepsParts(was.KeyParts, is.KeyParts)
}

// propertyChanges looks only at the properties that stay, since each is stored alone under an id that
// no other property ever gets.
func (n lockNames) propertyChanges(old, next *layout.Record) []string {
	var changes []string
	for i := range old.Fields {
		was := &old.Fields[i]
		is := next.Field(was.ID)
		if is == nil {
			continue
		}
		if change := n.fieldChange(old, was, is); change != "" {
			changes = append(changes, change)
		} else if was.Parent != is.Parent {
			parent := old.Field(was.Parent).Name
			changes = append(changes, fmt.Sprintf("field %q was by field %q and is now by the new field %q%s", is.Name, parent, next.Field(is.Parent).Name, renameHint(parent)))
		}
	}
	return changes
}

// keepObject gives the locked version the schema's properties. Its samples are whole records, which no
// store holds, so they are made anew when the list changes.
func (ev *evolution) keepObject(d *collectionDecl, next *lock.Version) {
	last := d.locked.Last()
	old := last.Layout.Value.Fields
	last.Layout = next.Layout
	for _, f := range old {
		if next.Layout.Value.Field(f.ID) == nil {
			ev.warnf(d.pos, "property %q has left %s, and what is stored of it can no longer be read; if it was renamed, restore the lock and add `was: %s`", f.Name, d.text, f.Name)
		}
	}
	if !slices.EqualFunc(old, next.Layout.Value.Fields, func(a, b layout.Field) bool { return a.ID == b.ID }) {
		ev.sample(d, last)
	}
}
