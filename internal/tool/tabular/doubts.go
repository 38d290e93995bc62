package tabular

import (
	"regexp"
	"slices"
	"strings"
)

// linesCompared is how many lines within a quoted cell must look like rows, if it has so many.
const linesCompared = 100

// doubts are the signs that CSV which reads well is not meant as it was read. Each is the first line with that sign, or 0.
type doubts struct {
	swallowed int // a quoted cell holds lines that look like rows
	quoted    int // a cell is in quotes
	bareQuote int // some cell is written as no program that quotes cells would write it
	noData    int // a row repeats the header, or is a comment
	totals    int // the last row so far is called Total

	// Of a tab-separated file, by column: some cell has quotes that it does not need, and some text has none.
	needless, unquoted []bool
}

var totalsLabel = regexp.MustCompile(`(?i)^(grand )?(totals?|sum):?$`)

func firstOf(line *int, r record, hasSign bool) {
	if *line == 0 && hasSign {
		*line = r.line
	}
}

// add takes a record that is not blank.
func (d *doubts) add(r record, header []string, separator string) {
	isProse := func(line string) bool { return !looksLikeRow(line, r, separator) }
	firstOf(&d.swallowed, r, r.further != nil && !slices.ContainsFunc(r.further, isProse))
	firstOf(&d.quoted, r, r.quoted != nil)
	firstOf(&d.bareQuote, r, r.hasQuote || separator == "\t" && d.quotesOnlySome(r))
	firstOf(&d.noData, r, isComment(r.cells[0]) || slices.Equal(r.cells, header))
	d.totals = 0
	if first := r.cells[0]; len(first) <= len("grand totals:") && totalsLabel.MatchString(first) {
		d.totals = r.line
	}
}

func isComment(firstCell string) bool { return strings.HasPrefix(firstCell, "# ") }

// quotesOnlySome reports whether a column has both needless quotes and text without any. A program quotes either all
// text or only the text that needs it.
func (d *doubts) quotesOnlySome(r record) (found bool) {
	if missing := len(r.cells) - len(d.needless); missing > 0 {
		d.needless = append(d.needless, make([]bool, missing)...)
		d.unquoted = append(d.unquoted, make([]bool, missing)...)
	}
	for i, cell := range r.cells {
		if _, isQuoted := slices.BinarySearch(r.quoted, i); !isQuoted {
			d.unquoted[i] = d.unquoted[i] || !Blank(cell)
		} else if cell != "" && !strings.ContainsAny(cell, "\t\n\r\",;") && cell == strings.TrimSpace(cell) {
			d.needless[i] = true
		}
		found = found || d.needless[i] && d.unquoted[i]
	}
	return found
}

// looksLikeRow reports whether a line has the shape of a record. In prose, a space follows a comma.
func looksLikeRow(line string, r record, separator string) bool {
	first, rest, _ := strings.Cut(line, separator)
	if digits(r.cells[0]) != digits(first) || strings.Count(line, separator) != len(r.cells)-1 {
		return false
	}
	return digits(first) || !strings.HasPrefix(rest, " ")
}

// Warnings says how the rows so far may have been misread.
func (t *Table) Warnings() (warnings []string) {
	d := &t.doubts
	warn := func(line int, format string, args ...any) {
		if line != 0 {
			warnings = append(warnings, t.Warningf(line, format, args...))
		}
	}
	warn(d.swallowed, "a quoted cell starts here and holds lines that look like rows; if they are rows, pass --quotes none")
	if d.swallowed == 0 && d.bareQuote != 0 {
		warn(d.quoted, "the quotes around a cell were removed, but line %d is written as if the file quoted no cell; if every quote is text, pass --quotes none", d.bareQuote)
	}
	warn(d.noData, "this line was read as a row, although it repeats the header or looks like a comment; if it is no data, remove it")
	warn(d.totals, "this line was read as a row, although it looks like a line of totals; if it is no data, remove it")
	return warnings
}
