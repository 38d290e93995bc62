package schema

import (
	"maps"
	"math"
	"math/big"
	"math/bits"
	"regexp"
	"strings"
	"time"

	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/schema/internal/source"
)

// readLength reads the size or max of a string or bytes.
func readLength(f *fieldDecl, s *fieldSettings) {
	switch size, most := s.Get("size"), s.Get("max"); {
	case size != nil && most != nil:
		s.Key("max").Errorf("%s has both size (a fixed width) and max (a variable one); keep one", f)
	case size != nil:
		f.form.Bits = 8 * int(readSize(size, "size"))
	case most != nil:
		f.form.Max = readSize(most, "max")
	default:
		s.lacks("max (a variable width) or size (a fixed one), in bytes", "max: 100")
	}
}

func readDecimal(f *fieldDecl, s *fieldSettings) {
	if s.Get("min") == nil || s.Get("max") == nil || s.Get("places") == nil {
		s.lacks("min, max and places", "min: -90, max: 90, places: 5")
		return
	}
	places, ok := s.Get("places").Int("places", 0, maxPlaces)
	if !ok {
		return
	}
	lo, loOK := readScaled(s.Get("min"), "min", places)
	hi, hiOK := readScaled(s.Get("max"), "max", places)
	if f.form.Places = int(places); loOK && hiOK {
		setRange(f, s.Get("max"), lo, hi)
	}
}

func setRange(f *fieldDecl, blame *source.Node, lo, hi int64) {
	if lo >= hi {
		blame.Errorf("%s needs a min that is below its max", f)
		return
	}
	f.form.Min, f.form.Max = lo, hi
	f.form.Bits = bits.Len64(f.form.LastCode())
}

var decimalNumber = regexp.MustCompile(`^[-+]?((0|[1-9][0-9_]{0,40})(\.[0-9]{0,40})?|\.[0-9]{1,40})([eE][-+]?[0-9]{1,2})?$`)

// readScaled returns a number times 10^places, with no float in between.
func readScaled(n *source.Node, what string, places int64) (int64, bool) {
	if !decimalNumber.MatchString(n.Text) {
		n.Errorf("%s must be a number, written like -90 or 0.25, not %s", what, source.Quote(n.Text))
		return 0, false
	}
	x, _ := new(big.Rat).SetString(strings.ReplaceAll(n.Text, "_", ""))
	x.Mul(x, big.NewRat(int64(math.Pow10(int(places))), 1))
	switch {
	case !x.IsInt():
		n.Errorf("%s %s has more than %d decimal places; round it, or raise places", what, n.Text, places)
	case x.Num().CmpAbs(big.NewInt(maxDecimal)) > 0:
		n.Errorf("%s %s with %d places has more than the 15 digits that a float64 keeps; lower one of them, or use an integer", what, n.Text, places)
	default:
		return x.Num().Int64(), true
	}
	return 0, false
}

// unitWords are the long names of time units, which may also end in s.
var unitWords = map[string]string{
	"nanosecond": "ns", "microsecond": "us", "millisecond": "ms", "second": "s", "minute": "m", "hour": "h", "day": "d",
}

func readTime(f *fieldDecl, s *fieldSettings) {
	n := s.Get("unit")
	if n == nil {
		s.lacks("a unit", "unit: s")
	}
	unit, ok := n.Word("unit")
	if !ok {
		return
	}
	if f.form.Unit = unitWords[strings.TrimSuffix(unit, "s")]; f.form.Unit == "" {
		f.form.Unit = strings.TrimPrefix(unit, "1")
	}
	if f.form.Tick() == 0 {
		n.Errorf("unknown unit %s; %s", source.Quote(unit), s.report.Hint(unit, maps.Keys(unitWords), "use ns, us, ms, s, m, h or d"))
		return
	}
	lo, loOK := readInstant(s.Get("min"), "min", f.form.Tick(), 1970)
	hi, hiOK := readInstant(s.Get("max"), "max", f.form.Tick(), 2200)
	switch {
	case !loOK || !hiOK:
	case s.Get("max") != nil:
		setRange(f, s.Get("max"), lo, hi)
	default:
		setRange(f, s.Get("min"), lo, hi)
	}
}

// readInstant returns a bound in units since 1970. Without n it is the start of the default year.
// A max is rounded down like any value; a min is not, since that would let in earlier times.
func readInstant(n *source.Node, what string, unit time.Duration, defaultYear int) (int64, bool) {
	t, err := time.Date(defaultYear, 1, 1, 0, 0, 0, 0, time.UTC), error(nil)
	if n != nil {
		if t, err = time.Parse(time.DateOnly, n.Text); err != nil {
			t, err = time.Parse(time.RFC3339, n.Text)
		}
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
