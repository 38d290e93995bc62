package tabular

import (
	"slices"
	"strings"
	"unicode"
)

// Fold returns a name without its letter case, spaces, underscores and hyphens.
func Fold(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || unicode.IsSpace(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}

// Find returns the index of the column whose name has the same [Fold], or -1. Two such columns are an error.
func (t *Table) Find(name string) (int, error) {
	i := indexFold(t.Columns, name)
	if i >= 0 && indexFold(t.Columns[i+1:], name) >= 0 {
		return i, t.Errorf("the header names the column %q twice: rename or remove one", name)
	}
	return i, nil
}

func indexFold(cells []string, name string) int {
	name = Fold(name)
	return slices.IndexFunc(cells, func(cell string) bool { return Fold(cell) == name })
}
