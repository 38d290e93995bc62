// Package tabular reads CSV and JSON files as people and spreadsheets save them.
//
// [Open] finds the header and the separator (comma, semicolon, tab or bar). Lines above the header,
// blank rows and spaces around a cell are skipped. JSON is a series of objects, or one array of them. Text
// is UTF-8, or UTF-16 after a byte order mark, and lines end in LF, CRLF or CR. A file is streamed; its
// header must lie within the first 64 KiB.
//
// Cells are text. A [Spelling] reads the numbers and times in them, [Bool] the truth values, and
// [Unguard] the text that [Guard] kept a spreadsheet from running.
package tabular

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"iter"
	"strings"
)

const (
	// MaxRow is the default of [Options.MaxRow].
	MaxRow = 8 << 20

	// Open reads ahead until it reaches either of these limits.
	aheadRows  = 1000
	aheadBytes = 1 << 20
)

// Options are what a caller knows of a file beforehand.
type Options struct {
	Format
	Likely []string // names that the header is likely to have, which distinguish the header from a title
	MaxRow int64    // in bytes; 0 asks for [MaxRow]
}

// A Table is an open file.
type Table struct {
	Name    string
	Columns []string // as the file writes them; of JSON, the names in the rows of [Table.Ahead]
	Line    int      // of the header, or of the first object
	Above   int      // the lines of text that were skipped before the header
	JSON    bool

	Separator   rune  // of CSV
	CountsItems bool  // the objects are not one to a line, so each row's Line is its number
	Trimmed     int64 // the cells so far that had spaces around them

	// Spelling is what the file's format implies about its numbers, before anything is learnt from its cells.
	Spelling Spelling

	next   func() (Row, error)
	ahead  []result
	doubts doubts
}

// A result is a row that was read ahead, or its error.
type result struct {
	row Row
	err error
}

// A Row is one record of a file.
type Row struct {
	Line  int      // where it starts, counted from 1
	Cells []string // one for each column
	Kinds []Kind   // one for each column of JSON; nil for CSV
	Extra []Member // cells whose column has no name, and members that the first objects did not have

	Untrimmed []string // the cells with the spaces around them, or nil if no cell was trimmed
}

// Open reads a file's header and first rows. A file whose name ends in .gz is decompressed.
func Open(r io.Reader, name string, o Options) (*Table, error) {
	decoded, err := textOf(r, name)
	if err != nil {
		return nil, err
	}
	source := &rowLimiter{r: decoded, limit: cmp.Or(o.MaxRow, MaxRow)}
	text := bufio.NewReaderSize(source, headerWindow)
	start, err := peek(text, name)
	if err != nil {
		return nil, err
	}
	t := &Table{Name: name, JSON: strings.HasPrefix(strings.TrimSpace(start), "{") || jsonArray.MatchString(start)}
	switch {
	case t.JSON && o.Columns != "":
		return nil, FileError(name + ": this is JSON, whose members have names: leave out --columns")
	case t.JSON:
		t.openJSON(text, source, start)
		return t, nil
	}
	if err := t.openCSV(text, source, start, o); err != nil {
		return nil, err
	}
	t.readAhead(source)
	return t, nil
}

func (t *Table) readAhead(source *rowLimiter) {
	for len(t.ahead) < aheadRows && source.total < aheadBytes {
		row, err := t.next()
		t.ahead = append(t.ahead, result{row, err})
		if endsFile(err) {
			return
		}
	}
}

// Ahead returns the valid rows among the first thousand, or in the first MiB, that [Table.Rows] has yet to yield.
func (t *Table) Ahead() (rows []Row) {
	for _, r := range t.ahead {
		if r.err == nil {
			rows = append(rows, r.row)
		}
	}
	return rows
}

// Rows yields, once, the rows that are not blank. It continues after a [RowError], and ends at any
// other error.
func (t *Table) Rows() iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		for {
			row, err := t.take()
			if errors.Is(err, io.EOF) {
				return
			}
			if !yield(row, err) || endsFile(err) {
				return
			}
		}
	}
}

// take returns the next row, starting with the rows that were read ahead.
func (t *Table) take() (Row, error) {
	if len(t.ahead) == 0 {
		return t.next()
	}
	first := t.ahead[0]
	t.ahead = t.ahead[1:]
	return first.row, first.err
}
