package tabular

import (
	"errors"
	"fmt"
)

// A RowError is a problem with one row. The rest of the file can still be read.
type RowError struct {
	File   string
	Line   int
	Column string // empty if the problem is with the whole row
	Err    error
}

func (e *RowError) Unwrap() error { return e.Err }

func (e *RowError) Error() string {
	if e.Column == "" {
		return fmt.Sprintf("%s:%d: %v", e.File, e.Line, e.Err)
	}
	return fmt.Sprintf("%s:%d: column %q: %v", e.File, e.Line, e.Column, e.Err)
}

// A FileError says that a file cannot be read as a table, or cannot be read further. Its text starts
// with the file's name.
type FileError string

func (e FileError) Error() string { return string(e) }

// Errorf returns a [FileError] at the header's line.
func (t *Table) Errorf(format string, args ...any) error {
	return FileError(fmt.Sprintf("%s:%d: ", t.Name, t.Line) + fmt.Sprintf(format, args...))
}

// endsFile reports whether no row can be read after err.
func endsFile(err error) bool {
	_, ofRow := errors.AsType[*RowError](err)
	return err != nil && !ofRow
}
