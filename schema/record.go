package schema

import (
	"encoding/binary"
	"slices"

	"github.com/shardgen/shardgen/internal/gen/model"
	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/schema/internal/source"
)

// recordDecl is a record, or, with no name, a collection's bare value.
type recordDecl struct {
	decl
	fields []*fieldDecl
	size   int // the most bytes that a value takes

	locked layout.Record // as a lock.Version holds it
	out    *model.Record
}

func (r *recordDecl) bare() bool { return r.noun == "" }

func (c *checker) readRecord(r *recordDecl, pair source.Pair) {
	defer c.trackProblems(&r.decl)()
	o := pair.Value.Object(pair.Key, r.String(), "fields", "was")
	r.was = readWas(o.Get("was"))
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
	c.finishRecord(r)
	if !r.bad && r.size > maxRecord {
		pair.Key.Errorf("%s takes up to %d bytes, and the limit is %d; larger values belong in a blob", r, r.size, maxRecord)
	}
}

// valueOf resolves a collection's value.
func (c *checker) valueOf(key, n *source.Node) *recordDecl {
	if n == nil {
		return &recordDecl{decl: decl{bad: true}}
	}
	if !isBuiltinType(n.Text) && c.records.byName[n.Text] != nil {
		return c.records.byName[n.Text]
	}
	f := &fieldDecl{decl: decl{word: word{"value", n.Pos}, goName: "Value"}}
	r := &recordDecl{fields: []*fieldDecl{f}}
	defer c.trackProblems(&r.decl)()
	c.readField(f, key, n)
	c.finishRecord(r)
	return r
}

func (c *checker) finishRecord(r *recordDecl) {
	r.bad = r.bad || slices.ContainsFunc(r.fields, func(f *fieldDecl) bool { return f.bad })
	for _, f := range r.fields {
		if f.enum != nil && f.enum.parent != nil {
			c.linkParent(r, f)
		}
	}
	r.size = maxStoredSize(r.fields)
}

// maxStoredSize is the most bytes that a record of these fields takes.
func maxStoredSize(fields []*fieldDecl) int {
	var fixedBits, variableBytes int
	var lengthBytes []int
	for _, f := range fields {
		fixedBits += f.layout.Width()
		switch f.layout.Shape() {
		case layout.Single, layout.FixedArray: // these take only their width
		case layout.VariableLength:
			variableBytes += int(f.layout.Max)
			lengthBytes = append(lengthBytes, len(binary.AppendUvarint(nil, uint64(f.layout.Max))))
		}
	}
	// One field stores no length. The lock decides which field, so count the worst case.
	slices.Sort(lengthBytes)
	for _, size := range lengthBytes[min(1, len(lengthBytes)):] {
		variableBytes += size
	}
	return (fixedBits+7)/8 + variableBytes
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
