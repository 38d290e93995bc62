package keytype

import (
	"encoding/binary"
	"math/bits"
)

// An integer part is big-endian, in the fewest bytes that hold it. Its first byte starts with a 1 bit for
// each further byte and then a 0 bit, so that the bytes sort as the numbers do. A signed number that is not
// negative starts with one more 1 bit. A negative number n is -1-n with every bit inverted.
//
//	unsigned                  signed
//	0xxxxxxx                  10xxxxxx
//	10xxxxxx + 1 byte         110xxxxx + 1 byte
//	...                       ...
//	11111110 + 7 bytes        11111110 + 6 bytes
//	11111111 + 8 bytes        11111111 + 8 bytes

// The 1 bits that come before those that count the further bytes.
const (
	unsignedLead = 0
	signedLead   = 1
)

const (
	longestVarint = 1 + integerBytes
	allOnes       = 0xff
)

func appendUnsigned(dst []byte, n uint64) []byte { return appendVarint(dst, n, unsignedLead) }

func appendSigned(dst []byte, n int64) []byte {
	if n >= 0 {
		return appendVarint(dst, uint64(n), signedLead)
	}
	start := len(dst)
	dst = appendVarint(dst, uint64(^n), signedLead)
	for i := start; i < len(dst); i++ {
		dst[i] = ^dst[i]
	}
	return dst
}

func varintSize(n uint64, lead int) int {
	size := max(1, (bits.Len64(n)+lead+6)/7)
	if size+lead > integerBytes {
		return longestVarint
	}
	return size
}

func appendVarint(dst []byte, n uint64, lead int) []byte {
	var whole [longestVarint]byte
	binary.BigEndian.PutUint64(whole[1:], n)
	size := varintSize(n, lead)
	varint := whole[longestVarint-size:]
	varint[0] |= ^(byte(allOnes) >> (lead + size - 1))
	return append(dst, varint...)
}

func cutUnsigned(stored string) (n uint64, rest string, ok bool) {
	return cutVarint(stored, unsignedLead, 0)
}

func cutSigned(stored string) (n int64, rest string, ok bool) {
	var invert byte
	if stored != "" && stored[0] < 0x80 {
		invert = allOnes
	}
	magnitude, rest, ok := cutVarint(stored, signedLead, invert)
	n = int64(magnitude)
	if invert == allOnes {
		return ^n, rest, ok && n >= 0
	}
	return n, rest, ok && n >= 0
}

// cutVarint XORs each byte with invert before it reads it. It refuses a number that fewer bytes would hold.
func cutVarint(stored string, lead int, invert byte) (n uint64, rest string, ok bool) {
	if stored == "" {
		return 0, "", false
	}
	first := stored[0] ^ invert
	ones := bits.LeadingZeros8(^first)
	size := 1 + ones - lead
	if first == allOnes {
		size = longestVarint
	}
	if len(stored) < size {
		return 0, "", false
	}
	n = uint64(first & (allOnes >> ones))
	for _, c := range []byte(stored[1:size]) {
		n = n<<8 | uint64(c^invert)
	}
	return n, stored[size:], varintSize(n, lead) == size
}
