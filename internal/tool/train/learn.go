package train

import (
	"cmp"
	"slices"
	"strings"

	"github.com/shardgen/shardgen/internal/format/codebook"
)

// A phrase can double its length in each growing round. The last round only drops what the others have made useless.
// Twice as many rounds gain under 1%.
const growingRounds = 10

// candidate is a phrase that the next codebook might have.
type candidate struct {
	text   string
	uses   int
	saving int // over the whole sample, in the units of [oneByte]
}

// learn returns a codebook for texts like some others.
func learn(texts [][]byte) *codebook.Book {
	book := bookOf(nil)
	for range growingRounds {
		u := tally(book, texts)
		book = bookOf(best(append(u.singles(), u.pairs()...)))
	}
	return bookOf(best(tally(book, texts).singles()))
}

// best returns the candidates that save most, with the most used first.
func best(candidates []candidate) []candidate {
	candidates = merge(candidates)
	slices.SortFunc(candidates, func(a, b candidate) int { return cmp.Or(b.saving-a.saving, byText(a, b)) })
	candidates = candidates[:min(len(candidates), codebook.MaxPhrases)]
	slices.SortFunc(candidates, func(a, b candidate) int { return cmp.Or(b.uses-a.uses, byText(a, b)) })
	return candidates
}

func byText(a, b candidate) int { return strings.Compare(a.text, b.text) }

// merge joins the candidates that are one text, cut in different places.
func merge(candidates []candidate) (merged []candidate) {
	slices.SortFunc(candidates, byText)
	for _, c := range candidates {
		if n := len(merged); n > 0 && merged[n-1].text == c.text {
			merged[n-1].uses += c.uses
			merged[n-1].saving += c.saving
		} else {
			merged = append(merged, c)
		}
	}
	return merged
}

func bookOf(candidates []candidate) *codebook.Book {
	phrases := make([]string, len(candidates))
	for i, c := range candidates {
		phrases[i] = c.text
	}
	book, err := codebook.New(phrases)
	if err != nil {
		panic(err) // The candidates are distinct, and within the limits.
	}
	return book
}
