// Package additions stores the fields that an extensible record has gained since its version was locked.
//
// The additions come right after the record's fixed-width part, in the order of their ids:
//
//	addition   id length data
//
// The id and the length are uvarints. The data is the field as a bare value. A field that is zero is left out.
//
// If the record has no variable field, the additions run to its end. Otherwise a flag, which is the bit after
// the fixed-width fields, says whether there are any, and they follow their total length. So a record without
// additions is at most one bit longer than if it were not extensible.
package additions

import (
	"encoding/binary"
	"slices"

	"github.com/shardgen/shardgen/internal/format/varint"
)

// Frame is where the additions lie in the records of one layout.
type Frame struct {
	start int // the size of the fixed-width part, in bytes
	flag  int // its offset in bits

	hasFlag bool
}

// NewFrame takes the number of bits in the fixed-width part, with any flag, and whether there are variable fields.
func NewFrame(width int, hasVariable bool) Frame {
	return Frame{start: (width + 7) / 8, flag: width - 1, hasFlag: hasVariable}
}

func (f Frame) flagMask() byte { return 0x80 >> (f.flag % 8) }

// Cut returns a record's additions and its variable fields, and reports whether the additions are well formed. The
// record must hold its fixed-width part.
func (f Frame) Cut(record []byte) (list List, variable []byte, ok bool) {
	rest := record[f.start:]
	switch {
	case !f.hasFlag:
		return rest, nil, List(rest).valid()
	case record[f.flag/8]&f.flagMask() == 0:
		return nil, rest, true
	}
	list, variable, ok = varint.CutBytes(rest)
	return list, variable, ok && len(list) > 0 && list.valid()
}

// Close completes the record that starts at dst[start], and so far has its fixed-width part and its additions.
func (f Frame) Close(dst []byte, start int) []byte {
	if !f.hasFlag || len(dst) == start+f.start {
		return dst
	}
	dst[start+f.flag/8] |= f.flagMask()
	return varint.InsertLength(dst, start+f.start)
}

// KeepUnknown returns record with those additions of old that are not known, and reports whether both were well
// formed. The record has only known additions.
func (f Frame) KeepUnknown(record, old []byte, known func(id int) bool) ([]byte, bool) {
	if len(record) < f.start || len(old) < f.start {
		return nil, false
	}
	own, variable, ownOK := f.Cut(record)
	others, _, othersOK := f.Cut(old)
	if !ownOK || !othersOK {
		return nil, false
	}
	out := slices.Clone(record[:f.start])
	for len(others) > 0 {
		id, _, rest := others.first()
		if !known(id) {
			out = append(out, own.takeBelow(id)...)
			out = append(out, others[:len(others)-len(rest)]...)
		}
		others = rest
	}
	out = f.Close(append(out, own...), 0)
	return append(out, variable...), true
}

// Begin starts an addition. Its data is to be appended next, and then [End] is to be called with the mark.
func Begin(dst []byte, id int) (out []byte, mark Mark) {
	out = binary.AppendUvarint(dst, uint64(id))
	return out, Mark{id: len(dst), data: len(out)}
}

// Mark is where an addition's id and its data start.
type Mark struct{ id, data int }

// End completes an addition, or takes it back if its field is zero. The zero value takes zeroSize bytes.
func End(dst []byte, mark Mark, zeroSize int) []byte {
	if IsZero(dst[mark.data:], zeroSize) {
		return dst[:mark.id]
	}
	return varint.InsertLength(dst, mark.data)
}

// IsZero reports whether a bare value is zero, given the number of bytes that its zero value takes.
func IsZero(data []byte, zeroSize int) bool {
	return len(data) == zeroSize && !slices.ContainsFunc(data, func(b byte) bool { return b != 0 })
}
