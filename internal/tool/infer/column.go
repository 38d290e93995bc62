package infer

import (
	"errors"
	"fmt"
	"maps"
	"math/bits"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/google/uuid"

	"github.com/shardgen/shardgen/internal/tool/tabular"
)

const (
	maxLabels     = 300
	maxLabel      = 64
	maxLabelBytes = 256 << 10 // in all enums, which keeps a schema within its limit
	rowsPerLabel  = 3         // with fewer, new values are too likely
)

// A column is what its cells could all be.
type column struct {
	name          string
	cells, blanks int64 // a blank would be no value in a column that is not text
	empty         int64
	longest       int
	labels        map[string]bool // nil once they would not make an enum

	number        numbers
	strays        strays
	time          times
	truths        map[bool]bool // those seen; nil once a cell is neither
	spelt, notIDs bool          // a truth is spelt in full; a cell is no UUID
}

// A trial follows whether every cell reads as one type.
type trial struct {
	failed    bool
	ambiguous *doubt // the first cell that has two readings
}

type doubt struct {
	line int
	err  error
}

func (t *trial) possible() bool { return !t.failed }
func (t *trial) sound() bool    { return !t.failed && t.ambiguous == nil }

// passes notes the outcome of reading a cell.
func (t *trial) passes(err error, line int) bool {
	if !errors.Is(err, tabular.ErrAmbiguous) {
		t.failed = t.failed || err != nil
	} else if t.ambiguous == nil {
		t.ambiguous = &doubt{line, err}
	}
	return err == nil
}

func newColumn(name string) *column {
	return &column{name: name, labels: map[string]bool{}, truths: map[bool]bool{}}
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
	c.strays.add(m, spelling, line)
	// JSON says what its values are, but has no type for times and UUIDs.
	may := func(kind tabular.Kind) bool { return m.Kind == tabular.Cell || m.Kind == kind }
	if c.number.failed = c.number.failed || !may(tabular.Number); c.number.possible() {
		c.number.add(m, spelling, line)
	}
	if c.time.failed = c.time.failed || !may(tabular.String); c.time.possible() {
		c.time.add(m.Text, spelling, line)
	}
	if !c.notIDs {
		id, err := uuid.Parse(m.Text)
		c.notIDs = err != nil || id.String() != m.Text
	}
	if c.truths != nil {
		c.addTruth(m.Text, may(tabular.Boolean))
	}
}

// teach lets a cell show the file's spelling, while its column may be numbers or times.
func (c *column) teach(spelling *tabular.Spelling, m tabular.Member) {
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

// fitsLabel also refuses #17, which stands for a code that has no label, and JSON's arrays and objects.
func fitsLabel(text string) bool {
	unprintable := func(r rune) bool { return !unicode.IsPrint(r) || r == utf8.RuneError }
	return len(text) <= maxLabel && text == strings.TrimSpace(text) && !strings.ContainsAny(text[:1], "#[{") &&
		!strings.ContainsFunc(text, unprintable)
}

// addTruth leaves 0 and 1 to the numbers.
func (c *column) addTruth(text string, allowed bool) {
	truth, err := tabular.Bool(text)
	if err != nil || !allowed || text == "0" || text == "1" {
		c.truths = nil
		return
	}
	c.truths[truth], c.spelt = true, c.spelt || len(text) >= len("true")
}

// doubt returns the cell whose two readings kept the column from being numbers or times.
func (c *column) doubt() *doubt {
	for _, t := range []trial{c.number.trial, c.time.trial} {
		if t.possible() && t.ambiguous != nil {
			return t.ambiguous
		}
	}
	return nil
}

func (c *column) key() Field {
	f := Field{Type: "string", Seen: "text of up to " + count(c.longest, "byte")}
	switch whole, ok := c.number.key(); {
	case c.blanks > 0:
	case ok:
		f = whole
	case !c.notIDs:
		f = Field{Type: "uuid", Seen: "UUIDs"}
	}
	f.Column, f.Name = c.name, "key"
	return f
}

// field takes the bytes of an enum's labels from labelRoom. JSON may give a column fewer cells than rows.
func (c *column) field(rows int64, labelRoom *int) Field {
	f, typed := c.typed()
	absent := rows - c.cells
	if typed {
		absent += c.blanks
	} else {
		f = c.text(labelRoom)
	}
	if absent > 0 && f.Type != "string" {
		f.Settings, f.bytes = append(f.Settings, "optional: true"), f.bytes+1
		f.Seen += fmt.Sprintf(", %d absent", absent)
	}
	f.Column = c.name
	return f
}

func (c *column) typed() (Field, bool) {
	switch {
	case c.blanks == c.cells:
		return Field{}, false
	case c.number.sound():
		return c.number.field(c.name)
	case c.time.sound():
		return c.time.field()
	case !c.notIDs:
		return Field{Type: "uuid", Seen: "UUIDs", bytes: 16}, true
	}
	// A column that is all NO may be a country.
	return Field{Type: "bool", Seen: "true or false", bytes: 1}, c.truths != nil && (c.spelt || len(c.truths) == 2)
}

func (c *column) text(labelRoom *int) Field {
	labels := slices.Sorted(maps.Keys(c.labels))
	size := len(strings.Join(labels, `", "`))
	if n := len(labels); n > 0 && int64(n*rowsPerLabel) <= c.cells-c.empty && size <= *labelRoom && c.doubt() == nil {
		*labelRoom -= size
		return Field{Labels: labels, Seen: "an enum of " + count(n, "label"), bytes: 2}
	}
	f := Field{Type: "string", Seen: "text of up to " + count(c.longest, "byte"), longest: c.longest}
	if c.empty == c.cells {
		f.Seen = "always empty"
	}
	f.limit(int(roundUp(max(2*float64(c.longest), 20))))
	return f
}

// limit sets the max of a string.
func (f *Field) limit(most int) {
	f.Settings, f.bytes = []string{fmt.Sprint("max: ", most)}, most+2
}

// enumBits leaves room for as many labels again.
func enumBits(labels int) int { return max(bits.Len(uint(2*labels)), 3) }

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
