// Package sheet reads CSV files as people and spreadsheets save them.
//
// The caller names the columns that it wants, and those names settle what would
// otherwise be guesses: the header is the first line that holds them all, in any
// case and order, and the separator (comma, semicolon, tab or bar) is the one
// that splits the header so. Lines above the header, other columns, blank rows
// and spaces around a cell are passed over. Text is UTF-8, or UTF-16 after a
// byte order mark, and lines end in LF or CRLF.
//
// A file is streamed. Its header must lie within the first 64 KiB.
package sheet

import (
	"bufio"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A Row is one record of a file.
type Row struct {
	Line  int      // where it starts, counted from 1
	Cells []string // in the order in which the columns were asked for
}

// Rows yields the rows of r that are not blank. It ends at the first error, which
// starts with the file's name and, where there is one, the line.
func Rows(r io.Reader, name string, columns ...string) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		text := bufio.NewReaderSize(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), headerWindow)
		h, err := readHeader(text, name, columns)
		if err != nil {
			yield(Row{}, err)
			return
		}
		b := body{name: name, header: h, records: newCSVReader(text, h.separator)}
		for {
			row, err := b.next()
			if errors.Is(err, io.EOF) || !yield(row, err) || err != nil {
				return
			}
		}
	}
}

func newCSVReader(r io.Reader, separator rune) *csv.Reader {
	records := csv.NewReader(r)
	records.Comma = separator
	records.FieldsPerRecord = -1
	records.TrimLeadingSpace = separator != '\t' // it would swallow empty cells
	return records
}

// A body is what follows the header.
type body struct {
	name    string
	header  header
	records *csv.Reader
}

func (b body) next() (Row, error) {
	for {
		cells, err := b.records.Read()
		if err != nil {
			return Row{}, b.explain(err)
		}
		used := trim(cells)
		if used == 0 {
			continue
		}
		line, _ := b.records.FieldPos(0)
		row := Row{Line: b.header.line + line}
		if row.Cells, err = b.pick(cells, used); err != nil {
			return Row{}, fmt.Errorf("%s:%d: %w", b.name, row.Line, err)
		}
		return row, nil
	}
}

// pick refuses a row of another width than the header, whose cells may have shifted.
func (b body) pick(cells []string, used int) ([]string, error) {
	h := b.header
	if len(cells) < h.named {
		return nil, fmt.Errorf("the header has %d cells but this row has %d: add the missing ones, or remove the row", h.named, len(cells))
	}
	if used > h.width {
		return nil, fmt.Errorf("the header has %d cells but this row has %d: put a cell that holds %q in double quotes", h.width, used, h.separator)
	}
	picked := make([]string, len(h.positions))
	for i, position := range h.positions {
		picked[i] = cells[position]
		if !utf8.ValidString(picked[i]) {
			return nil, fmt.Errorf("%q is not UTF-8: save the file as CSV UTF-8", picked[i])
		}
	}
	return picked, nil
}

func (b body) explain(err error) error {
	if syntax, ok := errors.AsType[*csv.ParseError](err); ok {
		return fmt.Errorf("%s:%d: %w: put the whole cell in double quotes, and double each quote inside it",
			b.name, b.header.line+syntax.StartLine, syntax.Err)
	}
	return fmt.Errorf("%s: %w", b.name, err)
}

// trim strips the spaces around each cell, and returns the number of cells up to
// the last that is not empty.
func trim(cells []string) (used int) {
	for i, cell := range cells {
		if cells[i] = strings.TrimSpace(cell); cells[i] != "" {
			used = i + 1
		}
	}
	return used
}

func indexFold(cells []string, name string) int {
	return slices.IndexFunc(cells, func(cell string) bool { return strings.EqualFold(cell, name) })
}
