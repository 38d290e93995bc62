// Package train learns a codebook from a sample of a collection's entries.
//
// Learning starts with no phrases. Each round encodes the sample with the phrases so far, and then keeps those that
// save most, among the phrases that were used and the pairs of them that followed each other.
package train

import (
	"errors"
	"fmt"

	"github.com/shardgen/shardgen/internal/format/codebook"
)

// LeastEntries is in how many entries a phrase must occur, so that a codebook does not hold one person's data.
const LeastEntries = 8

// One entry in heldOutShare is kept out of the learning, to measure the saving on.
const heldOutShare = 10

// Result is a codebook, and how it does on entries that it was not learnt from.
type Result struct {
	File codebook.File `json:"-"`

	Phrases int `json:"phrases"`
	Trained int `json:"trained_on"` // entries
	Tested  int `json:"tested_on"`

	// These are the mean bytes of a tested entry's record.
	Before float64 `json:"bytes_before"`
	After  float64 `json:"bytes_after"`
}

// FileText returns the codebook's file.
func (r Result) FileText() string {
	const heading = "# Written by shardgen train. Review it for private data, commit it, and do not edit it once it is in use.\n"
	return heading + r.File.Text()
}

// ErrNothingToLearn is the error for a sample that gives no phrase.
var ErrNothingToLearn = errors.New("there is nothing to learn")

// Train learns a codebook from the sample. The same entries give the same codebook, in whatever order they came.
func (s *Sample) Train() (Result, error) {
	texts := s.texts()
	if len(texts) < heldOutShare {
		return Result{}, fmt.Errorf("%w: that takes at least %d entries, and better some thousands, but the source has %d",
			ErrNothingToLearn, heldOutShare, len(texts))
	}
	tested := texts[:len(texts)/heldOutShare]
	trained := texts[len(tested):]
	book := learn(trained)
	if len(book.Phrases()) == 0 {
		return Result{}, fmt.Errorf("%w: no text occurs in %d of the %d entries", ErrNothingToLearn, LeastEntries, len(trained))
	}

	var before, after int
	var codes []byte
	for _, text := range tested {
		codes = book.Encode(codes[:0], text)
		before += len(text)
		after += len(codes)
	}
	n := len(tested)
	return Result{
		File:    codebook.File{Book: book, Mean: int64((after + n - 1) / n)},
		Phrases: len(book.Phrases()), Trained: len(trained), Tested: n,
		Before: float64(s.fixed) + float64(before)/float64(n),
		After:  float64(s.fixed) + float64(after)/float64(n),
	}, nil
}
