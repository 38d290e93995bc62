package infer

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/google/uuid"

	"github.com/shardgen/shardgen/internal/tool/tabular"
)

const (
	maxLabels     = 300       // in one enum
	maxLabel      = 64        // the bytes of one label
	maxLabelBytes = 256 << 10 // in all enums, which keeps a schema within its limit
	rowsPerLabel  = 3         // with fewer rows for each label, new values are too likely
)

// A column tracks the types that could hold all of its cells so far.
type column struct {
	name    string
	cells   int64
	blanks  int64 // the cells that would be absent values if the column were not text
	empty   int64
	longest int
	labels  map[string]bool // nil once the texts would not make an enum

	number   numbers
	outliers outliers
	time     times
	notUUIDs bool // some cell is not a UUID

	bools       map[bool]bool // the values seen; nil once a cell is not a bool
	boolsInFull bool          // some bool is a word as long as "true"
}

func newColumn(name string) *column {
	return &column{name: name, labels: map[string]bool{}, bools: map[bool]bool{}}
}

// textOf returns what a string field would hold of a cell.
func textOf(m tabular.Member) string {
	if m.Kind == tabular.Cell {
		return tabular.Unguard(m.Text)
	}
	return m.Text
}

func (c *column) add(m tabular.Member, spelling tabular.Spelling, line int) {
	if m.Kind == tabular.Missing {
		return
	}
	c.cells++
	c.addText(textOf(m))
	if m.Text == "" || m.Kind == tabular.Cell && tabular.Blank(m.Text) {
		c.blanks++
		return
	}
	c.outliers.add(m, spelling, line)
	if !mayBe(m, tabular.Number) {
		c.number.failed = true
	}
	if c.number.possible() {
		c.number.add(m, spelling, line)
	}
	// JSON has no type for times, and writes them as strings.
	if !mayBe(m, tabular.String) {
		c.time.failed = true
	}
	if c.time.possible() {
		c.time.add(m.Text, spelling, line)
	}
	if !c.notUUIDs {
		c.notUUIDs = !isCanonicalUUID(m.Text)
	}
	if c.bools != nil {
		c.addBool(m)
	}
}

// mayBe reports whether a value can be read as a JSON type. JSON states the type of each value, and a
// CSV cell may be of any type.
func mayBe(m tabular.Member, kind tabular.Kind) bool { return m.Kind == tabular.Cell || m.Kind == kind }

func isCanonicalUUID(text string) bool {
	id, err := uuid.Parse(text)
	return err == nil && id.String() == text
}

// learnSpelling updates the file's spelling from a cell, while the column may be numbers or times.
func (c *column) learnSpelling(spelling *tabular.Spelling, m tabular.Member) {
	if c.number.possible() && m.Kind == tabular.Cell {
		spelling.LearnNumber(m.Text)
	} else if c.time.possible() {
		spelling.LearnTime(m.Text)
	}
}

func (c *column) addText(text string) {
	c.longest = max(c.longest, len(text))
	switch {
	case text == "":
		c.empty++
	case c.labels == nil || c.labels[text]:
	case len(c.labels) == maxLabels || !fitsLabel(text):
		c.labels = nil
	default:
		c.labels[strings.Clone(text)] = true
	}
}

// fitsLabel reports whether text can be an enum's label. It refuses #17, which stands for a code that
// has no label, and JSON's arrays and objects.
func fitsLabel(text string) bool {
	unprintable := func(r rune) bool { return !unicode.IsPrint(r) || r == utf8.RuneError }
	return len(text) <= maxLabel && text == strings.TrimSpace(text) && !strings.ContainsAny(text[:1], "#[{") &&
		!strings.ContainsFunc(text, unprintable)
}

// addBool does not count 0 and 1 as bools, so that a column of them becomes numbers.
func (c *column) addBool(m tabular.Member) {
	value, err := tabular.Bool(m.Text)
	if err != nil || !mayBe(m, tabular.Boolean) || m.Text == "0" || m.Text == "1" {
		c.bools = nil
		return
	}
	c.bools[value] = true
	if len(m.Text) >= len("true") {
		c.boolsInFull = true
	}
}

// ambiguity returns the cell whose two readings kept the column from being numbers or times.
func (c *column) ambiguity() *ambiguity {
	for _, t := range []trial{c.number.trial, c.time.trial} {
		if t.possible() && t.ambiguous != nil {
			return t.ambiguous
		}
	}
	return nil
}
