package shardimpl

import (
	"github.com/shardgen/shardgen/internal/format/additions"
	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/runtime/layout"
)

// Extensible is where a record keeps the fields that were added to it.
type Extensible struct {
	Width       int // of the fixed-width part, in bits
	HasVariable bool
}

func (e Extensible) frame() additions.Frame { return additions.NewFrame(e.Width, e.HasVariable) }

// Close follows the last call of [AppendAdded] for the record that starts at dst[start].
func (e Extensible) Close(dst []byte, start int) []byte { return e.frame().Close(dst, start) }

// Cut returns a record's added fields and its variable fields, and reports whether the record is well formed.
func (e Extensible) Cut(record []byte) (added AddedFields, variable []byte, ok bool) {
	list, variable, ok := e.frame().Cut(record)
	return AddedFields{list}, variable, ok
}

// AddedFields are those that a stored record has.
type AddedFields struct{ list additions.List }

// Added describes one field that was added to a record.
type Added struct {
	Path     string
	ID       int
	ZeroSize int // the number of bytes that the field takes as a bare value, if it is zero
}

// AppendAdded appends a field unless it is zero. Calls must come in the order of the ids.
func AppendAdded[T any](dst []byte, field Added, v T, appendValue func(T, []byte) ([]byte, error)) ([]byte, error) {
	dst, mark := additions.Begin(dst, field.ID)
	dst, err := appendValue(v, dst)
	if err != nil {
		return nil, fault.Within(field.Path, err)
	}
	return additions.End(dst, mark, field.ZeroSize), nil
}

// DecodeAdded returns a field, which is zero if it is not stored. Calls must come in the order of the ids.
func DecodeAdded[T any](stored *AddedFields, field Added, decode func([]byte) (T, error)) (v T, err error) {
	data := stored.list.Take(field.ID)
	switch {
	case data == nil:
		return v, nil
	case additions.IsZero(data, field.ZeroSize):
		return v, layout.Corrupt(field.Path)
	}
	v, err = decode(data)
	return v, fault.Within(field.Path, err)
}
