package codebook

import "slices"

// Literal is the Phrase of a [Token] whose bytes stand for themselves.
const Literal = -1

// Token is a part of a text that has one code.
type Token struct {
	Phrase int32 // an index of [Book.Phrases], or Literal
	Length int32
}

// Parser cuts texts into tokens. Its zero value is ready, and it reuses its memory from one text to the next.
type Parser struct {
	steps  []step
	states []int32
	tokens []Token
}

// step is the cheapest way found to encode the start of a text.
type step struct {
	size int32 // of all its codes
	last Token
}

// Parse returns tokens for a text that take close to the fewest bytes. They are valid until the next call.
func (p *Parser) Parse(b *Book, text []byte) []Token {
	p.findSteps(b, text, MaxPhrase)
	p.tokens = p.tokens[:0]
	for end := len(text); end > 0; end -= int(p.steps[end].last.Length) {
		p.tokens = append(p.tokens, p.steps[end].last)
	}
	slices.Reverse(p.tokens)
	return p.tokens
}

// SizeInParts is about how many bytes a text takes without the use of a phrase that is the whole text.
func (p *Parser) SizeInParts(b *Book, text []byte) int {
	p.findSteps(b, text, int32(len(text)-1))
	return int(p.steps[len(text)].size)
}

// findSteps sets steps[n] for the first n bytes of a text, using no phrase that is longer than longest.
func (p *Parser) findSteps(b *Book, text []byte, longest int32) {
	p.steps = slices.Grow(p.steps[:0], len(text)+1)[:len(text)+1]
	steps := p.steps
	steps[0] = step{}
	m := b.matcher()
	short := int32(b.short)
	state := root
	run := step{size: 1, last: Token{Phrase: Literal}} // the cheapest way that ends in a literal token
	for i, c := range text {
		end := int32(i + 1)
		run = extendRun(run, steps[i])
		best := run
		state = m.next(state, c)
		for phrase := m.states[state].phrase; phrase != none; phrase = m.phrases[phrase].suffix {
			length := int32(m.phrases[phrase].length)
			size := steps[end-length].size + 1
			if int32(phrase) >= short {
				size++
			}
			if size < best.size && length <= longest {
				best = step{size, Token{int32(phrase), length}}
			}
		}
		steps[end] = best
	}
}

// extendRun takes one more byte into a literal token, or starts a new one after the best step so far if that is cheaper.
func extendRun(run, best step) step {
	run.size++
	if run.last.Length == maxShortRun {
		run.size++ // Its length now takes a byte.
	}
	run.last.Length++
	if fresh := best.size + 2; fresh < run.size {
		return step{fresh, Token{Literal, 1}}
	}
	return run
}
