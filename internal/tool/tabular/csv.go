package tabular

import (
	"bufio"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"
)

func (t *Table) openCSV(text *bufio.Reader, source *rowLimiter, start string, o Options) error {
	h, err := findHeader(start, o)
	if err != nil {
		return FileError(t.Name + ": " + err.Error())
	}
	t.Line = max(h.number, 1)
	t.Above = h.above
	t.Separator = h.separator
	t.Spelling.plain = h.separator == ',' || h.separator == '|'
	for _, name := range h.cells {
		if !utf8.ValidString(name) {
			return t.Errorf("%v", notUTF8(name))
		}
		if name != "" {
			t.Columns = append(t.Columns, name)
		}
	}
	b := &csvBody{table: t, header: h, format: o.Format, source: source}
	b.records = splitter{text: text, separator: string(h.separator), quotes: o.Quotes, lines: h.lastLine}
	t.next = b.next
	_, err = text.Discard(h.end)
	return err
}

// A csvBody reads the rows that follow the header.
type csvBody struct {
	table   *Table
	header  candidate
	format  Format
	source  *rowLimiter
	records splitter
}

func (b *csvBody) next() (Row, error) {
	for {
		b.source.startRow()
		r, err := b.records.next()
		if _, ofRecord := errors.AsType[syntaxError](err); ofRecord {
			return Row{}, b.table.RowError(r.line, "", err)
		}
		if err != nil {
			return Row{}, b.source.locate(b.table, r.line, err)
		}
		if used := usedCells(r.cells); used > 0 {
			b.table.doubts.add(r, b.header.cells, b.records.separator)
			return b.row(r, used)
		}
	}
}

// usedCells returns the number of cells up to the last that is not blank.
func usedCells(cells []string) int {
	for i, cell := range slices.Backward(cells) {
		if strings.TrimSpace(cell) != "" {
			return i + 1
		}
	}
	return 0
}

func (b *csvBody) row(r record, used int) (Row, error) {
	if err := b.checkWidth(len(r.cells), used); err != nil {
		return Row{}, b.table.RowError(r.line, "", err)
	}
	names := b.header.cells
	row := Row{Line: r.line, Cells: r.cells[:0]}
	for i, cell := range r.cells[:max(used, b.header.used)] {
		switch {
		case !utf8.ValidString(cell):
			return Row{}, b.table.RowError(r.line, names[i], notUTF8(cell))
		case names[i] != "":
			row.Cells = append(row.Cells, cell)
		case strings.TrimSpace(cell) != "":
			row.Extra = append(row.Extra, Member{Name: "#" + strconv.Itoa(i+1), Text: cell})
		}
	}
	if !b.format.NoTrim {
		b.table.Trimmed += row.trim()
	}
	return row, nil
}

// checkWidth refuses a row whose width differs from the header's, because its cells may have shifted.
func (b *csvBody) checkWidth(cells, used int) error {
	h := &b.header
	heading := "the header has"
	if b.format.Columns != "" {
		heading = "--columns names"
	}
	switch {
	case cells < h.used:
		return fmt.Errorf("%s %d cells but this row has %d: add the missing ones, or remove the row", heading, h.used, cells)
	case used > len(h.cells) && b.format.Quotes == NoQuotes:
		return fmt.Errorf("%s %d cells but this row has %d: with --quotes none, no cell can hold %q", heading, len(h.cells), used, h.separator)
	case used > len(h.cells):
		return fmt.Errorf("%s %d cells but this row has %d: put a cell that holds %q in double quotes", heading, len(h.cells), used, h.separator)
	}
	return nil
}

// trim strips the spaces around each cell, and returns how many cells had some.
func (row *Row) trim() (trimmed int64) {
	for i, cell := range row.Cells {
		bare := strings.TrimSpace(cell)
		if len(bare) == len(cell) {
			continue
		}
		if row.Untrimmed == nil {
			row.Untrimmed = slices.Clone(row.Cells)
		}
		row.Cells[i] = bare
		trimmed++
	}
	return trimmed
}

// Padding returns a number that tells apart the rows whose cells in some columns had different spaces around them.
func (row Row) Padding(columns []int) (hash uint32) {
	for _, i := range columns {
		hash *= 31
		if row.Untrimmed != nil && row.Untrimmed[i] != row.Cells[i] {
			hash += uint32(xxhash.Sum64String(row.Untrimmed[i]))
		}
	}
	return hash
}

func notUTF8(text string) error {
	return fmt.Errorf("%.60q is not UTF-8: save the file as CSV UTF-8", text)
}
