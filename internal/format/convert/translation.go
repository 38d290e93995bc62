package convert

import (
	"slices"

	"github.com/shardgen/shardgen/runtime/layout"
)

// A translation converts records field by field, between two versions of which either widens the other.
type translation struct{ from, to version }

// apply converts a record.
func (t translation) apply(record []byte) ([]byte, error) {
	values, err := t.from.codec.Decode(record)
	if err != nil {
		return nil, err
	}
	return t.to.codec.Append(make([]byte, 0, len(record)+8), translate(values, &t.from.Value, &t.to.Value))
}

// translate converts the values of one valid record to those of another. The fields that the first lacks are zero.
func translate(values []layout.Value, from, to *layout.Record) []layout.Value {
	converted := make([]layout.Value, len(to.Fields))
	next := 0 // Fields mostly keep their order, so each search starts where the last one ended.
	for i, v := range values {
		f := &from.Fields[i]
		j := next
		if j == len(to.Fields) || to.Fields[j].ID != f.ID {
			j = indexOfField(to, f.ID)
		}
		if j >= 0 {
			converted[j] = convertField(v, f, &to.Fields[j])
			next = j + 1
		}
	}
	return converted
}

// indexOfField returns the index of the field with that ID, or -1.
func indexOfField(r *layout.Record, id int) int {
	return slices.IndexFunc(r.Fields, func(f layout.Field) bool { return f.ID == id })
}

func convertField(v layout.Value, from, to *layout.Field) layout.Value {
	if from.Optional && !v.Present {
		return layout.Value{}
	}
	c := coders[from.Type]
	var out layout.Value
	switch from.Shape() {
	case layout.Single, layout.VariableLength:
		out = c.convert(v, from, to)
	case layout.FixedArray:
		out.Items = make([]layout.Value, len(v.Items))
		for i, item := range v.Items {
			out.Items[i] = c.convert(item, from, to)
		}
	}
	out.Present = v.Present
	return out
}
