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

func lastVariable(r *layout.Record) int {
	i := len(r.Fields) - 1
	for i >= 0 && !r.Fields[i].Variable() {
		i--
	}
	return i
}

// Split returns each field of a record, in the order of r.Fields.
func Split(r *layout.Record, record []byte) ([][]byte, error) {
	size, last := r.Size(), lastVariable(r)
	if len(record) < size || last < 0 && len(record) > size {
		return nil, fmt.Errorf("%w: a record cannot have %d bytes", fault.ErrCorrupt, len(record))
	}
	parts, rest := make([][]byte, len(r.Fields)), record[size:]
	for i := range r.Fields {
		f, ok := &r.Fields[i], true
		switch {
		case i == last:
			parts[i], ok = rest, int64(len(rest)) <= f.Max
		case f.Variable():
			parts[i], rest, ok = layout.Cut(rest, int(f.Max))
		case !layout.AllZero(record, f.Offset, f.Offset+f.Width()):
			parts[i] = make([]byte, (f.Width()+7)/8)
			CopyBits(parts[i], 0, record, f.Offset, f.Width())
		}
		if !ok {
			return nil, wrongLength(f)
		}
	}
	return parts, nil
}

// Join undoes [Split].
func Join(r *layout.Record, parts [][]byte) ([]byte, error) {
	record, last := make([]byte, r.Size()), lastVariable(r)
	for i, part := range parts {
		switch f := &r.Fields[i]; {
		case f.Variable() && int64(len(part)) <= f.Max:
			if i != last {
				record = binary.AppendUvarint(record, uint64(len(part)))
			}
			record = append(record, part...) //nolint:makezero // Text follows the fixed part.
		case len(part) == 0:
		case len(part) == (f.Width()+7)/8 && layout.AllZero(part, f.Width(), 8*len(part)):
			CopyBits(record, f.Offset, part, 0, f.Width())
		default:
			return nil, wrongLength(f)
		}
	}
	return record, nil
}

func wrongLength(f *layout.Field) error {
	return fmt.Errorf("%w: the stored %s has the wrong length", fault.ErrCorrupt, f.Name)
}
