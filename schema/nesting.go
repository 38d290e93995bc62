package schema

import (
	"slices"
	"strings"

	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/schema/internal/source"
)

// resolveRecord gives f the record that n names, and reads that record if need be.
func (c *checker) resolveRecord(f *fieldDecl, n *source.Node) (fieldType, bool) {
	r := c.records.byName[n.Text]
	if i := slices.Index(c.reading, r); i >= 0 {
		n.Errorf("%s contains itself%s, and a record cannot; store the key of the other entry, a list of items that each have a depth, or {type: json, max: 4KiB}",
			r, through(c.reading[i+1:]))
		return fieldType{}, false
	}
	if len(c.reading) > layout.MaxDepth {
		n.Errorf(tooDeep, c.reading[0], layout.MaxDepth)
		return fieldType{}, false
	}
	c.readRecord(r)
	if r.extensible {
		n.Errorf("%s is extensible, and only the outermost record of a value can be; move `extensible` there", r)
		return fieldType{}, false
	}
	f.inner = r
	return fieldType{typ: layout.Nested, bits: r.draft.FixedWidth()}, true
}

// through names the records by way of which one contains itself.
func through(records []*recordDecl) string {
	if len(records) == 0 {
		return ""
	}
	var names []string
	for _, r := range records {
		names = append(names, source.Quote(r.text))
	}
	return " through " + strings.Join(names, " and ")
}

// readItem reads what a list or a set holds.
func (c *checker) readItem(key, n *source.Node) *recordDecl {
	r := c.readBare(&fieldDecl{isItem: true}, key, n)
	if !r.bad && r.size > maxRecord {
		n.Errorf("an item takes up to %d bytes, and the limit is %d; %s", r.size, maxRecord, r.sizeAdvice())
		r.bad = true
	}
	return r
}

const tooDeep = "%s has records and lists more than %d deep; keep the deepest part as {type: json, max: 4KiB}"

// measureNesting sets the depth and the number of fields of a record that is not bad. It reports whether both are within
// their limits, and a problem at a node if not.
func (r *recordDecl) measureNesting(at *source.Node) bool {
	for _, f := range r.fields {
		r.allFields++
		if f.inner != nil {
			r.allFields += f.inner.allFields
			r.depth = max(r.depth, 1+f.inner.depth)
		}
	}
	what := "the value"
	if !r.bare() {
		what = r.String()
	}
	switch {
	case r.depth > layout.MaxDepth:
		at.Errorf(tooDeep, what, layout.MaxDepth)
	case r.allFields > maxAllFields:
		at.Errorf("%s has %d fields with those within it, and the limit is %d; `count` and `list` repeat one field", what, r.allFields, maxAllFields)
	default:
		return true
	}
	return false
}

// sharedRecords calls visit with two states of a record, and then with those of each record and each item that both
// have within them. The path is that of the inner ones, and ends in a dot.
func sharedRecords(was, is *layout.Record, path string, visit func(was, is *layout.Record, path string)) {
	visit(was, is, path)
	for i := range was.Fields {
		old := &was.Fields[i]
		now := is.Field(old.ID)
		if now == nil || old.Inner == nil || now.Inner == nil || old.Type != now.Type {
			continue
		}
		inner := path
		if was.Name != "" {
			inner += now.Name + "."
		}
		sharedRecords(old.Inner, now.Inner, inner, visit)
	}
}
