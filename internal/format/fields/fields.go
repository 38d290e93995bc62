// Package fields takes a stored record apart into its fields, and puts it together again, without
// looking at what they mean.
//
// Alone, a fixed-width field is its bits, padded with zeros to whole bytes, and a variable field is
// its bytes. A field that is zero is no bytes at all.
package fields

import (
	"encoding/binary"
	"fmt"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/runtime/layout"
)

// CopyBits copies width bits from one place to another.
func CopyBits(dst []byte, to int, src []byte, from, width int) {
	for done := 0; done < width; done += 56 {
		n := min(56, width-done)
		layout.PutBits(dst, to+done, n, layout.GetBits(src, from+done, n))
	}
}

// lastVariable returns the index of the variable field that is stored without its length, or -1.
func lastVariable(r *layout.Record) int {
	i := len(r.Fields) - 1
	for i >= 0 && !r.Fields[i].Variable() {
		i--
	}
	return i
}

// Split returns each field of a record, in the order of r.Fields.
func Split(r *layout.Record, record []byte) ([][]byte, error) {
	size := r.Size()
	last := lastVariable(r)
	if len(record) < size || last < 0 && len(record) > size {
		return nil, fmt.Errorf("%w: a record cannot have %d bytes", fault.ErrCorrupt, len(record))
	}
	parts := make([][]byte, len(r.Fields))
	rest := record[size:]
	for i := range r.Fields {
		f := &r.Fields[i]
		switch f.Shape() {
		case layout.Single, layout.FixedArray:
			parts[i] = fixedPart(f, record)
		case layout.VariableLength:
			var ok bool
			if i == last {
				parts[i] = rest
				ok = int64(len(rest)) <= f.Max
			} else {
				parts[i], rest, ok = layout.Cut(rest, int(f.Max))
			}
			if !ok {
				return nil, wrongLength(f)
			}
		}
	}
	return parts, nil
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
func Join(r *layout.Record, parts [][]byte) ([]byte, error) {
	record := make([]byte, r.Size())
	last := lastVariable(r)
	for i, part := range parts {
		f := &r.Fields[i]
		switch f.Shape() {
		case layout.Single, layout.FixedArray:
			if err := putFixedPart(f, record, part); err != nil {
				return nil, err
			}
		case layout.VariableLength:
			if int64(len(part)) > f.Max {
				return nil, wrongLength(f)
			}
			if i != last {
				record = binary.AppendUvarint(record, uint64(len(part)))
			}
			record = append(record, part...) //nolint:makezero // Text follows the fixed part.
		}
	}
	return record, nil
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
