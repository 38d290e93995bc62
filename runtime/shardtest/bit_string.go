package shardtest

// A bitString numbers its bits from the most significant of the first byte, and
// reads as zeros past its end. It shares no code with the codecs that it tests.
type bitString []byte

func (b bitString) get(offset, width int64) (v uint64) {
	for i := offset; i < offset+width; i++ {
		v <<= 1
		if i/8 < int64(len(b)) {
			v |= uint64(b[i/8] >> (7 - i%8) & 1)
		}
	}
	return v
}

func (b bitString) put(offset, width int64, v uint64) {
	for i := offset + width - 1; i >= offset; i-- {
		shift := 7 - i%8
		b[i/8] = b[i/8]&^(1<<shift) | byte(v&1)<<shift
		v >>= 1
	}
}
