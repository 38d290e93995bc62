package transfer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/internal/tool/tabular"
	"github.com/shardgen/shardgen/runtime/layout"
)

// Match is how a table's columns were paired with an entry's parts.
type Match struct {
	Key     string   `json:"key_column,omitempty"`
	Value   string   `json:"value_column,omitempty"` // of a bare value
	Ignored []string `json:"ignored_columns,omitempty"`
	Missing []string `json:"missing_fields,omitempty"`

	key    int   // the key's column, or -1 for a list
	fields []int // each field's column, or -1
}

// blobValue stands for the one field that a blob has in a file.
var blobValue = []layout.Field{{Name: "value", Type: layout.Bytes}}

func fieldsOf(form dynamic.EntryType) []layout.Field {
	switch {
	case form.Kind == layout.Blob:
		return blobValue
	case form.Record == nil:
		return nil
	}
	return form.Record.Fields
}

// IsBare reports whether an entry has one value that is not a record, whose column may have any name.
func IsBare(form dynamic.EntryType) bool {
	return form.Kind == layout.Blob || form.Record != nil && form.Record.Name == ""
}

// keyNames returns the names that the key's column may have, the best first.
func keyNames(form dynamic.EntryType, o Options) []string {
	switch {
	case form.Kind == layout.List:
		return nil
	case o.Key != "":
		return []string{o.Key}
	}
	return []string{"key", "id"}
}

// likelyColumns returns the names by which to know the header.
func likelyColumns(form dynamic.EntryType, o Options) []string {
	names := keyNames(form, o)
	if o.Value != "" {
		return append(names, o.Value)
	}
	for _, f := range fieldsOf(form) {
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

func match(t *tabular.Table, form dynamic.EntryType, o Options) (m Match, err error) {
	fields := fieldsOf(form)
	m.fields = make([]int, len(fields))
	for i := range fields {
		if m.fields[i], err = findFirst(t, namesOf(&fields[i])); err != nil {
			return m, err
		}
	}
	if err := m.findKey(t, keyNames(form, o), fields); err != nil {
		return m, err
	}
	if IsBare(form) {
		if err := m.findValue(t, o.Value); err != nil {
			return m, err
		}
	}
	for i, column := range t.Columns {
		if i != m.key && !slices.Contains(m.fields, i) {
			m.Ignored = append(m.Ignored, column)
		}
	}
	var needed []string
	for i, f := range fields {
		if m.fields[i] >= 0 || form.Kind == layout.Bitmap {
			continue
		}
		// An object may well leave out what is optional.
		if m.Missing = append(m.Missing, f.Name); !o.AllowMissing && (!t.JSON || !f.Optional) {
			needed = append(needed, f.Name)
		}
	}
	return m, m.refuse(t, needed, o)
}

// findKey lets one column be both the key and a field, unless that field is called key and there is an id.
func (m *Match) findKey(t *tabular.Table, names []string, fields []layout.Field) (err error) {
	if m.key, err = findFirst(t, names); err != nil || names == nil {
		return err
	}
	if m.key < 0 {
		return t.Errorf("no column is called %s: name the key's column with --key; there are %s", strings.Join(names, " or "), quoted(t.Columns))
	}
	if i := slices.Index(m.fields, m.key); i >= 0 && fields[i].Name == "key" {
		if other, err := findFirst(t, names[1:]); err != nil {
			return err
		} else if other >= 0 {
			m.key = other
		}
	}
	m.Key = t.Columns[m.key]
	return nil
}

// findValue takes a bare value from the column of that name, else of its own, else the only other one.
func (m *Match) findValue(t *tabular.Table, name string) (err error) {
	var others []int
	for i := range t.Columns {
		if i != m.key {
			others = append(others, i)
		}
	}
	switch column := &m.fields[0]; {
	case name != "":
		if *column, err = t.Find(name); *column < 0 {
			return t.Errorf("no column is called %s, as --value has it; there are %s", name, quoted(t.Columns))
		}
	case *column >= 0 && *column != m.key:
	case len(others) > 1:
		return t.Errorf("several columns could hold the value: name one with --value; there are %s", quoted(t.Columns))
	case len(others) == 1:
		*column = others[0]
	default:
		*column = -1
		return nil
	}
	m.Value = t.Columns[m.fields[0]]
	return err
}

func (m *Match) refuse(t *tabular.Table, needed []string, o Options) error {
	var faults []string
	if m.Ignored != nil && !o.IgnoreUnknown {
		faults = append(faults, t.Errorf("no field is called %s: rename the column, or pass --ignore-unknown to leave it out", quoted(m.Ignored)).Error())
	}
	if needed != nil {
		faults = append(faults, t.Errorf("no column is called %s: add it, or pass --allow-missing to store zero", quoted(needed)).Error())
	}
	if faults == nil {
		return nil
	}
	return tabular.FileError(strings.Join(faults, "\n"))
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
