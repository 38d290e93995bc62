package convert

import (
	"fmt"
	"math"

	"github.com/shardgen/shardgen/runtime/layout"
)

// Automatic reports whether every record of one form has an obvious counterpart in the other: each
// field, matched by ID, is added, dropped, kept or widened. Otherwise it names a field that is not.
// Whether equal IDs and enums mean the same in both is for the caller to know.
func Automatic(from, to *layout.Record) error {
	for i := range to.Fields {
		if old := from.Field(to.Fields[i].ID); old != nil && !widens(old, &to.Fields[i]) {
			return fmt.Errorf("%s has changed by more than widening", to.Fields[i].Name)
		}
	}
	return nil
}

func widens(from, to *layout.Field) bool {
	switch {
	case from.Count != to.Count || from.Optional != to.Optional || from.Parent != to.Parent:
		return false
	case from.Type == layout.Uint && to.Type == layout.Int:
		return to.Bits > from.Bits
	case from.Type != to.Type:
		return false
	case from.Type == layout.Decimal:
		scale := math.Pow10(to.Places - from.Places)
		return scale >= 1 && float64(to.Min) <= float64(from.Min)*scale && float64(to.Max) >= float64(from.Max)*scale
	case from.Type == layout.Time:
		scale := float64(from.Tick()) / float64(to.Tick())
		return scale >= 1 && float64(to.Min) <= float64(from.Min)*scale && float64(to.Max) >= float64(from.Max)*scale
	case to.Variable():
		return to.Max >= max(from.Max, int64(from.Bits/8))
	case from.Type == layout.Bytes:
		return to.Bits == from.Bits
	}
	return !from.Variable() && to.Bits >= from.Bits
}

// carry converts a value between two forms of a field, of which either widens the other. Where it
// narrows, it may round.
func carry(v layout.Value, from, to *layout.Field) layout.Value {
	if v.Items != nil {
		items := make([]layout.Value, len(v.Items))
		for i, item := range v.Items {
			items[i] = carry(item, from, to)
		}
		return layout.Value{Present: v.Present, Items: items}
	}
	switch {
	case from.Type == layout.Uint && to.Type == layout.Int:
		v.Int, v.Uint = int64(v.Uint), 0
	case from.Type == layout.Int && to.Type == layout.Uint:
		v.Int, v.Uint = 0, uint64(v.Int)
	case from.Type == layout.Float && from.Bits < to.Bits:
		v.Uint = math.Float64bits(float64(math.Float32frombits(uint32(v.Uint))))
	case from.Type == layout.Float && from.Bits > to.Bits:
		v.Uint = uint64(math.Float32bits(float32(math.Float64frombits(v.Uint))))
	case from.Type == layout.Decimal && from.Places < to.Places:
		v.Int *= int64(math.Pow10(to.Places - from.Places))
	case from.Type == layout.Decimal:
		v.Int /= int64(math.Pow10(from.Places - to.Places))
	}
	return v
}

// form is a record's descriptor and its codec.
type form struct {
	*layout.Layout
	codec *layout.Codec
}

// translate converts a record field by field. Those that it lacks are zero.
func translate(record []byte, from, to form) ([]byte, error) {
	values, err := from.codec.Decode(record)
	if err != nil {
		return nil, err
	}
	carried := make([]layout.Value, len(to.Value.Fields))
	for i := range to.Value.Fields {
		for j := range from.Value.Fields {
			if f, t := &from.Value.Fields[j], &to.Value.Fields[i]; f.ID == t.ID {
				carried[i] = carry(values[j], f, t)
			}
		}
	}
	return to.codec.Append(make([]byte, 0, len(record)+8), carried)
}
