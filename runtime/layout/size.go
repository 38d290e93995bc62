package layout

import (
	"cmp"
	"slices"

	"github.com/shardgen/shardgen/internal/format/varint"
)

// Width is the number of bits that the field takes in the fixed-width part, from Offset on.
func (f *Field) Width() int {
	if f.Added {
		return 0
	}
	width := f.Bits * max(f.Count, 1)
	if f.Optional {
		width++
	}
	return width
}

// Width is the number of bits in the fixed-width part, without its padding.
func (r *Record) Width() int {
	end := 0
	for i := range r.Fields {
		end = max(end, r.Fields[i].Offset+r.Fields[i].Width())
	}
	if r.Extensible && r.HasVariable() {
		end++ // the flag that says whether added fields are stored
	}
	return end
}

// Size is the length in bytes of the fixed-width part.
func (r *Record) Size() int { return (r.Width() + 7) / 8 }

// HasVariable reports whether the record has a variable field, other than an added one.
func (r *Record) HasVariable() bool {
	return slices.ContainsFunc(r.original(), func(f Field) bool { return f.Variable() })
}

// MinSize is the length in bytes of a valid record's zero value. Those bytes are all zero, and no value is shorter.
func (r *Record) MinSize() int {
	size := r.extent().zero
	if i := r.openEnd(); i >= 0 && !r.Fields[i].Optional {
		size-- // its length
	}
	return int(size)
}

// MaxSize is the greatest length in bytes of a valid record.
func (r *Record) MaxSize() int64 {
	size := r.extent().most
	if i := r.openEnd(); i >= 0 {
		size -= r.Fields[i].extent().length
	}
	var added int64
	for _, f := range r.Fields[len(r.original()):] {
		data := f.Alone().MaxSize()
		added += int64(varint.Size(uint64(f.ID))) + dataExtent(data).most
	}
	if added > 0 && r.HasVariable() {
		added = dataExtent(added).most
	}
	return size + added
}

// An extent is how many bytes something takes where other bytes may follow it.
type extent struct {
	zero, most int64
	length     int64 // the part of most that is a length in bytes, which the end of a record can take the place of
}

// dataExtent is the extent of up to limit bytes after their length.
func dataExtent(limit int64) extent {
	length := int64(varint.Size(uint64(limit)))
	return extent{zero: 1, most: length + limit, length: length}
}

// extent is that of a variable field which is present.
func (f *Field) extent() extent { return coders[f.Type].extent(f) }

// extent leaves out the added fields.
func (r *Record) extent() extent {
	size := int64(r.Size())
	sum := extent{zero: size, most: size}
	for _, f := range r.original() {
		if !f.Variable() {
			continue
		}
		own := f.extent()
		sum.most += own.most
		if !f.Optional {
			sum.zero += own.zero
		}
	}
	return sum
}

// openEnd returns the index of the field that is stored without its length, or -1.
func (r *Record) openEnd() int {
	for i, f := range slices.Backward(r.original()) {
		if !f.Variable() {
			continue
		}
		if !f.HasLength() {
			break
		}
		return i
	}
	return -1
}

// Pack puts fields in their stored order and gives each its offset: first those of fixed width, then the variable
// ones, and then the added ones, each group by ID. It reuses the slice.
func Pack(fields []Field) []Field {
	group := func(f Field) int {
		switch {
		case f.Added:
			return 2
		case f.Variable():
			return 1
		}
		return 0
	}
	slices.SortFunc(fields, func(a, b Field) int { return cmp.Or(cmp.Compare(group(a), group(b)), byID(a, b)) })
	end := 0
	for i := range fields {
		f := &fields[i]
		f.Offset = 0
		if f.Width() > 0 {
			f.Offset = end
			end += f.Width()
		}
	}
	return fields
}

func byID(a, b Field) int { return cmp.Compare(a.ID, b.ID) }
