package layout

import "github.com/shardgen/shardgen/internal/format/varint"

// Cut is for generated code. It splits off a variable field that follows its length, and reports
// whether that length is in its shortest form, at most limit, and within src.
func Cut(src []byte, limit int) (field, rest []byte, ok bool) {
	field, rest, ok = varint.CutBytes(src)
	if len(field) > limit {
		return nil, nil, false
	}
	return field, rest, ok
}

// Extend is for generated code. It appends size zero bytes to dst, with room for extra more, and
// also returns the new bytes alone.
func Extend(dst []byte, size, extra int) (out, added []byte) {
	n := len(dst)
	if cap(dst)-n < size+extra {
		dst = append(dst, make([]byte, size+extra)...)
	}
	added = dst[n:][:size]
	clear(added)
	return dst[:n+size], added
}
