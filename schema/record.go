package schema

import (
	"math"
	"slices"

	"github.com/shardgen/shardgen/internal/format/feature"
	"github.com/shardgen/shardgen/internal/format/varint"
	"github.com/shardgen/shardgen/internal/gen/model"
	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/schema/internal/source"
)

// recordDecl is a record, or, with no name, a bare value: that of a collection, or an item of a list.
type recordDecl struct {
	decl
	source source.Pair // of a record; emptied when its reading starts
	fields []*fieldDecl

	json, extensible bool

	// These are set if the record is not bad.
	draft     layout.Record // with the sizes of the fields, but not their ids
	size      int           // the most bytes that a value takes
	depth     int           // of the records and lists within it
	allFields int           // with those within it

	locked layout.Record // as a lock.Version holds it
	out    *model.Record
}

func (r *recordDecl) bare() bool { return r.noun == "" }

// readRecord reads a record, unless a field has needed it before.
func (c *checker) readRecord(r *recordDecl) {
	pair := r.source
	if pair.Key == nil {
		return
	}
	r.source = source.Pair{}
	c.reading = append(c.reading, r)
	defer func() { c.reading = c.reading[:len(c.reading)-1] }()
	defer c.trackProblems(&r.decl)()

	o := pair.Value.Object(pair.Key, r.String(), "fields", "json", "extensible", "was")
	r.was = readWas(o.Get("was"))
	r.json = o.Get("json").IsTrue("json")
	r.extensible = o.Get("extensible").IsTrue("extensible")
	list := o.Need("fields", "{name: uint8}")
	before := c.report.Len()
	fields := list.Pairs("fields")
	switch {
	case len(fields) > maxFields:
		pair.Key.Errorf("%s has %d fields, and the limit is %d; `count` repeats one field", r, len(fields), maxFields)
		return
	case len(fields) == 0 && list != nil && c.report.Len() == before:
		pair.Key.Errorf("%s has no fields; give it at least one", r)
	}
	for _, field := range fields {
		f := &fieldDecl{decl: c.declare("field", field.Key)}
		c.readField(f, field.Key, field.Value)
		r.fields = append(r.fields, f)
	}
	c.finishRecord(r, pair.Key)
	if !r.bad && r.size > maxRecord {
		pair.Key.Errorf("%s takes up to %d bytes, and the limit is %d; %s", r, r.size, maxRecord, r.sizeAdvice())
	}
}

// sizeAdvice is the way out for a value that is too large.
func (r *recordDecl) sizeAdvice() string {
	if r.depth > 0 {
		return "lower the max of a list or of what it holds, or keep larger values in a blob"
	}
	return "larger values belong in a blob"
}

// valueOf resolves a collection's value.
func (c *checker) valueOf(key, n *source.Node) *recordDecl {
	if n == nil {
		return &recordDecl{decl: decl{bad: true}}
	}
	if !isReserved(n.Text) && c.records.byName[n.Text] != nil {
		return c.records.byName[n.Text]
	}
	r := c.readBare(&fieldDecl{}, key, n)
	if f := r.fields[0]; f.layout.Type == layout.Nested && !f.hasCountOrOptional() && !r.bad {
		n.Errorf("a record needs no braces; write `value: %s`", f.inner.text)
		r.bad = true
	}
	return r
}

// readBare reads the bare value whose only field is f.
func (c *checker) readBare(f *fieldDecl, key, n *source.Node) *recordDecl {
	f.decl = decl{word: word{"value", n.Pos}, goName: "Value"}
	r := &recordDecl{fields: []*fieldDecl{f}}
	defer c.trackProblems(&r.decl)()
	c.readField(f, key, n)
	c.finishRecord(r, n)
	return r
}

// finishRecord reports a problem of the whole record at a node.
func (c *checker) finishRecord(r *recordDecl, at *source.Node) {
	r.bad = r.bad || len(r.fields) == 0 || slices.ContainsFunc(r.fields, func(f *fieldDecl) bool { return f.bad })
	for _, f := range r.fields {
		if f.enum != nil && f.enum.parent != nil {
			c.linkParent(r, f)
		}
	}
	if r.bad || !r.measureNesting(at) {
		r.bad = true
		return
	}
	r.draft = layout.Record{Extensible: r.extensible}
	for _, f := range r.fields {
		r.draft.Fields = append(r.draft.Fields, f.layout)
	}
	r.draft.Fields = layout.Pack(r.draft.Fields)
	r.size = int(min(maxStoredSize(&r.draft), math.MaxInt32))
	if r.json || r.extensible || slices.ContainsFunc(r.fields, (*fieldDecl).isLater) {
		c.lock.Raise(model.FormatExtended) // The record's code needs that runtime, even if no collection has the record.
	}
}

// isLater reports whether the first release lacked such a field.
func (f *fieldDecl) isLater() bool {
	return f.key != nil || len(feature.OfRecord(f.layout.Alone())) > 0
}

// maxStoredSize is the most bytes that a record of these fields takes, whatever ids the lock gives them.
func maxStoredSize(r *layout.Record) int64 {
	const mostPerAddition = 10 // its id, its length, its padding, and a share of the length of all
	size := int64(r.Size())
	var lengths []int64
	for i := range r.Fields {
		f := r.Fields[i]
		if r.Extensible {
			size += mostPerAddition
		}
		if !f.Variable() {
			continue
		}
		f.Optional = false
		data := f.Alone().MaxSize()
		var length int64
		if f.HasLength() {
			length = int64(varint.Size(uint64(data)))
		}
		size += length + data
		lengths = append(lengths, length)
	}
	if len(lengths) == 0 {
		return size
	}
	return size - slices.Min(lengths) // The last field stores no length.
}

// linkParent finds the field whose value picks the table of f.
func (c *checker) linkParent(r *recordDecl, f *fieldDecl) {
	var parents []*fieldDecl
	unresolved := false
	for _, other := range r.fields {
		if other.enum == f.enum.parent {
			parents = append(parents, other)
		}
		unresolved = unresolved || other.coder == nil
	}
	switch needs := f.enum.parent.text; {
	case r.bare():
		c.report.Addf(f.pos, "%s needs its parent beside it; use a record with a field of %s and one of %s", f.enum, needs, f.enum.text)
	case len(parents) == 0 && !unresolved:
		c.report.Addf(f.pos, "%s needs a field of %s in %s, since %s is by it; add one", f, needs, r, f.enum.text)
	case len(parents) > 1:
		c.report.Addf(f.pos, "%s needs exactly one field of %s in %s, which has %q and %q; split the record", f, needs, r, parents[0].text, parents[1].text)
	case len(parents) == 1:
		f.parent = parents[0]
		for _, side := range []*fieldDecl{f, f.parent} {
			if side.hasCountOrOptional() {
				c.report.Addf(side.pos, "%s cannot have count or optional, since %s is by %s; an enum's zero already means unknown", side, f.enum.text, needs)
			}
		}
	}
}
