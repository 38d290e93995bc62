package layout

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/shardgen/shardgen/internal/format/fault"
)

// properties keeps those that theirs lacks: another program may still use them, and a tool must
// decode what is stored of them.
func (m *merger) properties(r, theirs *Record) error {
	union := Record{Name: r.Name, Fields: withOwnNames(r.Fields)}
	for _, p := range withOwnNames(theirs.Fields) {
		f := union.Field(p.ID)
		if f == nil {
			union.Fields, m.changed = append(union.Fields, p), true
			continue
		}
		if err := m.field(f, &p); err != nil {
			return err
		}
		if !sameForm(f, &p) {
			return fmt.Errorf("%w: property %q (id %d) has one type in the store and another in this program; generate from the lock that the store was written with, and add a property for the new type",
				fault.ErrLayoutMismatch, p.Name, p.ID)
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

func sameForm(a, b *Field) bool {
	return a.Type == b.Type && a.Bits == b.Bits && a.Count == b.Count && a.Optional == b.Optional &&
		a.Min == b.Min && a.Max == b.Max && a.Places == b.Places && a.Unit == b.Unit && a.Parent == b.Parent
}

// idSuffix sets a property apart from a later one of the same name. No name in a schema holds a "#".
func idSuffix(f *Field) string { return fmt.Sprint("#", f.ID) }

func withOwnNames(fields []Field) []Field {
	fields = slices.Clone(fields)
	for i := range fields {
		fields[i].Name = strings.TrimSuffix(fields[i].Name, idSuffix(&fields[i]))
	}
	return fields
}

// repack orders fields by ID, those of fixed width first, and gives each a name and a place of its own.
func repack(fields []Field) []Field {
	slices.SortFunc(fields, func(a, b Field) int { return cmp.Compare(a.ID, b.ID) })
	owners := make(map[string]int, len(fields))
	for _, f := range fields {
		owners[f.Name] = f.ID
	}
	var fixed, variable []Field
	offset := 0
	for _, f := range fields {
		if owners[f.Name] != f.ID {
			f.Name += idSuffix(&f)
		}
		if f.Variable() {
			variable = append(variable, f)
			continue
		}
		f.Offset, offset = offset, offset+f.Width()
		fixed = append(fixed, f)
	}
	return append(fixed, variable...)
}
