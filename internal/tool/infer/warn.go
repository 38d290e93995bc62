package infer

import (
	"errors"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/shardgen/shardgen/internal/tool/tabular"
)

// maxOutliers is by how many the other cells must outnumber the numbers for a column to be plainly text.
const maxOutliers = 100

// outliers tracks the cells that keep a column from being numbers, such as a row of totals.
type outliers struct {
	numbers, others int64  // how many cells are numbers, and how many are not
	first           string // the start of the first cell that is not a number
	at              place
	codes           bool // a leading zero shows that the column is text on purpose
}

func (o *outliers) add(m tabular.Member, s *study) {
	if o.others > maxOutliers+o.numbers || o.codes {
		return
	}
	isNumber := m.Kind == tabular.Number
	if m.Kind == tabular.Cell {
		_, err := s.spelling.Number(m.Text)
		codeStart := code.FindString(m.Text)
		isNumber = codeStart == "" && (err == nil || errors.Is(err, tabular.ErrAmbiguous))
		o.codes = strings.HasPrefix(codeStart, "0")
	}
	if isNumber {
		o.numbers++
		return
	}
	o.others++
	if o.others == 1 {
		o.first = strings.Clone(tabular.Brief(m.Text))
		o.at = s.at
	}
}

// exist reports whether the column would be numbers without a minority of its cells.
func (o *outliers) exist() bool { return o.others > 0 && o.numbers > o.others && !o.codes }

// warnOf adds the warnings about one field, and none about the fields within it.
func (s *study) warnOf(f *Field) {
	c := f.from
	if c == nil {
		return
	}
	_, isTyped := c.typedField()
	switch {
	case f.Labels != nil:
		s.warnOfSimilarLabels(c, f.Labels)
	case isTyped:
		s.warnOfMerge(c)
		s.warnOfReadings(c)
	case c.guarded != nil && c.needsGuard:
		s.warnf(c.guarded.at, "in column %q, %.60q is read as %.60q, as if export had written it, but other such cells have no apostrophe: "+
			"if it is part of the text, write two", c.path, c.guarded.cell, c.guarded.value)
	case c.ambiguity() != nil:
		s.warnf(c.ambiguity().at, "column %q stays text, since %v", c.path, c.ambiguity().err)
	case c.number.certain() && c.looksLikeVersions():
		m := c.spelled.fractions
		s.warnf(m.at, "column %q stays text, since %.60q and %.60q would be one number%s", c.path, m.first, m.second, s.ifNumbers(m.first))
	case f.Type == "string" || f.Type == "json":
		s.warnOfOutliers(c)
	}
}

// ifNumbers ends a warning with the flag that makes a file's fractions numbers.
func (s *study) ifNumbers(cell string) string {
	switch {
	case s.live:
		return ""
	case strings.Contains(cell, ","):
		return "; if they are, pass --decimal comma"
	}
	return "; if they are, pass --decimal point"
}

func (s *study) warnOfOutliers(c *column) {
	if o := c.outliers; o.exist() {
		s.warnf(o.at, "column %q stays text, since %.60q is not a plain number as most of its cells are", c.path, o.first)
	}
}

// warnOfMerge names two different texts of a typed column that become one value, or that show that some may.
func (s *study) warnOfMerge(c *column) {
	const advice = "if the difference matters, make the field a string"
	padded, short := c.number.padded, c.number.shortest
	switch m := c.spelled.merge; {
	case m != nil:
		s.warnf(m.at, "in column %q, %.60q and %.60q become one value: %s", c.path, m.first, m.second, advice)
	case c.number.certain() && 0 < short.places && short.places < padded.places:
		s.warnf(padded.at, "column %q has both %.60q and %.60q, and a number does not keep its last zeros: %s", c.path, short.cell, padded.cell, advice)
	}
}

// warnOfReadings names a cell of a typed column that loses something, or that its own column does not explain.
func (s *study) warnOfReadings(c *column) {
	if r := c.number.grouped; r != nil && !c.number.provesGrouping && s.spelling.DecimalMark == 0 {
		s.warnf(r.at, "in column %q, %.60q is read as the number %.60s: if it is a fraction, pass --decimal; if it is text, make the field a string", c.path, r.cell, r.value)
	}
	if r := c.time.guessed; r != nil && !c.time.showsOrder {
		s.warnf(r.at, "in column %q, %.60q is read as %s, in the order of another column: if that is wrong, pass --dates", c.path, r.cell, r.value)
	}
	if r := c.time.offset; r != nil {
		s.warnf(r.at, "in column %q, %.60q is stored as %s: if its offset matters, make the field a string", c.path, r.cell, r.value)
	}
}

// warnOfSimilarLabels names the first two labels that may be the same label, typed in two ways.
func (s *study) warnOfSimilarLabels(c *column, labels []string) {
	seen := map[string]string{}
	for _, label := range labels {
		plain := strings.TrimSuffix(strings.ToLower(norm.NFKC.String(label)), ".")
		if earlier, ok := seen[plain]; ok {
			s.warnf(s.start, "column %q has the labels %+q and %+q, which differ only in spelling: if they are one, correct the data", c.path, earlier, label)
			return
		}
		seen[plain] = label
	}
}
