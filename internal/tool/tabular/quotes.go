package tabular

import (
	"slices"
	"strings"
)

// linesCompared is how many lines within a quoted cell must look like rows, if it has so many.
const linesCompared = 100

// A quoteWatch looks for signs that a file's quotes are text, although they read well as CSV's. Each member is the
// first line with that sign, or 0.
type quoteWatch struct {
	swallowed int // a quoted cell holds lines that look like rows
	quoted    int // a cell is in quotes
	hasQuote  int // a cell holds a quote and is not in quotes, as no program that quotes cells would write it
}

func (w *quoteWatch) add(r record, separator string) {
	if w.quoted == 0 && r.quoted {
		w.quoted = r.line
	}
	if w.hasQuote == 0 && r.hasQuote {
		w.hasQuote = r.line
	}
	isProse := func(line string) bool { return !looksLikeRow(line, r, separator) }
	if w.swallowed == 0 && r.further != nil && !slices.ContainsFunc(r.further, isProse) {
		w.swallowed = r.line
	}
}

// looksLikeRow reports whether a line has the shape of a record. In prose, a space follows a comma.
func looksLikeRow(line string, r record, separator string) bool {
	first, rest, _ := strings.Cut(line, separator)
	if digits(r.cells[0]) != digits(first) || strings.Count(line, separator) != len(r.cells)-1 {
		return false
	}
	return digits(first) || !strings.HasPrefix(rest, " ")
}

func (w *quoteWatch) warnings(t *Table) []string {
	switch {
	case w.swallowed != 0:
		return []string{t.Warningf(w.swallowed, "a quoted cell starts here and holds lines that look like rows; if they are rows, pass --quotes none")}
	case w.quoted != 0 && w.hasQuote != 0:
		return []string{t.Warningf(w.quoted, "the quotes around a cell were removed, but on line %d a quote is text; if every quote is text, pass --quotes none", w.hasQuote)}
	}
	return nil
}
