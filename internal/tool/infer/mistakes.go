package infer

import (
	"errors"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/shardgen/shardgen/internal/tool/tabular"
)

// straySample is how many cells that are not numbers make a column plainly text.
const straySample = 100

// strays follows the cells that keep a column from being numbers, such as a row of totals.
type strays struct {
	numbers, others int64
	first           string
	line            int
	codes           bool // a leading zero shows that the column is text on purpose
}

func (s *strays) add(m tabular.Member, spelling tabular.Spelling, line int) {
	if s.others > straySample+s.numbers || s.codes {
		return
	}
	isNumber := m.Kind == tabular.Number
	if m.Kind == tabular.Cell {
		_, err := spelling.Number(m.Text)
		mark := code.FindString(m.Text)
		isNumber = mark == "" && (err == nil || errors.Is(err, tabular.ErrAmbiguous))
		s.codes = strings.HasPrefix(mark, "0")
	}
	if isNumber {
		s.numbers++
	} else if s.others++; s.others == 1 {
		s.first, s.line = strings.Clone(m.Text), line
	}
}

func (s *survey) warnOfStrays(c *column) {
	if x := c.strays; x.others > 0 && x.numbers > x.others && !x.codes {
		s.warnf(x.line, "column %q stays text, since %.60q is not a plain number as most of its cells are", c.name, x.first)
	}
}

// warnOfTwins names the first two labels that may be one, typed in two ways.
func (s *survey) warnOfTwins(c *column, labels []string) {
	seen := map[string]string{}
	for _, label := range labels {
		plain := strings.TrimSuffix(strings.ToLower(norm.NFKC.String(label)), ".")
		if twin, ok := seen[plain]; ok {
			s.warnf(s.table.Line, "column %q has the labels %+q and %+q, which differ only in spelling: if they are one, mend the file", c.name, twin, label)
			return
		}
		seen[plain] = label
	}
}
