package codebook

import (
	"encoding/binary"
	"sync"
)

// longText is the length from which Encode parses quickly. A shorter text takes little time either way, and each byte
// is a larger share of its codes.
const longText = 64

// parsers keeps the working memory of Encode, which is several times its text.
var parsers = sync.Pool{New: func() any { return new(Parser) }}

// Encode appends the codes of a text. Dst and text must not overlap.
func (b *Book) Encode(dst, text []byte) []byte {
	p := parsers.Get().(*Parser)
	defer parsers.Put(p)
	var tokens []Token
	if len(text) < longText {
		tokens = p.Parse(b, text)
	} else {
		tokens = p.parseQuickly(b, text)
	}
	codes := b.appendTokens(dst, text, tokens)
	if len(codes)-len(dst) > len(text)+MaxGrowth {
		codes = append(codes[:len(dst)], lastRun)
		codes = append(codes, text...)
	}
	return codes
}

func (b *Book) appendTokens(dst, text []byte, tokens []Token) []byte {
	for _, token := range tokens {
		phrase := int(token.Phrase)
		switch {
		case phrase == Literal:
			dst = appendRun(dst, text, int(token.Length))
		case phrase < b.short:
			dst = append(dst, byte(firstPhrase+phrase))
		default:
			long := phrase - b.short
			dst = append(dst, byte(firstPhrase+b.short+long>>8), byte(long))
		}
		text = text[token.Length:]
	}
	return dst
}

// appendRun appends the first bytes of what remains of a text, to stand for themselves.
func appendRun(dst, text []byte, length int) []byte {
	switch {
	case length == len(text):
		dst = append(dst, lastRun)
	case length <= maxShortRun:
		dst = append(dst, byte(length-1))
	default:
		dst = append(dst, longRun)
		dst = binary.AppendUvarint(dst, uint64(length))
	}
	return append(dst, text[:length]...)
}
