package plan

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"

	"github.com/shardgen/shardgen/runtime/layout"
)

// Record is where a record's bits go.
type Record struct {
	Name     string   `json:"name"`
	Bytes    int      `json:"bytes"`     // of the fixed-width part
	MaxBytes int64    `json:"max_bytes"` // with every variable field full
	Spare    int      `json:"spare_bits"`
	Fields   []Field  `json:"fields"` // in stored order
	Warnings []string `json:"warnings"`
}

// Field is one field of a [Record]. A variable-length field has no bits.
type Field struct {
	Name   string `json:"name"`
	Offset int    `json:"offset"`
	Bits   int    `json:"bits"`
	Holds  string `json:"holds"` // in words
}

// RecordOf describes a valid record. A bare value takes the name that is given.
func RecordOf(r *layout.Record, bareName string) Record {
	record := Record{Name: cmp.Or(r.Name, bareName), Bytes: r.Size(), MaxBytes: maxBytes(r), Spare: 8 * r.Size(), Warnings: []string{}}
	for i := range r.Fields {
		f := &r.Fields[i]
		record.Fields = append(record.Fields, Field{Name: f.Name, Offset: f.Offset, Bits: f.Width(), Holds: holds(f)})
		record.Spare -= f.Width()
		if warning := nearlyFull(r, f); warning != "" && !slices.Contains(record.Warnings, warning) {
			record.Warnings = append(record.Warnings, warning)
		}
	}
	return record
}

// maxBytes is the greatest length that a record can have.
func maxBytes(r *layout.Record) int64 {
	n := int64(r.Size())
	lengthBytes := 0 // of the variable-length field before this one, because the last stores no length
	for i := range r.Fields {
		switch f := &r.Fields[i]; f.Shape() {
		case layout.VariableLength:
			n += int64(lengthBytes) + f.Max
			lengthBytes = len(binary.AppendUvarint(nil, uint64(f.Max)))
		case layout.Single, layout.FixedArray:
		}
	}
	return n
}

// holds says in words which values a field holds.
func holds(f *layout.Field) string {
	var words string
	switch f.Shape() {
	case layout.Single:
		words = elementHolds(f)
	case layout.FixedArray:
		words = english.Sprintf("%d × %s", f.Count, elementHolds(f))
	case layout.VariableLength:
		words = english.Sprintf("%s of up to %d bytes", f.Type, f.Max)
	}
	if f.Optional {
		return "optional " + words
	}
	return words
}

// elementHolds describes one element of a fixed width. A type needs a case here unless its own
// [layout.Field.Range] describes it well. The tests give the words for every type.
func elementHolds(f *layout.Field) string {
	switch {
	case f.Enum != nil:
		return english.Sprintf("%s, %d of %d codes", f.Enum.Name, len(fullest(f.Enum).Labels), f.LastCode())
	case f.Type == layout.String, f.Type == layout.Bytes:
		return english.Sprintf("%s of %d bytes", f.Type, f.Bits/8)
	case f.Type == layout.Bool, f.Type == layout.UUID:
		return string(f.Type)
	case f.Type == layout.Float:
		return "float" + strconv.Itoa(f.Bits)
	case f.Type == layout.Time:
		first := layout.TimeOf(1, f.Tick(), f.Min)
		last := layout.TimeOf(1, f.Tick(), f.Max)
		return fmt.Sprintf("time in %s, %d to %d", f.Unit, first.Year(), last.Year())
	}
	return f.Range()
}

// fullest returns the table that has given out the most codes, retired ones included.
func fullest(labels *layout.Labels) (most layout.Table) {
	for _, table := range labels.Tables {
		if len(table.Labels) > len(most.Labels) {
			most = table
		}
	}
	return most
}

// nearlyFull warns of an enum that has a tenth of its codes left, or less.
func nearlyFull(r *layout.Record, f *layout.Field) string {
	if f.Type != layout.Enum {
		return ""
	}
	table := fullest(f.Enum)
	used := uint64(len(table.Labels))
	if 10*used < 9*f.LastCode() {
		return ""
	}
	state := "nearly full"
	if used == f.LastCode() {
		state = "full"
	}
	under := ""
	if parent := r.Field(f.Parent); parent != nil {
		under = " under " + strconv.Quote(layout.NewDictionary(parent.Enum, parent.Bits, nil).Text(uint64(table.Parent)))
	}
	return english.Sprintf("The enum %s is %s: %d of its %d codes are taken%s. Raise its bits before there is data: "+
		"later that takes a new version.", f.Enum.Name, state, used, f.LastCode(), under)
}
