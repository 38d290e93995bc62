package tabular

import (
	"errors"
	"fmt"
	"strings"
)

// A RowError is a problem with one row. The rest of the file can still be read.
type RowError struct {
	Place  string // as [Table.Place] writes it
	Line   int
	Column string // empty if the problem is with the whole row
	Err    error
}

// RowError returns the error for a problem with the row that starts on a line.
func (t *Table) RowError(line int, column string, err error) *RowError {
	return &RowError{Place: t.Place(line), Line: line, Column: column, Err: err}
}

func (e *RowError) Unwrap() error { return e.Err }

func (e *RowError) Error() string {
	if e.Column == "" {
		return fmt.Sprintf("%s: %s", e.Place, Brief(e.Err.Error()))
	}
	return fmt.Sprintf("%s: column %.200q: %s", e.Place, e.Column, Brief(e.Err.Error()))
}

// Brief cuts the middle out of a message that quotes a long value.
func Brief(message string) string {
	const kept = 200
	if len(message) <= 2*kept {
		return message
	}
	return strings.ToValidUTF8(message[:kept]+"..."+message[len(message)-kept:], "")
}

// A syntaxError is a fault in the way that one row is written. The next row starts on the line after the fault.
type syntaxError string

func (e syntaxError) Error() string { return string(e) }

// A FileError says that a file cannot be read as a table, or cannot be read further. Its text starts
// with the file's name.
type FileError string

func (e FileError) Error() string { return string(e) }

// Place writes where a row is, for the start of a message.
func (t *Table) Place(line int) string {
	if t.CountsItems {
		return fmt.Sprintf("%s: item %d", t.Name, line)
	}
	return fmt.Sprintf("%s:%d", t.Name, line)
}

// Where writes where a row is, for the middle of a sentence.
func (t *Table) Where(line int) string {
	if t.CountsItems {
		return fmt.Sprint("in item ", line)
	}
	return fmt.Sprint("on line ", line)
}

// Errorf returns a [FileError] at the header's line.
func (t *Table) Errorf(format string, args ...any) error {
	return FileError(t.Place(t.Line) + ": " + fmt.Sprintf(format, args...))
}

// Warningf writes a warning about a line.
func (t *Table) Warningf(line int, format string, args ...any) string {
	return t.Place(line) + ": warning: " + fmt.Sprintf(format, args...)
}

// endsFile reports whether no row can be read after err.
func endsFile(err error) bool {
	_, ofRow := errors.AsType[*RowError](err)
	return err != nil && !ofRow
}
