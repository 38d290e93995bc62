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
	first           string // the first cell that is not a number
	line            int    // its line
	codes           bool   // a leading zero shows that the column is text on purpose
}

func (o *outliers) add(m tabular.Member, spelling tabular.Spelling, line int) {
	if o.others > maxOutliers+o.numbers || o.codes {
		return
	}
	isNumber := m.Kind == tabular.Number
	if m.Kind == tabular.Cell {
		_, err := spelling.Number(m.Text)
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
		o.first = strings.Clone(m.Text)
		o.line = line
	}
}

func (s *survey) warnOfOutliers(c *column) {
	if o := c.outliers; o.others > 0 && o.numbers > o.others && !o.codes {
		s.warnf(o.line, "column %q stays text, since %.60q is not a plain number as most of its cells are", c.name, o.first)
	}
}

func (s *survey) warnOfAmbiguity(c *column) {
	if cell := c.ambiguity(); cell != nil {
		s.warnf(cell.line, "column %q stays text, since %v", c.name, cell.err)
	}
}

// warnOfSimilarLabels names the first two labels that may be the same label, typed in two ways.
func (s *survey) warnOfSimilarLabels(c *column, labels []string) {
	seen := map[string]string{}
	for _, label := range labels {
		plain := strings.TrimSuffix(strings.ToLower(norm.NFKC.String(label)), ".")
		if earlier, ok := seen[plain]; ok {
			s.warnf(s.table.Line, "column %q has the labels %+q and %+q, which differ only in spelling: if they are one, mend the file", c.name, earlier, label)
			return
		}
		seen[plain] = label
	}
}
