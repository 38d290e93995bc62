package fault

import (
	"errors"
	"strconv"
	"strings"
)

// PathError is a problem at one place in a value.
type PathError struct {
	// Path starts with a record's name, or with "value" for a bare value, as in "Package.depends[3].name".
	Path string
	Err  error
}

func (e *PathError) Error() string { return e.Path + ": " + e.Err.Error() }

func (e *PathError) Unwrap() error { return e.Err }

// At gives an error a path.
func At(path string, err error) error { return &PathError{Path: path, Err: err} }

// Within takes the error of a value that lies at some path in another value. That path replaces the first name in the
// error's own path. Within returns nil for nil.
func Within(path string, err error) error {
	if err == nil {
		return nil
	}
	inner, ok := errors.AsType[*PathError](err)
	if !ok {
		return At(path, err)
	}
	if i := strings.IndexAny(inner.Path, ".["); i >= 0 {
		path += inner.Path[i:]
	}
	return At(path, inner.Err)
}

// InItem is like [Within] for an item of the list at a path.
func InItem(path string, index int, err error) error {
	if err == nil {
		return nil
	}
	return Within(path+"["+strconv.Itoa(index)+"]", err)
}
