package convert

import (
	"slices"

	"github.com/shardgen/shardgen/runtime/layout"
)

// A translation converts records field by field, between two versions of which either widens the other.
type translation struct {
	from, to version
	shared   []sharedField
}

// A sharedField is a field that both versions of a translation have.
type sharedField struct {
	from, to           *layout.Field
	fromIndex, toIndex int
	coder              coder
}

func newTranslation(from, to version) (*translation, error) {
	t := &translation{from: from, to: to}
	for i := range from.Value.Fields {
		f := &from.Value.Fields[i]
		j := indexOfField(&to.Value, f.ID)
		if j < 0 {
			continue
		}
		c, err := coderOf(f)
		if err != nil {
			return nil, err
		}
		t.shared = append(t.shared, sharedField{from: f, to: &to.Value.Fields[j], fromIndex: i, toIndex: j, coder: c})
	}
	return t, nil
}

// indexOfField returns the index of the field with that ID, or -1.
func indexOfField(r *layout.Record, id int) int {
	return slices.IndexFunc(r.Fields, func(f layout.Field) bool { return f.ID == id })
}

// apply converts a record. The fields that the record lacks are zero in the result.
func (t *translation) apply(record []byte) ([]byte, error) {
	values, err := t.from.codec.Decode(record)
	if err != nil {
		return nil, err
	}
	converted := make([]layout.Value, len(t.to.Value.Fields))
	for _, f := range t.shared {
		converted[f.toIndex] = f.convert(values[f.fromIndex])
	}
	return t.to.codec.Append(make([]byte, 0, len(record)+8), converted)
}

func (f sharedField) convert(v layout.Value) layout.Value {
	if f.from.Optional && !v.Present {
		return layout.Value{}
	}
	var out layout.Value
	switch f.from.Shape() {
	case layout.Single, layout.VariableLength:
		out = f.coder.convert(v, f.from, f.to)
	case layout.FixedArray:
		out.Items = make([]layout.Value, len(v.Items))
		for i, item := range v.Items {
			out.Items[i] = f.coder.convert(item, f.from, f.to)
		}
	}
	out.Present = v.Present
	return out
}
