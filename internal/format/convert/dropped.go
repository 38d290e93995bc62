package convert

import (
	"bytes"
	"slices"

	"github.com/shardgen/shardgen/internal/format/fields"
	"github.com/shardgen/shardgen/runtime/layout"
)

// keepDropped fills in, from replaced, the fields that the newer version lacks and that are zero in
// record. A child enum is kept only under the same parent.
func (s *step) keepDropped(record, replaced []byte) []byte {
	if replaced == nil {
		return record
	}
	r := &s.older.Value
	parts, err := fields.Split(r, record)
	if err != nil {
		return record
	}
	kept, err := fields.Split(r, replaced)
	if err != nil {
		return record
	}
	keep := func(i int) {
		if len(parts[i]) == 0 && s.newer.Value.Field(r.Fields[i].ID) == nil {
			parts[i] = kept[i]
		}
	}
	for i, f := range r.Fields {
		if f.Parent == 0 {
			keep(i)
		}
	}
	// Children come second, because the loop above may have restored their parents.
	for i, f := range r.Fields {
		if parent := indexOfField(r, f.Parent); parent >= 0 && bytes.Equal(parts[parent], kept[parent]) {
			keep(i)
		}
	}
	joined, err := fields.Join(r, parts)
	if err != nil {
		return record
	}
	return joined
}

// keepNested is like keepDropped for the fields of the records within a record, where the conversion is generated.
func (s *step) keepNested(record, replaced []byte) []byte {
	hasInner := func(f layout.Field) bool { return f.Inner != nil }
	if replaced == nil || s.manual || !slices.ContainsFunc(s.older.Value.Fields, hasInner) {
		return record
	}
	codec := s.older.codec
	values, err := codec.Decode(record)
	if err != nil {
		return record
	}
	kept, err := codec.Decode(replaced)
	if err != nil {
		return record
	}
	for i := range values {
		keepWithin(&values[i], kept[i], &s.older.Value.Fields[i], &s.newer.Value)
	}
	filled, err := codec.Append(nil, values)
	if err != nil {
		return record
	}
	return filled
}

// keepWithin restores what the newer record has dropped inside one field. An item of a list has no identity, so a list
// keeps its dropped fields only if it is otherwise unchanged.
func keepWithin(v *layout.Value, kept layout.Value, f *layout.Field, newer *layout.Record) {
	next := newer.Field(f.ID)
	switch {
	case next == nil || f.Inner == nil || v.Present != kept.Present:
	case equal(convertField(*v, f, next), convertField(kept, f, next)):
		*v = kept
	case f.Item() != nil:
	case f.Count == 0:
		keepFields(v.Items, kept.Items, f.Inner, next.Inner)
	default:
		for i := range v.Items {
			keepFields(v.Items[i].Items, kept.Items[i].Items, f.Inner, next.Inner)
		}
	}
}

// keepFields keeps a child enum only under the same parent.
func keepFields(values, kept []layout.Value, older, newer *layout.Record) {
	for i := range values {
		f := &older.Fields[i]
		parent := indexOfField(older, f.Parent)
		switch {
		case newer.Field(f.ID) != nil:
			keepWithin(&values[i], kept[i], f, newer)
		case parent < 0 || newer.Field(f.Parent) == nil || equal(values[parent], kept[parent]):
			values[i] = kept[i]
		}
	}
}

func equal(a, b layout.Value) bool {
	return a.Present == b.Present && a.Uint == b.Uint && a.Int == b.Int && a.Time.Equal(b.Time) && a.Bytes == b.Bytes &&
		slices.EqualFunc(a.Items, b.Items, equal)
}
