// Package tabular reads CSV and JSON Lines files as people and spreadsheets save them.
//
// [Open] finds the header and the separator (comma, semicolon, tab or bar). Lines above the header,
// blank rows and spaces around a cell are passed over. Text is UTF-8, or UTF-16 after a byte order
// mark, and lines end in LF or CRLF. A file is streamed; its header must lie within the first 64 KiB.
//
// Cells are text. A [Spelling] reads the numbers and times in them, [Bool] the truth values, and
// [Unguard] the text that [Guard] kept a spreadsheet from running.
package tabular

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"
	"unicode"

	encoding "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	// MaxRow is the default of [Options.MaxRow].
	MaxRow = 8 << 20

	aheadRows  = 1000
	aheadBytes = 1 << 20
)

// Options are what a caller knows of a file beforehand.
type Options struct {
	Columns []string // names that the header is likely to have, which tell it from a title
	MaxRow  int64    // in bytes; 0 asks for [MaxRow]
}

// A Table is an open file.
type Table struct {
	Name    string
	Columns []string // as the file spells them; of JSON Lines, the names in the rows of [Table.Ahead]
	Line    int      // of the header, or of the first object
	Above   int      // the lines of text that were passed over before the header
	JSON    bool

	// Spelling is what the file's form says of its numbers, before anything is learnt from its cells.
	Spelling Spelling

	next  func() (Row, error)
	ahead []result
}

type result struct {
	row Row
	err error
}

// A Row is one record of a file.
type Row struct {
	Line  int      // where it starts, counted from 1
	Cells []string // one for each column
	Kinds []Kind   // one for each column of JSON Lines; nil for CSV
	Extra []Member // cells that are under no name, and members that the first objects did not have
}

// A RowError is the fault of one row, past which a file can be read on.
type RowError struct {
	File   string
	Line   int
	Column string // empty if the fault is the whole row's
	Err    error
}

func (e *RowError) Unwrap() error { return e.Err }

func (e *RowError) Error() string {
	if e.Column == "" {
		return fmt.Sprintf("%s:%d: %v", e.File, e.Line, e.Err)
	}
	return fmt.Sprintf("%s:%d: column %q: %v", e.File, e.Line, e.Column, e.Err)
}

// A FileError says that a file cannot be read as a table, or no further. Its text starts with the place.
type FileError string

func (e FileError) Error() string { return string(e) }

// Errorf returns a [FileError] at the header.
func (t *Table) Errorf(format string, args ...any) error {
	return FileError(fmt.Sprintf("%s:%d: ", t.Name, t.Line) + fmt.Sprintf(format, args...))
}

// Open reads a file's header and first rows. A file that starts with a brace is JSON Lines.
func Open(r io.Reader, name string, o Options) (*Table, error) {
	source := &meter{r: transform.NewReader(r, encoding.BOMOverride(transform.Nop)), limit: cmp.Or(o.MaxRow, MaxRow)}
	text := bufio.NewReaderSize(source, headerWindow)
	start, err := text.Peek(headerWindow)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	t := &Table{Name: name, JSON: strings.HasPrefix(strings.TrimSpace(string(start)), "{")}
	if t.JSON {
		t.openJSON(text, source)
		return t, nil
	}
	if err := t.openCSV(text, source, string(start), o.Columns); err != nil {
		return nil, err
	}
	t.readAhead(source)
	return t, nil
}

func (t *Table) readAhead(source *meter) {
	for len(t.ahead) < aheadRows && source.total < aheadBytes {
		row, err := t.next()
		if t.ahead = append(t.ahead, result{row, err}); ends(err) {
			return
		}
	}
}

func ends(err error) bool {
	_, ofRow := errors.AsType[*RowError](err)
	return err != nil && !ofRow
}

// Ahead returns the sound rows among the first thousand, or the first MiB, which [Table.Rows] has yet to yield.
func (t *Table) Ahead() (rows []Row) {
	for _, r := range t.ahead {
		if r.err == nil {
			rows = append(rows, r.row)
		}
	}
	return rows
}

// Rows yields, once, the rows that are not blank. It goes on after a [RowError], and ends at any other.
func (t *Table) Rows() iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		for {
			var r result
			if len(t.ahead) > 0 {
				r, t.ahead = t.ahead[0], t.ahead[1:]
			} else {
				r.row, r.err = t.next()
			}
			if errors.Is(r.err, io.EOF) || !yield(r.row, r.err) || ends(r.err) {
				return
			}
		}
	}
}

// Fold returns a name without its letter case, spaces, underscores and hyphens.
func Fold(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || unicode.IsSpace(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}

// Find returns the index of the column whose name has the same [Fold], or -1. Two such are an error.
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

var errLongRow = errors.New("the row is too long")

// A meter keeps an unclosed quote from drawing the rest of a file into memory. As it lies under a
// buffer, it may count a buffer too much.
type meter struct {
	r            io.Reader
	limit, total int64
	rowStart     int64
}

func (m *meter) startRow() { m.rowStart = m.total }

func (m *meter) Read(p []byte) (int, error) {
	if m.total-m.rowStart > m.limit+headerWindow {
		return 0, errLongRow
	}
	n, err := m.r.Read(p)
	m.total += int64(n)
	return n, err
}

// explain gives a place to an error that ends the file after a line.
func (m *meter) explain(name string, line int, err error) error {
	if errors.Is(err, errLongRow) {
		return FileError(fmt.Sprintf("%s:%d: a row has more than %d bytes: look for a quote that is not closed", name, line+1, m.limit))
	}
	return fmt.Errorf("%s: %w", name, err)
}
