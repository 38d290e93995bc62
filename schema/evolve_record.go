package schema

import (
	"cmp"
	"slices"

	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/schema/internal/lock"
)

// evolveRecords gives every field its id and its position.
func (c *checker) evolveRecords() {
	ids := idSet{}
	for _, r := range c.lock.Records {
		ids[r.ID] = true
	}
	found := match(&c.report, c.records.all, c.lock.Records)
	removeAll(c.lock.Records)
	for _, r := range c.records.all {
		if !r.valid() {
			continue
		}
		locked := found[&r.decl]
		if locked == nil {
			locked = &lock.Record{ID: ids.next(r.text)}
			c.lock.Records = append(c.lock.Records, locked)
		}
		bind(&locked.History, &r.decl)
		c.assignIDs(r, locked)
		r.locked.Name = locked.ID
		c.markAdded(r)
	}
	for _, r := range c.records.all {
		if r.valid() {
			r.pack()
		}
	}
}

// valid reports whether r is still free of problems, now that what it depends on is matched with the lock.
func (r *recordDecl) valid() bool {
	r.bad = r.bad || slices.ContainsFunc(r.fields, func(f *fieldDecl) bool {
		return f.enum != nil && f.enum.bad || f.key != nil && f.key.bad || f.inner != nil && !f.inner.valid()
	})
	return !r.bad
}

// assignIDs forgets the removed fields. A field that comes back is a new field, with a new id.
func (c *checker) assignIDs(r *recordDecl, locked *lock.Record) {
	defer c.trackProblems(&r.decl)()
	found := match(&c.report, r.fields, locked.Fields)
	locked.Fields = nil
	for _, f := range r.fields {
		entry := found[&f.decl]
		if entry == nil {
			locked.LastID++
			entry = &lock.Field{ID: locked.LastID}
		}
		bind(&entry.History, &f.decl)
		f.layout.ID = entry.ID
		f.layout.Was = entry.Was
		locked.Fields = append(locked.Fields, entry)
	}
	slices.SortFunc(locked.Fields, func(a, b *lock.Field) int { return cmp.Compare(a.ID, b.ID) })
}

// pack lays out the fields of a valid record, and those within it, unless that is done.
func (r *recordDecl) pack() {
	if r.locked.Fields != nil {
		return
	}
	if r.bare() {
		r.fields[0].layout.ID = 1
	}
	for _, f := range r.fields {
		packed := f.layout
		if f.enum != nil {
			packed.Enum = &layout.Labels{Name: f.enum.locked.ID}
		}
		if f.parent != nil {
			packed.Parent = f.parent.layout.ID
		}
		if f.inner != nil {
			f.inner.pack()
			packed.Inner = &f.inner.locked
		}
		r.locked.Fields = append(r.locked.Fields, packed)
	}
	r.locked.Fields = layout.Pack(r.locked.Fields)
	r.locked.Extensible = r.extensible
}
