package train

import "github.com/shardgen/shardgen/internal/format/codebook"

// A symbol is a byte that stands for itself, or firstPhrase plus the index of a phrase.
type symbol uint16

const firstPhrase = 256

// Sizes are counted in tenths of a byte. They are whole numbers so that every machine learns the same codebook.
const (
	oneByte     = 10
	literalByte = 13 // with its share of the code of its run

	// leastSaving keeps a phrase in the running that gains nothing yet, but may be the start of a longer one.
	leastSaving = 1
)

// ofPair is what can be expected of a pair's count. Pairs overlap, so not all that followed each other will be used.
func ofPair(n int) int { return n * 3 / 5 }

// counter counts the uses of something, and the texts that have any.
type counter struct {
	uses, texts int
	lastText    int32
}

func (c *counter) add(text int32) {
	if c.uses == 0 || text != c.lastText {
		c.texts++
	}
	c.uses++
	c.lastText = text
}

// follower is a symbol that came after another in some text of the sample.
type follower struct {
	symbol symbol
	text   int32
}

// usage is how a codebook encodes the sample.
type usage struct {
	book      *codebook.Book
	counters  []counter    // by symbol
	followers [][]follower // by symbol, in the order of the sample
}

func tally(book *codebook.Book, sample [][]byte) *usage {
	symbols := firstPhrase + len(book.Phrases())
	u := &usage{book: book, counters: make([]counter, symbols), followers: make([][]follower, symbols)}
	var parser codebook.Parser
	var parsed []symbol
	for index, text := range sample {
		parsed = appendSymbols(parsed[:0], text, parser.Parse(book, text))
		for i, s := range parsed {
			u.counters[s].add(int32(index))
			if i > 0 {
				u.followers[parsed[i-1]] = append(u.followers[parsed[i-1]], follower{s, int32(index)})
			}
		}
	}
	return u
}

func appendSymbols(symbols []symbol, text []byte, tokens []codebook.Token) []symbol {
	for _, token := range tokens {
		if token.Phrase == codebook.Literal {
			for _, c := range text[:token.Length] {
				symbols = append(symbols, symbol(c))
			}
		} else {
			symbols = append(symbols, symbol(firstPhrase+token.Phrase))
		}
		text = text[token.Length:]
	}
	return symbols
}

func (u *usage) text(s symbol) string {
	if s < firstPhrase {
		return string([]byte{byte(s)})
	}
	return u.book.Phrases()[s-firstPhrase]
}

// size is what a use of a symbol takes.
func (u *usage) size(s symbol) int {
	if s < firstPhrase {
		return literalByte
	}
	return oneByte * u.book.CodeSize(int(s-firstPhrase))
}

// singles returns the symbols that are worth a code.
func (u *usage) singles() (candidates []candidate) {
	var parser codebook.Parser
	for i, c := range u.counters {
		if c.texts < LeastEntries {
			continue
		}
		s := symbol(i)
		text := u.text(s)
		each := leastSaving
		if s >= firstPhrase {
			each = max(each, oneByte*parser.SizeInParts(u.book, []byte(text))-u.size(s))
		}
		candidates = append(candidates, candidate{text, c.uses, each * c.uses})
	}
	return candidates
}

// pairs returns the pairs of symbols that are worth a code.
func (u *usage) pairs() (candidates []candidate) {
	counters := make([]counter, len(u.counters))
	for i, followers := range u.followers {
		first := symbol(i)
		for _, f := range followers {
			counters[f.symbol].add(f.text)
		}
		for _, f := range followers {
			c := counters[f.symbol]
			counters[f.symbol] = counter{}
			if c.texts < LeastEntries {
				continue
			}
			text := u.text(first) + u.text(f.symbol)
			if len(text) <= codebook.MaxPhrase {
				each := max(leastSaving, u.size(first)+u.size(f.symbol)-2*oneByte)
				candidates = append(candidates, candidate{text, ofPair(c.uses), ofPair(each * c.uses)})
			}
		}
	}
	return candidates
}
