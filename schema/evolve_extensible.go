package schema

import (
	"slices"

	"github.com/shardgen/shardgen/internal/format/kind"
	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/schema/internal/lock"
)

// extensibleAdvice is the way out for a kind whose record cannot be extensible.
func extensibleAdvice(traits kind.Traits) string {
	if traits.Value == kind.Properties {
		return "leave out `extensible`, since an object gains properties without it"
	}
	return "leave out `extensible`, or use a map"
}

// markAdded marks the fields that an extensible record has gained since a collection that keeps its version locked it.
// The record has one codec, so they stay added fields until all its collections get a new version at once.
func (c *checker) markAdded(r *recordDecl) {
	locked := c.keptRecord(r)
	if locked == nil {
		return
	}
	for _, f := range r.fields {
		was := locked.Field(f.layout.ID)
		f.layout.Added = was == nil || was.Added
		if f.layout.Added && f.parent != nil {
			c.report.Addf(f.pos, "%s cannot be added without a new version, since an older program could change its parent and keep it; "+
				"raise the version of each collection of %s, or add a nested record that has both enums", f, r)
			r.bad = true
		}
	}
}

// keptRecord returns an extensible record as the lock has it for some collection that keeps its version, or nil.
func (c *checker) keptRecord(r *recordDecl) *layout.Record {
	for _, d := range c.collections.all {
		if !r.extensible || d.value != r || d.locked == nil {
			continue
		}
		if l := d.locked.Last().Layout; l.Version == d.version && l.Value.Extensible && l.Value.Name == r.locked.Name {
			return &l.Value
		}
	}
	return nil
}

// extended returns a locked version with what next may change in it: more added fields, and a higher max.
func extended(last, next *lock.Version) *lock.Version {
	if !last.Layout.Value.Extensible || !next.Layout.Value.Extensible {
		return last
	}
	l := *last.Layout
	l.Value.Fields = slices.Clone(l.Value.Fields)
	for _, f := range next.Layout.Value.Fields {
		if old := l.Value.Field(f.ID); old != nil {
			raiseMax(old, &f)
		} else if f.Added {
			l.Value.Fields = append(l.Value.Fields, f)
		}
	}
	return &lock.Version{Prefix: last.Prefix, Layout: &l}
}

// losesField reports whether a locked version has a field that next lacks.
func losesField(last, next *lock.Version) bool {
	return slices.ContainsFunc(last.Layout.Value.Fields, func(f layout.Field) bool { return next.Layout.Value.Field(f.ID) == nil })
}

// raiseMax gives a copy of a variable field, and its items, the max of next where that is higher.
func raiseMax(f, next *layout.Field) {
	if !f.Variable() || !next.Variable() || f.Type != next.Type {
		return
	}
	f.Max = max(f.Max, next.Max)
	if f.Item() != nil {
		f.Inner = f.Item().Alone()
		raiseMax(f.Item(), next.Item())
	}
}

// keepExtensible gives the locked version the schema's fields. The samples that it has keep their bytes.
func (ev *evolution) keepExtensible(d *collectionDecl, next *lock.Version) {
	last := d.locked.Last()
	grew := len(next.Layout.Value.Fields) > len(last.Layout.Value.Fields)
	last.Layout = next.Layout
	if !grew {
		return
	}
	if err := last.ExtendSamples(); err != nil {
		ev.report.Addf(d.pos, "%s cannot be stored: %v", d, err)
	}
}
