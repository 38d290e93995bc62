package source

import (
	"iter"
	"strings"
)

// maxEffort bounds the work on near matches in one report, so that many mistakes among many names
// do not take quadratic time. Past it, messages lose their suggestion.
const maxEffort = 20_000_000

// Nearest returns the candidate that word is most likely a misspelling of, or "". Ties go to the
// first in alphabetical order.
func (r *Report) Nearest(word string, candidates iter.Seq[string]) string {
	typed := []rune(strings.ToLower(word))
	best := ""
	least := min((len(typed)+1)/3, 3)
	for candidate := range candidates {
		r.effort += (len(word) + 8) * (len(candidate) + 8)
		if r.effort > maxEffort {
			return ""
		}
		d := distance(typed, []rune(strings.ToLower(candidate)))
		if d < least || d == least && (best == "" || candidate < best) {
			best, least = candidate, d
		}
	}
	return best
}

// Hint ends a message with the near match of word, or else with the advice given.
func (r *Report) Hint(word string, candidates iter.Seq[string], otherwise string) string {
	if near := r.Nearest(word, candidates); near != "" {
		return "did you mean " + Quote(near) + "?"
	}
	return otherwise
}

// distance counts the insertions, deletions, changes and swaps of neighbours that turn a into b.
func distance(a, b []rune) int {
	older := make([]int, len(b)+1)
	above := make([]int, len(b)+1)
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		// Reuse the oldest row for the new one.
		spare := older
		older = above
		above = row
		row = spare
		row[0] = i + 1
		for j := range b {
			change := above[j]
			if a[i] != b[j] {
				change++
			}
			row[j+1] = min(change, above[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
