package schema

import (
	"fmt"
	"strings"

	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/schema/internal/lock"
)

// lockNames looks up the enums and records that a locked layout refers to by id.
type lockNames struct {
	enumByID   map[string]*lock.Enum
	recordName map[string]string
}

func newLockNames(l *lock.Lock) lockNames {
	n := lockNames{enumByID: map[string]*lock.Enum{}, recordName: map[string]string{}}
	for _, e := range l.Enums {
		n.enumByID[e.ID] = e
	}
	for _, r := range l.Records {
		n.recordName[r.ID] = r.Name
	}
	return n
}

func (n lockNames) goNames() goNames {
	return goNames{enum: n.enumName, record: func(id string) string { return exported(n.recordName[id]) }}
}

func describeParts(parts []layout.Part) string {
	if len(parts) == 0 {
		return "absent"
	}
	var texts []string
	for _, p := range parts {
		texts = append(texts, p.Name+": "+p.Type)
	}
	return "{" + strings.Join(texts, ", ") + "}"
}

func (n lockNames) describeValue(r *layout.Record) string {
	if r.Name == "" {
		return n.describe(&r.Fields[0])
	}
	return "record " + n.recordName[r.Name]
}

// describe describes a field's type in full, leaving out only its place in the record, and the fields of a record
// within it.
func (n lockNames) describe(f *layout.Field) string {
	text := coderOf(f.Type).describe(f, n)
	switch f.Shape() {
	case layout.Single, layout.VariableLength: // the element is the whole field
	case layout.FixedArray:
		text = fmt.Sprintf("%d x %s", f.Count, text)
	}
	if f.Optional {
		text = "optional " + text
	}
	return text
}

// goType is a field's type as callers write it.
func goType(f *layout.Field, names goNames) string {
	typ := coderOf(f.Type).goType(f, names)
	switch f.Shape() {
	case layout.Single, layout.VariableLength: // the element is the whole field
	case layout.FixedArray:
		typ = fmt.Sprintf("[%d]%s", f.Count, typ)
	}
	if f.Optional {
		typ = "shard.Optional[" + typ + "]"
	}
	return typ
}
