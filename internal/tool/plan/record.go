package plan

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/shardgen/shardgen/internal/tool/fieldtext"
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

// Field is one field of a [Record]. A variable-length field has no bits, except for one if it is optional.
type Field struct {
	Name   string `json:"name"`
	Offset int    `json:"offset"`
	Bits   int    `json:"bits"`
	Holds  string `json:"holds"` // in words
}

// RecordOf describes a valid record. A bare value takes the name that is given.
func RecordOf(r *layout.Record, bareName string) Record {
	record := Record{Name: cmp.Or(r.Name, bareName), Bytes: r.Size(), MaxBytes: r.MaxSize(), Spare: 8*r.Size() - r.Width(), Warnings: []string{}}
	for i := range r.Fields {
		f := &r.Fields[i]
		record.Fields = append(record.Fields, Field{Name: f.Name, Offset: f.Offset, Bits: f.Width(), Holds: fieldtext.Describe(f)})
		if warning := nearlyFull(r, f); warning != "" && !slices.Contains(record.Warnings, warning) {
			record.Warnings = append(record.Warnings, warning)
		}
	}
	if r.Extensible && r.HasVariable() {
		record.Fields = append(record.Fields, Field{Name: "+", Offset: r.Width() - 1, Bits: 1, Holds: "whether any added field is stored"})
	}
	return record
}

// nearlyFull warns of an enum that has a tenth of its codes left, or less.
func nearlyFull(r *layout.Record, f *layout.Field) string {
	if f.Item() != nil {
		return nearlyFull(f.Inner, f.Item())
	}
	if f.Type != layout.Enum {
		return ""
	}
	table := fieldtext.FullestTable(f.Enum)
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
