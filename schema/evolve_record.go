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
		if !r.sound() {
			continue
		}
		locked := found[&r.decl]
		if locked == nil {
			locked = &lock.Record{ID: ids.next(r.text)}
			c.lock.Records = append(c.lock.Records, locked)
		}
		adopt(&locked.History, &r.decl)
		c.assignIDs(r, locked)
		r.pack(locked.ID)
	}
}

// sound reports whether r is still free of problems, now that its enums have met the lock.
func (r *recordDecl) sound() bool {
	r.bad = r.bad || slices.ContainsFunc(r.fields, func(f *fieldDecl) bool { return f.enum != nil && f.enum.bad })
	return !r.bad
}

// assignIDs forgets the fields that have gone. One that comes back is a new field, with a new id.
func (c *checker) assignIDs(r *recordDecl, locked *lock.Record) {
	defer c.watch(&r.decl)()
	found := match(&c.report, r.fields, locked.Fields)
	locked.Fields = nil
	for _, f := range r.fields {
		entry := found[&f.decl]
		if entry == nil {
			locked.LastID++
			entry = &lock.Field{ID: locked.LastID}
		}
		adopt(&entry.History, &f.decl)
		f.form.ID, f.form.Was = entry.ID, entry.Was
		locked.Fields = append(locked.Fields, entry)
	}
	slices.SortFunc(locked.Fields, func(a, b *lock.Field) int { return cmp.Compare(a.ID, b.ID) })
}

// pack lays the fields out by id, the fixed-width ones first and with no gaps.
func (r *recordDecl) pack(id string) {
	var fixed, variable []layout.Field
	offset := 0
	for _, f := range slices.SortedFunc(slices.Values(r.fields), func(a, b *fieldDecl) int { return cmp.Compare(a.form.ID, b.form.ID) }) {
		form := f.form
		if f.enum != nil {
			form.Enum = &layout.Labels{Name: f.enum.locked.ID}
		}
		if f.parent != nil {
			form.Parent = f.parent.form.ID
		}
		if form.Variable() {
			variable = append(variable, form)
			continue
		}
		form.Offset = offset
		offset += form.Width()
		fixed = append(fixed, form)
	}
	r.locked = layout.Record{Name: id, Fields: append(fixed, variable...)}
}
