// Package varint reads the integers of variable length in a record. Each integer has one stored form: the shortest.
package varint

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

// Cut splits off a uvarint, and reports whether src starts with one in its shortest form.
func Cut(src []byte) (n uint64, rest []byte, ok bool) {
	n, size := binary.Uvarint(src)
	if size <= 0 || size > 1 && src[size-1] == 0 {
		return 0, nil, false
	}
	return n, src[size:], true
}

// CutBytes splits off bytes that follow their length.
func CutBytes(src []byte) (data, rest []byte, ok bool) {
	length, rest, ok := Cut(src)
	if !ok || length > uint64(len(rest)) {
		return nil, nil, false
	}
	return slices.Clip(rest[:length]), rest[length:], true
}

// InsertLength puts the length of the bytes from start on in front of them.
func InsertLength(dst []byte, start int) []byte {
	var length [binary.MaxVarintLen64]byte
	size := binary.PutUvarint(length[:], uint64(len(dst)-start))
	return slices.Insert(dst, start, length[:size]...)
}

// Size is the number of bytes that n takes.
func Size(n uint64) int { return (bits.Len64(n|1) + 6) / 7 }

// Zigzag maps 0, -1, 1, -2 and so on to 0, 1, 2, 3, so that a small negative number is short too.
func Zigzag(n int64) uint64 { return uint64(n<<1 ^ n>>63) }

// Unzigzag undoes [Zigzag].
func Unzigzag(n uint64) int64 { return int64(n>>1) ^ -int64(n&1) }
