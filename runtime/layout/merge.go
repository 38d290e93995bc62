package layout

import (
	"fmt"
	"maps"
	"slices"

	"github.com/shardgen/shardgen/internal/format/fault"
)

// Merge combines the names and labels of two valid layouts with one fingerprint, and reports whether
// the result says more than stored does. Two names agree when they are equal or one is a former name
// of the other; a table may extend another. Any other difference is an error that wraps
// ErrLayoutMismatch. The version and the names of types are those of stored.
//
// Two extensible records give the union of their added fields, and the higher of each Max.
//
// Two objects give the union of their properties, at new offsets. An ID must have the same encoding in both.
// Where properties share a name, the highest ID keeps it and the others are called like "age#1".
//
// Neither argument is changed, but the result may share memory with both.
func Merge(stored, program *Layout) (merged *Layout, changed bool, err error) {
	if !sameStructure(stored, program) {
		return nil, false, fmt.Errorf("%w: the store has fingerprint %s and this program %s",
			fault.ErrLayoutMismatch, stored.Fingerprint(), program.Fingerprint())
	}
	var m merger
	out := *stored
	if err := m.parts(&out.KeyParts, program.KeyParts, "key"); err != nil {
		return nil, false, err
	}
	if err := m.parts(&out.Partition, program.Partition, "partition"); err != nil {
		return nil, false, err
	}
	mergeValue := m.fields
	if stored.hasProperties() {
		mergeValue = m.properties
	}
	if err := mergeValue(&out.Value, &program.Value); err != nil {
		return nil, false, err
	}
	return &out, m.changed, nil
}

// sameStructure also compares the numbers of parts and fields, since two fingerprints can collide.
func sameStructure(a, b *Layout) bool {
	if a.Fingerprint() != b.Fingerprint() || len(a.KeyParts) != len(b.KeyParts) || len(a.Partition) != len(b.Partition) {
		return false
	}
	return a.hasProperties() || len(a.Value.original()) == len(b.Value.original())
}

func conflict(what, stored, program string) error {
	return fmt.Errorf("%w: %s is %q in the store and %q in this program; generate from the lock that the store was written with, and declare a rename with `was`",
		fault.ErrLayoutMismatch, what, stored, program)
}

// A merger adds what the program knows, called theirs, to what is stored. Each method updates its first
// argument, which is the caller's shallow copy of the stored one.
type merger struct{ changed bool }

// name reports whether the two names agree. When each is a former name of the other, a rename was
// undone, and the longer history is the later one.
func (m *merger) name(name *string, was *[]string, theirs string, theirsWas []string) bool {
	oursFollows := *name == theirs || slices.Contains(*was, theirs)
	theirsFollows := *name == theirs || slices.Contains(theirsWas, *name)
	if theirsFollows && (!oursFollows || len(theirsWas) > len(*was)) {
		*name = theirs
		*was = theirsWas
		m.changed = true
	}
	return oursFollows || theirsFollows
}

// parts merges the parts of a key or of a partition, which is their owner.
func (m *merger) parts(parts *[]Part, theirs []Part, owner string) error {
	*parts = slices.Clone(*parts)
	for i, their := range theirs {
		part := &(*parts)[i]
		if !m.name(&part.Name, &part.Was, their.Name, their.Was) {
			return conflict(fmt.Sprintf("%s part %d", owner, i+1), part.Name, their.Name)
		}
	}
	return nil
}

func (m *merger) fields(r, theirs *Record) error {
	r.Fields = slices.Clone(r.Fields)
	for i := range min(len(r.original()), len(theirs.Fields)) {
		if err := m.field(&r.Fields[i], &theirs.Fields[i]); err != nil {
			return err
		}
	}
	if !r.Extensible {
		return nil
	}
	return m.additions(r, theirs)
}

func (m *merger) field(f, theirs *Field) error {
	if !m.name(&f.Name, &f.Was, theirs.Name, theirs.Was) {
		return conflict(fmt.Sprintf("field %d", f.ID), f.Name, theirs.Name)
	}
	if f.Inner != nil && theirs.Inner != nil {
		inner := *f.Inner
		f.Inner = &inner
		return m.fields(f.Inner, theirs.Inner)
	}
	if f.Enum == nil || theirs.Enum == nil {
		return nil
	}
	f.Enum = &Labels{Name: f.Enum.Name, Tables: slices.Clone(f.Enum.Tables)}
	index := make(map[uint32]int, len(f.Enum.Tables))
	for i, t := range f.Enum.Tables {
		index[t.Parent] = i
	}
	for _, t := range theirs.Enum.Tables {
		i, ok := index[t.Parent]
		if !ok {
			f.Enum.Tables = append(f.Enum.Tables, t)
			m.changed = true
			continue
		}
		if err := m.table(&f.Enum.Tables[i], &t, theirs.Enum.Name); err != nil {
			return err
		}
	}
	return nil
}

func (m *merger) table(t, theirs *Table, enum string) error {
	t.Labels = slices.Clone(t.Labels)
	t.Was = maps.Clone(t.Was)
	t.Retired = slices.Clone(t.Retired)
	for i, label := range theirs.Labels {
		code := uint32(i + 1)
		if i == len(t.Labels) {
			t.Labels = append(t.Labels, label)
			m.changed = true
		}
		was := t.Was[code]
		if !m.name(&t.Labels[i], &was, label, theirs.Was[code]) {
			what := fmt.Sprintf("code %d of %s", code, enum)
			if t.Parent != 0 {
				what += fmt.Sprintf(" under parent code %d", t.Parent)
			}
			return conflict(what, t.Labels[i], label)
		}
		if len(was) > 0 {
			if t.Was == nil {
				t.Was = map[uint32][]string{}
			}
			t.Was[code] = was
		}
	}
	retired := slices.Compact(slices.Sorted(slices.Values(slices.Concat(t.Retired, theirs.Retired))))
	if len(retired) > len(t.Retired) {
		t.Retired = retired
		m.changed = true
	}
	return nil
}
