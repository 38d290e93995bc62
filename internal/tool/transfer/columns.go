package transfer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/shardgen/shardgen/internal/format/kind"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/internal/tool/fieldtext"
	"github.com/shardgen/shardgen/internal/tool/tabular"
	"github.com/shardgen/shardgen/runtime/layout"
)

// Match is how a table's columns were paired with an entry's parts.
type Match struct {
	Key     string   `json:"key_column,omitempty"`   // several are joined by commas
	Value   string   `json:"value_column,omitempty"` // of a bare value
	Ignored []string `json:"ignored_columns,omitempty"`
	Missing []string `json:"missing_fields,omitempty"`

	keys   []keyColumn // one for the whole key, one for each of its parts, or none if entries have no key
	fields []int       // each field's column, or -1
}

// bytesValue stands for the one field that a value of plain bytes has in a file.
var bytesValue = []layout.Field{{Name: "value", Type: layout.Bytes}}

// fieldsOf returns the fields that an entry has in a file.
func fieldsOf(entryType dynamic.EntryType) []layout.Field {
	switch {
	case kind.Of(entryType.Kind).Value == kind.Bytes:
		return bytesValue
	case entryType.Record == nil:
		return nil
	}
	return entryType.Record.Fields
}

// IsBare reports whether an entry has one value that is not a record, whose column may have any name.
func IsBare(entryType dynamic.EntryType) bool {
	return kind.Of(entryType.Kind).Value == kind.Bytes || entryType.Record != nil && entryType.Record.Name == ""
}

// likelyColumns returns the names by which to recognize the header.
func likelyColumns(entryType dynamic.EntryType, o Options) []string {
	names := likelyKeyNames(entryType, o)
	if o.Value != "" {
		return append(names, o.Value)
	}
	for _, f := range fieldsOf(entryType) {
		names = append(names, f.Name)
	}
	return names
}

// findFirst returns the column of the first name that has one, or -1.
func findFirst(t *tabular.Table, names []string) (int, error) {
	for _, name := range names {
		if i, err := t.Find(name); i >= 0 {
			return i, err
		}
	}
	return -1, nil
}

// matchColumns pairs a table's columns with the key and the fields.
func matchColumns(t *tabular.Table, entryType dynamic.EntryType, o Options) (m Match, err error) {
	fields := fieldsOf(entryType)
	m.fields = make([]int, len(fields))
	for i := range fields {
		m.fields[i], err = findFirst(t, fieldtext.NamesOf(&fields[i]))
		if err != nil {
			return m, err
		}
	}
	if err := m.findKey(t, entryType, o); err != nil {
		return m, err
	}
	if IsBare(entryType) {
		if err := m.findValue(t, o.Value); err != nil {
			return m, err
		}
	}
	for i, column := range t.Columns {
		if !m.isKey(i) && !slices.Contains(m.fields, i) {
			m.Ignored = append(m.Ignored, column)
		}
	}
	isFlag := kind.Of(entryType.Kind).Value == kind.Flag // needs no column: a file of ids alone sets their flags
	var needed []string
	for i, f := range fields {
		if m.fields[i] >= 0 || isFlag {
			continue
		}
		m.Missing = append(m.Missing, f.Name)
		mayLack := o.AllowMissing || t.JSON && fieldtext.MayBeLeftOut(&f)
		if !mayLack {
			needed = append(needed, f.Name)
		}
	}
	return m, m.mismatch(t, needed, o)
}

// findValue takes a bare value from the column with the given name. With no name, it takes the column
// named after the value's field, or else the only column other than the key's.
func (m *Match) findValue(t *tabular.Table, name string) (err error) {
	var others []int
	for i := range t.Columns {
		if !m.isKey(i) {
			others = append(others, i)
		}
	}
	column := &m.fields[0]
	switch {
	case name != "":
		*column, err = t.Find(name)
		if *column < 0 {
			return t.Errorf("no column is called %s, as --value has it; there are %s", name, quoted(t.Columns))
		}
	case *column >= 0 && !m.isKey(*column):
	case len(others) > 1:
		return t.Errorf("several columns could hold the value: name one with --value; there are %s", quoted(t.Columns))
	case len(others) == 1:
		*column = others[0]
	default:
		*column = -1
		return nil
	}
	m.Value = t.Columns[*column]
	return err
}

// mismatch returns the error for columns that no field has, and for needed fields that have no column.
func (m *Match) mismatch(t *tabular.Table, needed []string, o Options) error {
	var problems []string
	if m.Ignored != nil && !o.IgnoreUnknown {
		problems = append(problems, t.Errorf("no field is called %s: rename the column, or pass --ignore-unknown to leave it out", quoted(m.Ignored)).Error())
	}
	if needed != nil {
		problems = append(problems, t.Errorf("no column is called %s: add it, or pass --allow-missing to store zero", quoted(needed)).Error())
	}
	if problems == nil {
		return nil
	}
	return tabular.FileError(strings.Join(problems, "\n"))
}

// quoted lists the first few names.
func quoted(names []string) string {
	const most = 20
	var list string
	for _, name := range names[:min(len(names), most)] {
		list += fmt.Sprintf(", %.60q", name)
	}
	if len(names) > most {
		list += fmt.Sprintf(" and %d more", len(names)-most)
	}
	return cmp.Or(strings.TrimPrefix(list, ", "), "none")
}
