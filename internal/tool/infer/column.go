package infer

import (
	"net/netip"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/google/uuid"

	"github.com/shardgen/shardgen/internal/tool/tabular"
)

// minHexDigits keeps words such as "face" and short codes from being taken for a digest.
const minHexDigits = 16

// A column tracks the types that could hold all of its cells so far. Its cells may also be one member of some JSON
// objects, or the items of some arrays.
type column struct {
	*study
	path  string // its name, after those of the columns that it lies within
	depth int    // 0 for a column of the entries themselves

	cells  int64
	nulls  int64
	blanks int64 // the cells that would be absent values if the column were not text; nulls are among them
	kinds  kindSet

	longest     int // of its cells as text
	longestJSON int // and at most, as JSON
	notUTF8     bool
	labels      labels
	guarded     *reading // the first cell that has lost an apostrophe
	needsGuard  bool     // some cell lacks the apostrophe that export would give it

	number   numbers
	outliers outliers
	time     times
	spelled  spellings

	notUUIDs  bool // some cell is not a UUID
	notIPs    bool
	notHex    bool
	hasLetter bool // some cell has a hex digit that is a letter
	hexDigits int  // that each cell has

	bools       map[bool]bool // the values seen; nil once a cell is not a bool
	boolsInFull bool          // some bool is a word as long as "true"

	object       *record // of its JSON objects, or nil
	array        *list   // of its JSON arrays, or nil
	holdsObjects bool    // some array starts with an object
}

// wholeValue is the depth of a column that holds an entry's whole value.
const wholeValue = -1

// A kindSet has a bit for each kind of cell.
type kindSet uint16

func setOf(kinds ...tabular.Kind) (s kindSet) {
	for _, k := range kinds {
		s |= 1 << k
	}
	return s
}

// hasOnly reports whether some cell has a value, and every such cell is of one kind.
func (c *column) hasOnly(kind tabular.Kind) bool { return c.kinds&^setOf(tabular.Null) == setOf(kind) }

func (s *study) newColumn(path string, depth int) *column {
	return &column{study: s, path: path, depth: depth, bools: map[bool]bool{}}
}

// textOf returns what a string field would hold of a cell.
func (s *study) textOf(m tabular.Member) string {
	if m.Kind == tabular.Cell && !s.live {
		return tabular.Unguard(m.Text)
	}
	return m.Text
}

func (c *column) add(m tabular.Member) {
	if m.Kind == tabular.Missing {
		return
	}
	c.cells++
	c.kinds |= setOf(m.Kind)
	c.addText(c.textOf(m))
	c.noteGuard(m)
	if m.Kind == tabular.Null {
		c.nulls++
	}
	if m.Text == "" || m.Kind == tabular.Cell && tabular.Blank(m.Text) {
		c.blanks++
		c.spelled.addBlank(m.Text, c.at)
		return
	}
	c.addNested(m)
	c.addIdentifier(m)
	c.outliers.add(m, c.study)

	value, isTyped := c.addTyped(m)
	if isTyped {
		c.spelled.add(value, m.Text, c.study)
	} else {
		c.spelled.forget(c.study)
	}
}

func (c *column) addText(text string) {
	if c.kinds&setOf(tabular.String) == 0 {
		c.longestJSON = max(c.longestJSON, len(text))
	} else {
		c.longestJSON = max(c.longestJSON, quotedLength(text))
	}
	c.longest = max(c.longest, len(text))
	c.notUTF8 = c.notUTF8 || !utf8.ValidString(text)
	c.labels.add(text)
}

// quotedLength is at least the length of a text as a JSON string.
func quotedLength(text string) int {
	const quotes, longestEscape = 2, len(`\u0000`)
	length := len(text) + quotes
	for _, b := range []byte(text) {
		if b < ' ' || b == '"' || b == '\\' || b == "\u2028"[0] {
			length += longestEscape - 1
		}
	}
	return length
}

// noteGuard looks for a column in which both '=1 and =1 may occur, which are one text.
func (c *column) noteGuard(m tabular.Member) {
	if m.Kind != tabular.Cell || c.live {
		return
	}
	if text := tabular.Unguard(m.Text); text == m.Text {
		c.needsGuard = c.needsGuard || tabular.Guard(text) != text
	} else if c.guarded == nil {
		c.guarded = &reading{strings.Clone(m.Text), strings.Clone(text), c.at}
	}
}

// addTyped tries a cell as a number, a time and a bool. While the column may be one of those, it returns the cell's
// value in a form that does not depend on its spelling.
func (c *column) addTyped(m tabular.Member) (value string, isTyped bool) {
	if !mayBe(m, tabular.Number) {
		c.number.failed = true
	}
	if c.number.possible() {
		value = c.number.add(m, c.study)
	}
	// JSON has no type for times, and writes them as strings.
	if !mayBe(m, tabular.String) {
		c.time.failed = true
	}
	if c.time.possible() {
		value += c.time.add(m.Text, c.study)
	}
	if c.bools != nil {
		value += c.addBool(m)
	}
	return value, c.number.certain() || c.time.certain() || c.bools != nil
}

// mayBe reports whether a value can be read as a JSON type. JSON states the type of each value, and a
// CSV cell may be of any type.
func mayBe(m tabular.Member, kind tabular.Kind) bool { return m.Kind == tabular.Cell || m.Kind == kind }

// addIdentifier tries a cell as each type that has one spelling, and accepts only that.
func (c *column) addIdentifier(m tabular.Member) {
	isText := mayBe(m, tabular.String)
	c.notUUIDs = c.notUUIDs || !isText || !isCanonicalUUID(m.Text)
	c.notIPs = c.notIPs || !isText || !isCanonicalIP(m.Text)
	if c.hexDigits == 0 {
		c.hexDigits = len(m.Text)
	}
	c.notHex = c.notHex || !isText || len(m.Text) != c.hexDigits || !isHex(m.Text)
	c.hasLetter = c.hasLetter || !c.notHex && strings.ContainsAny(m.Text, "abcdef")
}

func isCanonicalUUID(text string) bool {
	id, err := uuid.Parse(text)
	return err == nil && id.String() == text
}

func isCanonicalIP(text string) bool {
	address, err := netip.ParseAddr(text)
	return err == nil && address.Zone() == "" && address.String() == text
}

func isHex(text string) bool {
	const longestDigest = 128
	return minHexDigits <= len(text) && len(text) <= longestDigest && len(text)%2 == 0 && strings.Trim(text, "0123456789abcdef") == ""
}

// addBool does not count 0 and 1 as bools, so that a column of them becomes numbers. It returns the value's name,
// or "" if the cell is no bool.
func (c *column) addBool(m tabular.Member) string {
	value, err := tabular.Bool(m.Text)
	if err != nil || !mayBe(m, tabular.Boolean) || m.Text == "0" || m.Text == "1" {
		c.bools = nil
		return ""
	}
	c.bools[value] = true
	if len(m.Text) >= len("true") {
		c.boolsInFull = true
	}
	return strconv.FormatBool(value)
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
