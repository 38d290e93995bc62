package codebook

import (
	"math"
	"slices"
)

// gain is what a code is worth to [Parser.parseQuickly], given how many bytes it stands for and how many it takes.
// Of the weights from 1 to 4, this one gives the shortest codes for records and for JSON.
func gain(length, size int) int16 { return int16(length - 2*size) }

// parseQuickly is like [Parser.Parse], but weighs only two tokens at a time, from the end of the text backwards.
// On real records it takes three fifths of the time, and its codes are 1% longer.
func (p *Parser) parseQuickly(b *Book, text []byte) []Token {
	p.states = slices.Grow(p.states[:0], len(text)+1)[:len(text)+1]
	p.states[0] = root
	m := b.matcher()
	m.scan(p.states[1:], text)

	tokens := p.tokens[:0]
	for end := len(text); end > 0; {
		token := m.lastToken(p.states[:end+1])
		end -= int(token.Length)
		if last := len(tokens) - 1; last >= 0 && tokens[last].Phrase == Literal && !b.shortens(token) {
			tokens[last].Length += token.Length
			continue
		}
		tokens = append(tokens, token)
	}
	slices.Reverse(tokens)
	p.tokens = tokens
	return tokens
}

// shortens reports whether a token's code has fewer bytes than it stands for.
func (b *Book) shortens(t Token) bool {
	return t.Phrase != Literal && b.CodeSize(int(t.Phrase)) < int(t.Length)
}

// lastToken picks the token to end a text with, given the state before the text and after each of its bytes. It is
// the phrase that gains most together with the longest phrase before it, or a literal byte if no phrase ends there.
func (m *matcher) lastToken(states []int32) Token {
	end := len(states) - 1
	best := Token{Literal, 1}
	most := int16(math.MinInt16)
	for phrase := m.states[states[end]].phrase; phrase != none; phrase = m.phrases[phrase].suffix {
		own := &m.phrases[phrase]
		both := own.gain
		if start := end - int(own.length); start > 0 {
			both += m.states[states[start]].gain
		}
		if both > most {
			best = Token{int32(phrase), int32(own.length)}
			most = both
		}
	}
	return best
}
