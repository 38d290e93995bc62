// Package source reads text and YAML files into trees that know their positions, and gathers the
// problems found in them. It knows nothing of what a schema or a lock means.
//
// The accessors of [Node] report what is wrong and return a zero value, and a nil Node is one that
// is absent or already reported. So a caller reads on after a mistake, and each is reported once.
package source

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Pos is a place in a file. Line and Col count from 1, and Col counts characters.
type Pos struct {
	File      string
	Line, Col int
}

func (p Pos) String() string { return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Col) }

// Start is the position of a problem that concerns a whole file.
func Start(file string) Pos { return Pos{file, 1, 1} }

// Problem is a message about a place.
type Problem struct {
	Pos     Pos
	Message string
}

func (p Problem) String() string { return p.Pos.String() + ": " + p.Message }

// Report gathers problems. The zero value is ready.
type Report struct {
	problems []Problem
	effort   int // spent on near matches
}

// Addf records a problem. Its message stays on one line, whatever text it cites.
func (r *Report) Addf(pos Pos, format string, args ...any) {
	r.problems = append(r.problems, Problem{pos, strings.ReplaceAll(fmt.Sprintf(format, args...), "\n", " ")})
}

// Len is the number of problems so far. Comparing it before and after a step tells whether it failed.
func (r *Report) Len() int { return len(r.problems) }

// Sorted returns the problems by position, without the repeats that aliases cause.
func (r *Report) Sorted() []Problem {
	sorted := slices.SortedFunc(slices.Values(r.problems), func(a, b Problem) int {
		return cmp.Or(
			strings.Compare(a.Pos.File, b.Pos.File),
			cmp.Compare(a.Pos.Line, b.Pos.Line),
			cmp.Compare(a.Pos.Col, b.Pos.Col),
			strings.Compare(a.Message, b.Message),
		)
	})
	return slices.Compact(sorted)
}

// Quote quotes a user's text for a message, and shortens it when it is long.
func Quote(text string) string {
	const most = 80
	if len(text) > most {
		return fmt.Sprintf("%q...", strings.ToValidUTF8(text[:most], ""))
	}
	return fmt.Sprintf("%q", text)
}

// OneOf lists choices as "a, b or c".
func OneOf(choices []string) string {
	last := len(choices) - 1
	if last < 1 {
		return strings.Join(choices, "")
	}
	return strings.Join(choices[:last], ", ") + " or " + choices[last]
}
