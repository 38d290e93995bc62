package codebook

import (
	"encoding/binary"
	"errors"
)

var (
	errCutShort = errors.New("the last code is cut short")
	errNoPhrase = errors.New("a code stands for no phrase of the codebook")
)

// Decode appends the text that some codes stand for. It may also change the spare capacity of dst.
func (b *Book) Decode(dst, codes []byte) ([]byte, error) {
	for len(codes) > 0 {
		first := int(codes[0])
		codes = codes[1:]
		if first < firstPhrase {
			run, rest, ok := cutRun(first, codes)
			if !ok {
				return nil, errCutShort
			}
			dst = append(dst, run...)
			codes = rest
			continue
		}
		phrase := first - firstPhrase
		if phrase >= b.short {
			if len(codes) == 0 {
				return nil, errCutShort
			}
			phrase = b.short + (phrase-b.short)<<8 + int(codes[0])
			codes = codes[1:]
		}
		if phrase >= len(b.phrases) {
			return nil, errNoPhrase
		}
		dst = b.spelling.append(dst, phrase)
	}
	return dst, nil
}

// cutRun splits off the bytes that stand for themselves, from what follows the first byte of their code.
func cutRun(first int, codes []byte) (run, rest []byte, ok bool) {
	length := uint64(first + 1)
	switch first {
	case lastRun:
		return codes, nil, true
	case longRun:
		var size int
		length, size = binary.Uvarint(codes)
		if size <= 0 {
			return nil, nil, false
		}
		codes = codes[size:]
	}
	if length > uint64(len(codes)) {
		return nil, nil, false
	}
	return codes[:length], codes[length:], true
}
