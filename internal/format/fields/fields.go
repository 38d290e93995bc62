// Package fields takes a stored record apart into its fields, and puts it together again, without
// looking at what they mean.
//
// A part is one field alone, stored as a bare value would be. So a fixed-width field is its bits, padded with zeros to
// whole bytes, and a string is its bytes. A field that is zero is no bytes at all.
package fields

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/shardgen/shardgen/internal/format/additions"
	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/format/varint"
	"github.com/shardgen/shardgen/runtime/layout"
)

// CopyBits copies width bits from one place to another.
func CopyBits(dst []byte, to int, src []byte, from, width int) {
	for done := 0; done < width; done += 56 {
		n := min(56, width-done)
		layout.PutBits(dst, to+done, n, layout.GetBits(src, from+done, n))
	}
}

// present is the first byte of the part of an optional variable field.
const present = 0x80

// runsToEnd reports whether the variable field at an index is stored without its length.
func runsToEnd(r *layout.Record, i int) bool {
	follows := func(f layout.Field) bool { return f.Variable() && !f.Added }
	return r.Fields[i].HasLength() && !slices.ContainsFunc(r.Fields[i+1:], follows)
}

// Split returns each field of a record, in the order of r.Fields. It leaves out added fields that r lacks.
func Split(r *layout.Record, record []byte) ([][]byte, error) {
	if len(record) < r.Size() {
		return nil, wrongSize(record)
	}
	rest := record[r.Size():]
	var added additions.List
	ok := true
	if r.Extensible {
		added, rest, ok = frameOf(r).Cut(record)
	}
	if !ok {
		return nil, wrongSize(record)
	}
	parts := make([][]byte, len(r.Fields))
	for i := range r.Fields {
		switch f := &r.Fields[i]; {
		case f.Added:
			parts[i] = added.Take(f.ID)
		case !f.Variable():
			parts[i] = fixedPart(f, record)
		case !f.Optional || layout.GetBits(record, f.Offset, 1) == 1:
			parts[i], rest, ok = cutVariablePart(r, i, rest)
			if !ok {
				return nil, wrongLength(f)
			}
		}
	}
	if len(rest) > 0 {
		return nil, wrongSize(record)
	}
	return parts, nil
}

// cutVariablePart splits off the variable field at an index, which is present.
func cutVariablePart(r *layout.Record, i int, src []byte) (part, rest []byte, ok bool) {
	f := &r.Fields[i]
	switch {
	case runsToEnd(r, i):
		part, ok = src, true
	case f.HasLength():
		part, rest, ok = varint.CutBytes(src)
	default:
		rest, ok = f.Skip(src)
		part = slices.Clip(src[:len(src)-len(rest)])
	}
	switch {
	case !ok || isTooLong(r, f, part):
		return nil, nil, false
	case f.Optional:
		part = append([]byte{present}, part...)
	case !f.HasLength() && layout.AllZero(part, 0, 8*len(part)):
		part = nil
	}
	return part, rest, true
}

func isTooLong(r *layout.Record, f *layout.Field, data []byte) bool {
	return !r.Extensible && f.HasLength() && f.Max > 0 && int64(len(data)) > f.Max
}

// fixedPart returns a copy of a fixed-width field's bits, or nil if they are all zero.
func fixedPart(f *layout.Field, record []byte) []byte {
	width := f.Width()
	if layout.AllZero(record, f.Offset, f.Offset+width) {
		return nil
	}
	part := make([]byte, (width+7)/8)
	CopyBits(part, 0, record, f.Offset, width)
	return part
}

// Join undoes [Split].
func Join(r *layout.Record, parts [][]byte) (record []byte, err error) {
	record = make([]byte, r.Size())
	if r.Extensible {
		record = appendAdded(r, record, parts)
	}
	for i, part := range parts {
		switch f := &r.Fields[i]; {
		case f.Added:
		case f.Variable():
			record, err = appendVariablePart(r, i, record, part)
		default:
			err = putFixedPart(f, record, part)
		}
		if err != nil {
			return nil, err
		}
	}
	return record, nil
}

// appendVariablePart undoes cutVariablePart.
func appendVariablePart(r *layout.Record, i int, record, part []byte) ([]byte, error) {
	f := &r.Fields[i]
	switch {
	case f.Optional && len(part) == 0:
		return record, nil
	case f.Optional && part[0] != present:
		return nil, wrongLength(f)
	case f.Optional:
		layout.PutBits(record, f.Offset, 1, 1)
		part = part[1:]
	case len(part) == 0:
		part = make([]byte, f.Alone().MinSize())
	}
	if isTooLong(r, f, part) {
		return nil, wrongLength(f)
	}
	if !f.HasLength() {
		if rest, ok := f.Skip(part); !ok || len(rest) > 0 {
			return nil, wrongLength(f)
		}
	} else if !runsToEnd(r, i) {
		record = binary.AppendUvarint(record, uint64(len(part)))
	}
	return append(record, part...), nil
}

// putFixedPart undoes fixedPart, in a record where the field is still zero.
func putFixedPart(f *layout.Field, record, part []byte) error {
	if len(part) == 0 {
		return nil
	}
	width := f.Width()
	if len(part) != (width+7)/8 || !layout.AllZero(part, width, 8*len(part)) {
		return wrongLength(f)
	}
	CopyBits(record, f.Offset, part, 0, width)
	return nil
}

func wrongLength(f *layout.Field) error {
	return fmt.Errorf("%w: the stored %s has the wrong length", fault.ErrCorrupt, f.Name)
}

func wrongSize(record []byte) error {
	return fmt.Errorf("%w: a record cannot have %d bytes", fault.ErrCorrupt, len(record))
}
