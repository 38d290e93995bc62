package infer

import (
	"fmt"
	"time"

	"github.com/shardgen/shardgen/internal/tool/tabular"
)

// units are those that a time may get, the coarsest first. Whole hours and minutes are taken for chance.
var units = []struct {
	name string
	tick time.Duration
}{{"d", 24 * time.Hour}, {"s", time.Second}, {"ms", time.Millisecond}, {"us", time.Microsecond}, {"ns", time.Nanosecond}}

// times is the range and the precision of a column's times.
type times struct {
	trial
	seen   bool
	lo, hi time.Time
	unit   int
}

func (ts *times) add(cell string, spelling tabular.Spelling, line int) {
	t, err := spelling.Time(cell)
	if !ts.passes(err, line) {
		return
	}
	if !ts.seen || t.Before(ts.lo) {
		ts.lo = t
	}
	if !ts.seen || t.After(ts.hi) {
		ts.hi = t
	}
	for ts.seen = true; !t.Truncate(units[ts.unit].tick).Equal(t); {
		ts.unit++
	}
}

// field widens the default range, 1970 to 2200, by whole centuries. It is false for years that no time holds.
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
	return f, first <= ts.lo.Year() && ts.hi.Year() <= last && (unit != "ns" || first >= 1678 && last <= 2261)
}
