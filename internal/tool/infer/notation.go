package infer

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/shardgen/shardgen/internal/tool/tabular"
)

// A notation is the one way in which a file writes numbers and dates. The first evidence settles it, and a cell
// that contradicts it is ambiguous. So an import, which learns from the whole file, reads each cell as the guess did.
type notation struct {
	spelling    tabular.Spelling
	mark        tabular.Mark
	order       tabular.Order
	learntOrder bool // a cell has shown the order, which is otherwise only assumed

	learnsNothing bool // each cell stands alone
	semicolons    bool // separate the cells, as they do where a comma is the decimal mark
}

// provesComma matches a number whose comma cannot separate the items of a list, as that of 2,4 can.
var provesComma = regexp.MustCompile(`,0\d|\d\D\d{3},\d`)

// lookAhead settles what the first rows show.
func (n *notation) lookAhead(t *tabular.Table) {
	var points []string
	rows := t.Ahead()
	for i := range t.Columns {
		c := (&study{notation: notation{spelling: t.Spelling, learnsNothing: true}}).newColumn("", maxDepth)
		for _, row := range rows {
			c.add(t.At(row, i))
		}
		for _, row := range rows {
			switch cell := row.Cells[i]; {
			case c.time.possible():
				_ = n.checkTime(cell) // A contradiction is found when its row is added.
			case !c.number.possible() || t.JSON || isCanonicalIP(cell):
			case tabular.MarkOf(cell) == tabular.Point:
				points = append(points, cell)
			case tabular.MarkOf(cell) == tabular.Comma && (n.semicolons || provesComma.MatchString(cell)):
				n.settleMark(cell)
			}
		}
	}
	if n.mark == 0 && points != nil {
		n.settleMark(points[0])
	}
}

func (n *notation) settleMark(cell string) {
	n.mark = tabular.MarkOf(cell)
	n.spelling.LearnNumber(cell)
}

// checkNumber returns the mark that a cell shows. It is an error if the file is not known to have that mark.
func (n *notation) checkNumber(cell string) (tabular.Mark, error) {
	if n.learnsNothing || n.spelling.DecimalMark != 0 {
		return 0, nil
	}
	switch mark := tabular.MarkOf(cell); {
	case mark == tabular.Comma && isCanonicalIP(cell):
		return 0, fmt.Errorf("%q is %w: pass --decimal comma if it is a number, and no IP address", cell, tabular.ErrAmbiguous)
	case mark == 0 || mark == n.mark:
		return mark, nil
	case n.mark == 0 && (mark == tabular.Point || n.semicolons):
		n.settleMark(cell)
		return mark, nil
	default:
		number, _ := tabular.Spelling{}.Number(cell) // It has one reading.
		return 0, fmt.Errorf("%.60q is %w: pass --decimal %s if it is the number %.60s", cell, tabular.ErrAmbiguous, mark, number)
	}
}

// checkTime returns an error for a date whose order of day and month is not that of the file.
func (n *notation) checkTime(cell string) error {
	if n.learnsNothing || n.spelling.Dates != 0 {
		return nil
	}
	order := tabular.OrderOf(cell)
	switch {
	case order == 0 && n.order == 0 && isDottedEitherWay(cell):
		n.order = tabular.DayFirst // which is how it is read, although it teaches nothing
	case order == 0:
	case n.order == 0 || n.order == order:
		n.order = order
		n.learntOrder = true
		n.spelling.LearnTime(cell)
	default:
		return fmt.Errorf("%.60q is %w, since other dates of the file are in the order %s: write all in one order, and pass it with --dates",
			cell, tabular.ErrAmbiguous, n.order)
	}
	return nil
}

// isDottedEitherWay reports whether a cell is a date such as 01.02.2024.
func isDottedEitherWay(cell string) bool {
	if strings.Count(cell, ".") < 2 {
		return false
	}
	usual, usualErr := tabular.Spelling{}.Time(cell)
	other, otherErr := tabular.Spelling{Dates: tabular.MonthFirst}.Time(cell)
	return errors.Join(usualErr, otherErr) == nil && !usual.Equal(other)
}

// forImport returns the file's spelling. It states outright what an import could not learn from the columns that have
// become numbers and times.
func (n *notation) forImport(g *Guess) tabular.Spelling {
	var hasNumbers, showsMark, hasTimes, showsOrder bool
	note := func(f *Field) {
		isNumber := f.bytes > 0 && f.Labels == nil && f.from.number.certain()
		hasNumbers = hasNumbers || isNumber
		showsMark = showsMark || isNumber && f.from.number.showsMark
		hasTimes = hasTimes || f.Type == "time"
		showsOrder = showsOrder || f.Type == "time" && f.from.depth == 0 && f.from.time.showsOrder
	}
	g.Key.each(note)
	g.eachField(note)

	spelling := n.spelling
	if hasNumbers && !showsMark && spelling.DecimalMark == 0 {
		spelling.DecimalMark = n.mark
	}
	if hasTimes && !showsOrder && spelling.Dates == 0 && n.learntOrder {
		spelling.Dates = n.order
	}
	return spelling
}
