package codebook

// block is how many bytes [spelling.append] copies at once. Most phrases are no longer.
const block = 16

// spelling holds the phrases one after another, so that decoding reads little memory.
type spelling struct {
	text   []byte  // followed by a block of padding
	starts []int32 // of each phrase, and of the padding
}

func newSpelling(phrases []string) spelling {
	s := spelling{starts: make([]int32, 1, len(phrases)+1)}
	for _, phrase := range phrases {
		s.text = append(s.text, phrase...)
		s.starts = append(s.starts, int32(len(s.text)))
	}
	s.text = append(s.text, make([]byte, block)...)
	return s
}

// append appends a phrase, given by its index. It may also change the spare capacity of dst.
func (s *spelling) append(dst []byte, phrase int) []byte {
	start, end := int(s.starts[phrase]), int(s.starts[phrase+1])
	if end-start > block || cap(dst)-len(dst) < block {
		return append(dst, s.text[start:end]...)
	}
	whole := [block]byte(s.text[start:])
	*(*[block]byte)(dst[len(dst):cap(dst)]) = whole
	return dst[:len(dst)+end-start]
}
