package infer

import (
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/shardgen/shardgen/internal/tool/tabular"
)

// units are those that a time may get, the coarsest first. Hours and minutes are left out, because
// times that are all whole hours or minutes may be so by chance.
var units = []struct {
	name string
	tick time.Duration
}{{"d", 24 * time.Hour}, {"s", time.Second}, {"ms", time.Millisecond}, {"us", time.Microsecond}, {"ns", time.Nanosecond}}

var hasOffset = regexp.MustCompile(`:.*[+-][0:]*[1-9][\d:]*( UTC)?$`)

// times is the range and the precision of a column's times.
type times struct {
	trial
	seen       bool
	lo, hi     time.Time
	unit       int      // an index of units
	showsOrder bool     // some cell shows the order of day and month
	guessed    *reading // the first date that took its order from other cells
	offset     *reading // the first time that is not in UTC
}

// add returns the cell's time in one spelling, or "".
func (ts *times) add(cell string, s *study) string {
	t, err := s.spelling.Time(cell)
	if err == nil {
		err = s.checkTime(cell)
	}
	if err != nil {
		ts.fail(err, s.at)
		return ""
	}
	ts.showsOrder = ts.showsOrder || tabular.OrderOf(cell) != 0
	if ts.guessed == nil && s.learntOrder && !ts.showsOrder {
		if _, err := (tabular.Spelling{}).Time(cell); err != nil {
			ts.guessed = &reading{strings.Clone(cell), t.Format("2 January 2006"), s.at}
		}
	}
	if ts.offset == nil && hasOffset.MatchString(cell) {
		ts.offset = &reading{strings.Clone(cell), t.Format(time.RFC3339Nano), s.at}
	}
	if !ts.seen || t.Before(ts.lo) {
		ts.lo = t
	}
	if !ts.seen || t.After(ts.hi) {
		ts.hi = t
	}
	ts.seen = true
	for !t.Truncate(units[ts.unit].tick).Equal(t) {
		ts.unit++
	}
	return t.Format(time.RFC3339Nano)
}

// field widens the default range, 1970 to 2200, by whole centuries. It reports false for years that no
// time field holds.
func (ts *times) field() (Field, bool) {
	unit := units[ts.unit].name
	f := Field{Type: "time", Settings: []string{"unit: " + unit}, bytes: 8}
	f.Seen = ts.lo.Format(time.DateOnly) + " to " + ts.hi.Format(time.DateOnly)
	first, last := 1970, 2200
	if ts.lo.Year() < first {
		first = max((ts.lo.Year()-20)/100*100, 2)
		f.Settings = append(f.Settings, fmt.Sprintf("min: %04d-01-01", first))
	}
	if ts.hi.Year() >= last {
		last = min(ts.hi.Year()/100*100+199, 9999)
		f.Settings = append(f.Settings, fmt.Sprintf("max: %d-12-31T23:59:59.999999999Z", last))
	}
	inRange := first <= ts.lo.Year() && ts.hi.Year() <= last
	fitsInt64 := unit != "ns" || first >= 1678 && last <= 2261
	return f, inRange && fitsInt64
}
