package infer

import "fmt"

// A study is what all the columns of one body of data share.
type study struct {
	notation

	// live is set for data in Redis, which programs have written and are still writing. Its text is taken byte for
	// byte, its numbers have one notation, and its counters get more room.
	live bool

	start    place              // of the header, or the pattern
	at       place              // of the entry that is being added
	describe func(place) string // for the start of a message
	warnings []string

	nested     int // the columns that lie within others
	labelBytes int // of the enums so far
	spellings  spellingBudget
}

// A place is a line of a file, or a Redis key.
type place struct {
	line int
	key  string
}

func (s *study) warnf(at place, format string, args ...any) {
	s.warnings = append(s.warnings, s.describe(at)+": warning: "+fmt.Sprintf(format, args...))
}
