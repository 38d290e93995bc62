package tabular

import (
	"slices"
	"strings"
)

// givenHeader returns the header of a file whose columns the user has named. Its separator is the one that gives the
// most lines the same width, and if possible the width of the names. A first line of those same names, or of some of them
// and empty cells, is no row.
func givenHeader(start string, f Format) candidate {
	names := f.Columns.Split()
	h := candidate{cells: names, used: usedCells(names)}
	possible, declaration := separatorsOf(start)
	best := -1
	for _, separator := range possible {
		lines := splitLines(start, len(declaration), separator, Options{Format: f})
		width, support := commonWidth(lines)
		if width == len(names) && support > 0 {
			support += headerLines
		}
		if support < best || best == 0 && support == 0 {
			continue
		}
		best = support
		h.separator = separator
		h.end = len(declaration)
		h.lastLine = strings.Count(declaration, "\n")
		if lines != nil && slices.EqualFunc(lines[0].cells, names, func(cell, name string) bool { return cell == "" || Fold(cell) == Fold(name) }) {
			h.end = lines[0].end
			h.lastLine = lines[0].lastLine
		}
	}
	return h
}
