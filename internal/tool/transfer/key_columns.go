package transfer

import (
	"slices"
	"strings"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/kind"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/internal/tool/tabular"
)

// wholeKeyNames are the names that a column with the whole key may have, the best first.
var wholeKeyNames = []string{"key", "id"}

// A keyColumn is a column that holds a whole key, or one part of a composite key.
type keyColumn struct {
	index   int
	keyType keytype.Type
}

// givenKeyNames returns the columns that the options name. Only for a composite key is that a list.
func givenKeyNames(entryType dynamic.EntryType, o Options) []string {
	if names := tabular.Names(o.Key).Split(); names != nil && entryType.Key.IsComposite() {
		return names
	}
	return []string{o.Key}
}

// partNames returns the names that a part's column may have, the best first.
func partNames(part keytype.Part) []string {
	return append([]string{dynamic.PartPrefix + part.Name, part.Name}, part.Was...)
}

// likelyKeyNames returns the names that the key's columns most likely have.
func likelyKeyNames(entryType dynamic.EntryType, o Options) (names []string) {
	switch {
	case kind.Of(entryType.Kind).Key == kind.NoKey:
		return nil
	case o.Key != "":
		return givenKeyNames(entryType, o)
	case !entryType.Key.IsComposite():
		return slices.Clone(wholeKeyNames)
	}
	for _, column := range entryType.KeyColumns() {
		names = append(names, column.Name)
	}
	return names
}

// findKey finds the key's columns, once the fields have theirs. A column may serve both the key and a field.
func (m *Match) findKey(t *tabular.Table, entryType dynamic.EntryType, o Options) (err error) {
	switch {
	case kind.Of(entryType.Kind).Key == kind.NoKey:
		return nil
	case o.Key != "":
		err = m.findGivenKey(t, entryType.Key, givenKeyNames(entryType, o))
		if whole, _ := t.Find(o.Key); err != nil && whole >= 0 { // A column's own name may hold a comma.
			m.keys = nil
			err = m.findGivenKey(t, entryType.Key, []string{o.Key})
		}
	case entryType.Key.IsComposite():
		err = m.findParts(t, entryType)
	default:
		err = m.findWholeKey(t, entryType)
	}
	var names []string
	for _, column := range m.keys {
		names = append(names, t.Columns[column.index])
	}
	m.Key = strings.Join(names, ",")
	return err
}

// findGivenKey takes one name for the whole key, or one for each part.
func (m *Match) findGivenKey(t *tabular.Table, keyType keytype.Type, names []string) error {
	parts := keyType.Parts()
	if len(names) == 1 {
		parts = []keytype.Part{{Type: keyType}}
	}
	if len(names) != len(parts) {
		return t.Errorf("--key names %d columns, and the key has %d parts: name a column for each of %s, in that order",
			len(names), len(parts), strings.Join(keyType.PartNames(), ","))
	}
	for i, name := range names {
		index, err := t.Find(name)
		switch {
		case err != nil:
			return err
		case index < 0:
			return noKeyColumn(t, name)
		}
		m.keys = append(m.keys, keyColumn{index, parts[i].Type})
	}
	return nil
}

// findWholeKey passes over a column that is called key and has a field of that name, if there is also a
// column called id.
func (m *Match) findWholeKey(t *tabular.Table, entryType dynamic.EntryType) error {
	index, err := findFirst(t, wholeKeyNames)
	switch {
	case err != nil:
		return err
	case index < 0:
		return noKeyColumn(t, strings.Join(wholeKeyNames, " or "))
	}
	if i := slices.Index(m.fields, index); i >= 0 && fieldsOf(entryType)[i].Name == "key" {
		other, err := findFirst(t, wholeKeyNames[1:])
		if err != nil {
			return err
		}
		if other >= 0 {
			index = other
		}
	}
	m.keys = []keyColumn{{index, entryType.Key}}
	return nil
}

// findParts finds a column for each part. A file that has none for any part may have one for the whole key.
func (m *Match) findParts(t *tabular.Table, entryType dynamic.EntryType) error {
	var missing []string
	for _, part := range entryType.Key.Parts() {
		index, err := findFirst(t, partNames(part))
		switch {
		case err != nil:
			return err
		case index < 0:
			missing = append(missing, part.Name)
		default:
			m.keys = append(m.keys, keyColumn{index, part.Type})
		}
	}
	if missing == nil {
		return nil
	}
	if whole, _ := findFirst(t, wholeKeyNames); whole >= 0 && m.keys == nil {
		return m.findWholeKey(t, entryType)
	}
	return t.Errorf("no column is called %s: name the key's columns with --key, in the order %s; there are %s%s",
		strings.Join(missing, " or "), strings.Join(entryType.Key.PartNames(), ","), quoted(t.Columns), headerAdvice(t))
}

// headerAdvice ends an error about columns that may be a file's first row.
func headerAdvice(t *tabular.Table) string {
	if t.JSON {
		return ""
	}
	return "\nIf the file has no header, name its columns with --columns."
}

func noKeyColumn(t *tabular.Table, name string) error {
	return t.Errorf("no column is called %s: name the key's column with --key; there are %s%s", name, quoted(t.Columns), headerAdvice(t))
}

func (m *Match) isKey(column int) bool {
	return slices.ContainsFunc(m.keys, func(key keyColumn) bool { return key.index == column })
}
