package schema

import (
	"cmp"
	"maps"
	"math"
	"strings"
	"time"

	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/schema/internal/source"
)

type timeCoder struct{}

func (timeCoder) traits() typeTraits {
	return typeTraits{names: map[string]int{"time": 0}, settings: []string{"unit", "min", "max"}}
}

func (timeCoder) read(f *fieldDecl, s *fieldSettings) {
	n := s.Get("unit")
	if n == nil {
		s.reportMissing("a unit", "unit: s")
	}
	unit, ok := n.Word("unit")
	if !ok {
		return
	}
	f.layout.Unit = cmp.Or(unitWords[strings.TrimSuffix(unit, "s")], strings.TrimPrefix(unit, "1"))
	if f.layout.Tick() == 0 {
		n.Errorf("unknown unit %s; %s", source.Quote(unit), s.report.Hint(unit, maps.Keys(unitWords), "use ns, us, ms, s, m, h or d"))
		return
	}
	lo, loOK := readInstant(s.Get("min"), "min", f.layout.Tick(), 1970)
	hi, hiOK := readInstant(s.Get("max"), "max", f.layout.Tick(), 2200)
	switch {
	case !loOK || !hiOK:
	case s.Get("max") != nil:
		setRange(f, s.Get("max"), lo, hi)
	default:
		setRange(f, s.Get("min"), lo, hi)
	}
}

func (timeCoder) describe(f *layout.Field, _ lockNames) string {
	return "time in " + f.Unit + " from " + f.Range()
}

func (timeCoder) goType(*layout.Field, goNames) string { return "time.Time" }

// unitWords are the long names of time units, which may also end in s.
var unitWords = map[string]string{
	"nanosecond": "ns", "microsecond": "us", "millisecond": "ms", "second": "s", "minute": "m", "hour": "h", "day": "d",
}

// readInstant returns a bound in units since 1970. Without n, the bound is the start of the default year.
// A max is rounded down like any value; a min is not, since that would let in earlier times.
func readInstant(n *source.Node, what string, unit time.Duration, defaultYear int) (int64, bool) {
	t := time.Date(defaultYear, 1, 1, 0, 0, 0, 0, time.UTC)
	var err error
	if n != nil {
		t, err = parseDateOrTime(n.Text)
	}
	// With a lower bound of 1, the code is the count of units itself.
	code, _ := layout.TimeCode(t, unit, 1, math.MaxInt64)
	switch year := t.UTC().Year(); {
	case err != nil:
		n.Errorf("%s must be a time, written like 2020-01-01 or 2020-01-01T12:00:00Z, not %s", what, source.Quote(n.Text))
	case unit == time.Nanosecond && (year < 1678 || year > 2261):
		n.Errorf("%s must be in the years 1678 to 2261 for the unit ns; use us for a wider range", what)
	case year < 2 || year > 9999:
		n.Errorf("%s must be in the years 2 to 9999", what)
	case what == "min" && !layout.TimeOf(1, unit, int64(code)).Equal(t):
		n.Errorf("min %s is not at the start of a unit in UTC; round it, or use a finer unit", n.Text)
	default:
		return int64(code), true
	}
	return 0, false
}

func parseDateOrTime(text string) (time.Time, error) {
	if t, err := time.Parse(time.DateOnly, text); err == nil {
		return t, nil
	}
	return time.Parse(time.RFC3339, text)
}
