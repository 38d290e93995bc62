package tabular

import (
	"bufio"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"
)

func newCSVReader(r io.Reader, separator rune) *csv.Reader {
	records := csv.NewReader(r)
	records.Comma = separator
	records.FieldsPerRecord = -1
	records.TrimLeadingSpace = separator != '\t' // trimming tabs would drop empty cells
	return records
}

func (t *Table) openCSV(text *bufio.Reader, source *rowLimiter, start string, likely []string) error {
	h, err := findHeader(start, likely)
	if err != nil {
		return FileError(t.Name + ": " + err.Error())
	}
	t.Line = h.number
	t.Above = h.above
	t.Spelling.plain = h.separator == ',' || h.separator == '|'
	for _, name := range h.cells {
		if !utf8.ValidString(name) {
			return t.Errorf("%v", notUTF8(name))
		}
		if name != "" {
			t.Columns = append(t.Columns, name)
		}
	}
	b := &csvBody{name: t.Name, header: h, source: source, records: newCSVReader(text, h.separator), line: h.number}
	t.next = b.next
	_, err = text.Discard(h.end)
	return err
}

// A csvBody reads the rows that follow the header.
type csvBody struct {
	name    string
	header  candidate
	source  *rowLimiter
	records *csv.Reader
	line    int // of the last row
}

func (b *csvBody) next() (Row, error) {
	for {
		b.source.startRow()
		cells, err := b.records.Read()
		if err != nil {
			return Row{}, b.readError(err)
		}
		line, _ := b.records.FieldPos(0)
		b.line = b.header.number + line
		if used := trim(cells); used > 0 {
			return b.row(cells, used)
		}
	}
}

// readError returns a [RowError] for bad quoting in a row of acceptable length. Any other error ends
// the file.
func (b *csvBody) readError(err error) error {
	syntax, isSyntax := errors.AsType[*csv.ParseError](err)
	switch {
	case !isSyntax:
		return b.source.locate(b.name, b.line, err)
	case b.source.exceeded():
		return b.source.locate(b.name, b.line, errLongRow)
	}
	return &RowError{File: b.name, Line: b.header.number + syntax.StartLine,
		Err: fmt.Errorf("%w: put the whole cell in double quotes, and double each quote inside it", syntax.Err)}
}

// row refuses a row whose width differs from the header's, because its cells may have shifted.
func (b *csvBody) row(cells []string, used int) (Row, error) {
	h := &b.header
	fail := func(column string, err error) (Row, error) { return Row{}, &RowError{b.name, b.line, column, err} }
	if len(cells) < h.used {
		return fail("", fmt.Errorf("the header has %d cells but this row has %d: add the missing ones, or remove the row", h.used, len(cells)))
	}
	if used > len(h.cells) {
		return fail("", fmt.Errorf("the header has %d cells but this row has %d: put a cell that holds %q in double quotes", len(h.cells), used, h.separator))
	}
	row := Row{Line: b.line, Cells: cells[:0]}
	for i, cell := range cells[:max(used, h.used)] {
		switch {
		case !utf8.ValidString(cell):
			return fail(h.cells[i], notUTF8(cell))
		case h.cells[i] != "":
			row.Cells = append(row.Cells, cell)
		case cell != "":
			row.Extra = append(row.Extra, Member{Name: "#" + strconv.Itoa(i+1), Text: cell})
		}
	}
	return row, nil
}

func notUTF8(text string) error {
	return fmt.Errorf("%.60q is not UTF-8: save the file as CSV UTF-8", text)
}

// trim strips the spaces around each cell, and returns the number of cells up to
// the last that is not empty.
func trim(cells []string) (used int) {
	for i, cell := range cells {
		cells[i] = strings.TrimSpace(cell)
		if cells[i] != "" {
			used = i + 1
		}
	}
	return used
}
