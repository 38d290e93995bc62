package layout

import (
	"fmt"
	"slices"
	"strings"

	"github.com/shardgen/shardgen/internal/format/fault"
)

// properties merges the properties of two objects. It keeps a property that theirs lacks, because another
// program may still use that property, and a tool must decode its stored values.
func (m *merger) properties(r, theirs *Record) error {
	union := Record{Name: r.Name, Fields: withOwnNames(r.Fields)}
	for _, p := range withOwnNames(theirs.Fields) {
		f := union.Field(p.ID)
		if f == nil {
			union.Fields = append(union.Fields, p)
			m.changed = true
			continue
		}
		if err := m.field(f, &p); err != nil {
			return err
		}
		if encodingOf(*f, exactMax) != encodingOf(p, exactMax) {
			return fmt.Errorf("%w: property %q (id %d) is %s in the store and %s in this program; generate from the lock that the store was written with, and add a property for the new type",
				fault.ErrLayoutMismatch, p.Name, p.ID, f.TypeText(), p.TypeText())
		}
	}
	if !m.changed {
		return nil
	}
	*r = Record{Name: r.Name, Fields: repack(union.Fields)}
	if err := r.validate(); err != nil {
		return fmt.Errorf("%w: this program's properties do not fit beside the store's (%w); use another prefix", fault.ErrLayoutMismatch, err)
	}
	return nil
}

// encodingOf describes a field as the fingerprint does, except for its offset, which does not affect a
// field that is stored alone.
func encodingOf(f Field, rule maxRule) string {
	f.Offset = 0
	var text strings.Builder
	writeField(&text, &f, rule)
	return text.String()
}

// idSuffix sets a property apart from a later one of the same name. No name in a schema holds a "#".
func idSuffix(f *Field) string { return fmt.Sprint("#", f.ID) }

// withOwnNames returns a copy of fields in which no name has an [idSuffix].
func withOwnNames(fields []Field) []Field {
	fields = slices.Clone(fields)
	for i := range fields {
		fields[i].Name = strings.TrimSuffix(fields[i].Name, idSuffix(&fields[i]))
	}
	return fields
}

// repack orders fields by ID, those of fixed width first, and gives each a name and a place of its own.
func repack(fields []Field) []Field {
	slices.SortFunc(fields, byID)
	owners := make(map[string]int, len(fields))
	for _, f := range fields {
		owners[f.Name] = f.ID
	}
	for i := range fields {
		if f := &fields[i]; owners[f.Name] != f.ID {
			f.Name += idSuffix(f)
		}
	}
	return Pack(fields)
}
