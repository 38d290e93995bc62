// Package codebook shortens texts by a table of phrases. Everything in it but the choice among equivalent encodings is
// part of the stored format.
//
// An encoded text is a series of codes. The first byte of each says what it is:
//
//	0 to 3    1 to 4 bytes follow, and stand for themselves
//	4         a uvarint follows, and then that many bytes, which stand for themselves
//	5         all the bytes that remain stand for themselves
//	6 and up  a phrase. The first phrases have one byte each. The others have two, of which the first counts by 256
//
// As many phrases as possible have one byte, so that number follows from the size of the table.
package codebook

import (
	"fmt"
	"slices"
	"sync"
)

const (
	// MaxPhrases is the most phrases in a codebook.
	MaxPhrases = 16384
	// MaxPhrase is the bytes of the longest phrase. So decoding lengthens a text at most that many times.
	MaxPhrase = 64
	// MaxGrowth is the most bytes by which encoding lengthens a text.
	MaxGrowth = 1
)

// The first bytes of codes.
const (
	maxShortRun = 4 // the codes below this one are the runs of up to that many bytes
	longRun     = 4
	lastRun     = 5
	firstPhrase = 6
)

// Book is a table of phrases. It is safe for concurrent use.
type Book struct {
	phrases  []string
	short    int // how many of the first phrases have a code of one byte
	spelling spelling

	// A program that only reads never builds the matcher.
	matcher func() *matcher
}

// phraseError says why a codebook cannot have one of its phrases.
type phraseError struct {
	index  int // from 0
	reason string
}

func (e *phraseError) Error() string { return fmt.Sprintf("phrase %d: %s", e.index+1, e.reason) }

// New returns the codebook of some phrases, of which the most frequent should come first.
func New(phrases []string) (*Book, error) {
	if len(phrases) > MaxPhrases {
		return nil, &phraseError{MaxPhrases, fmt.Sprintf("a codebook has at most %d phrases", MaxPhrases)}
	}
	seen := make(map[string]bool, len(phrases))
	for i, phrase := range phrases {
		switch {
		case phrase == "" || len(phrase) > MaxPhrase:
			return nil, &phraseError{i, fmt.Sprintf("a phrase has 1 to %d bytes, and this one has %d", MaxPhrase, len(phrase))}
		case seen[phrase]:
			return nil, &phraseError{i, fmt.Sprintf("the phrase %q is there twice", phrase)}
		}
		seen[phrase] = true
	}
	b := &Book{phrases: slices.Clone(phrases), short: shortCodes(len(phrases)), spelling: newSpelling(phrases)}
	b.matcher = sync.OnceValue(func() *matcher { return newMatcher(b) })
	return b, nil
}

// shortCodes is how many phrases have a code of one byte, in a codebook of some size.
func shortCodes(phrases int) int {
	const firstBytes = 256 - firstPhrase
	if phrases <= firstBytes {
		return phrases
	}
	// A first byte that is given to codes of two bytes makes room for 255 more phrases.
	return firstBytes - (phrases-firstBytes+254)/255
}

// Phrases returns the phrases in the order of their codes. The caller must not change them.
func (b *Book) Phrases() []string { return b.phrases }

// CodeSize is the number of bytes in the code of a phrase, given by its index.
func (b *Book) CodeSize(phrase int) int {
	if phrase < b.short {
		return 1
	}
	return 2
}
