package buckets

import "math"

// An integer takes one to nine big-endian bytes, and its first byte tells how many, so that a script can
// step over it without a loop. Each length has a range of first bytes, and counts on from the greatest number
// of the length before. The ranges favour one byte, for dense ids, and seven, for random 64-bit ones.

// firstBytes holds the least first byte of each length, from 1 to 9, and then 256. The Lua module open_shard
// has the same bounds.
var firstBytes = [...]uint64{0, 128, 160, 176, 192, 208, 216, 248, 255, 256}

const longestInteger = 9

// integerCount is how many numbers have a length below the longest.
func integerCount(length int) uint64 {
	return (firstBytes[length] - firstBytes[length-1]) << (8 * (length - 1))
}

func appendInteger(dst []byte, n uint64) []byte {
	length := 1
	for length < longestInteger && n >= integerCount(length) {
		n -= integerCount(length)
		length++
	}
	dst = append(dst, byte(firstBytes[length-1]+n>>(8*(length-1))))
	for i := length - 2; i >= 0; i-- {
		dst = append(dst, byte(n>>(8*i)))
	}
	return dst
}

// integerLengths holds the length of an integer for each first byte.
var integerLengths = func() (lengths [256]uint8) {
	length := uint8(1)
	for first := range lengths {
		if uint64(first) == firstBytes[length] {
			length++
		}
		lengths[first] = length
	}
	return lengths
}()

// parseInteger decodes bytes whose length suits their first byte. It reports false if they pass 64 bits.
func parseInteger(stored string) (uint64, bool) {
	n := uint64(stored[0]) - firstBytes[len(stored)-1]
	var shorter uint64
	for length := 1; length < len(stored); length++ {
		n = n<<8 | uint64(stored[length])
		shorter += integerCount(length)
	}
	return n + shorter, n <= math.MaxUint64-shorter
}
