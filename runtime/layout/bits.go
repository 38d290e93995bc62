package layout

import (
	"bytes"
	"encoding/binary"
)

// GetBits reads the width bits, 1 to 64, that start offset bits into src. Bit 0 is the most
// significant bit of src[0], as in Redis's BITFIELD. It panics if they are not all inside src.
func GetBits(src []byte, offset, width int) uint64 {
	if word := src[offset>>3:]; len(word) >= 8 && offset&7+width <= 64 {
		return binary.BigEndian.Uint64(word) << (offset & 7) >> (64 - width)
	}
	var v uint64
	for width > 0 {
		left := 8 - offset&7
		n := min(left, width)
		v = v<<n | uint64(src[offset>>3]>>(left-n))&(1<<n-1)
		offset, width = offset+n, width-n
	}
	return v
}

// PutBits writes the low width bits of v where [GetBits] reads them, and changes no other bit.
func PutBits(dst []byte, offset, width int, v uint64) {
	for width > 0 {
		left := 8 - offset&7
		n := min(left, width)
		mask := byte(1<<n-1) << (left - n)
		dst[offset>>3] = dst[offset>>3]&^mask | byte(v>>(width-n))<<(left-n)&mask
		offset, width = offset+n, width-n
	}
}

// AllZero is for generated code. It reports whether no bit is set from offset from up to offset to.
func AllZero(src []byte, from, to int) bool {
	for ; from < to; from += 64 {
		if GetBits(src, from, min(64, to-from)) != 0 {
			return false
		}
	}
	return true
}

func maxCode(width int) uint64 { return 1<<width - 1 }

// PutBytes is for generated code. It writes data at any bit offset, into bits that are still zero.
func PutBytes[T string | []byte](dst []byte, offset int, data T) {
	dst, shift := dst[offset>>3:], offset&7
	if shift == 0 {
		copy(dst, data)
		return
	}
	for i := range len(data) {
		dst[i] |= data[i] >> shift
		dst[i+1] |= data[i] << (8 - shift)
	}
}

// GetBytes is for generated code. It fills dst from any bit offset of src.
func GetBytes(dst, src []byte, offset int) {
	src, shift := src[offset>>3:], offset&7
	if shift == 0 {
		copy(dst, src)
		return
	}
	for i := range dst {
		dst[i] = src[i]<<shift | src[i+1]>>(8-shift)
	}
}

// Unpad is for generated code. It returns the string that a field of fixed size holds.
func Unpad(data []byte) string { return string(bytes.TrimRight(data, "\x00")) }
