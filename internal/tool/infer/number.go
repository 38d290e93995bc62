package infer

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"regexp"
	"strconv"
	"strings"

	"github.com/shardgen/shardgen/internal/tool/tabular"
)

// exactDigits is the most digits that a decimal has, counting its places.
const exactDigits = 15

// numbers is the range and the precision of a column's numbers.
type numbers struct {
	trial
	lo, hi         float64
	loText, hiText string
	width          int // in bits, of the largest whole number without its sign; past 64 if none holds it
	places         int
	exponent       bool
	notFloat       bool       // a float64 would drop digits
	unlessWhole    *ambiguity // the first cell, such as 1,234, that is ambiguous unless all numbers are whole

	count, varintBytes int64    // of the whole numbers, and the bytes that they would take as a varuint
	showsMark          bool     // some cell shows the decimal mark
	shortest, padded   fraction // the shortest fraction, and the longest that ends in a zero
}

// A fraction is one cell with its number of decimal places.
type fraction struct {
	cell   string
	places int
	at     place
}

var (
	// code matches what reads as a number but more likely names something: 007, +4712345678, (555) or 1E5.
	code = regexp.MustCompile(`^(-?0\d|[+(]|\d+[eE]\d+$)`)
	// plainNumber matches a number as programs write one.
	plainNumber = regexp.MustCompile(`^-?\d+(\.\d+)?([eE][+-]?\d+)?$`)
)

// add returns the cell's number in one spelling, or "".
func (n *numbers) add(m tabular.Member, s *study) string {
	if m.Kind != tabular.Cell {
		return n.addPlain(m.Text)
	}
	if code.MatchString(m.Text) || s.live && !plainNumber.MatchString(m.Text) {
		n.failed = true
		return ""
	}
	text, err := n.read(m.Text, s)
	if err != nil {
		n.fail(err, s.at)
		return ""
	}
	n.notePadding(m.Text, text, s.at)
	return n.addPlain(text)
}

// notePadding looks for a column in which the zeros at the end of a fraction may mean something.
func (n *numbers) notePadding(cell, text string, at place) {
	_, digits, _ := strings.Cut(text, ".")
	if digits == "" || strings.Contains(digits, "e") {
		return
	}
	if n.shortest.places == 0 || len(digits) < n.shortest.places {
		n.shortest = fraction{strings.Clone(cell), len(digits), at}
	}
	if strings.HasSuffix(digits, "0") && len(digits) > n.padded.places {
		n.padded = fraction{strings.Clone(cell), len(digits), at}
	}
}

// addPlain takes a number that is written as in JSON.
func (n *numbers) addPlain(text string) string {
	x, err := strconv.ParseFloat(text, 64)
	if err != nil {
		n.failed = true
	}
	n.widenRange(x, text)

	mantissa, _, exponent := strings.Cut(strings.ToLower(strings.TrimPrefix(text, "-")), "e")
	whole, fraction, _ := strings.Cut(mantissa, ".")
	if fraction == "0" { // Programs that know only floats write a whole number so.
		fraction = ""
	}
	n.places = max(n.places, len(fraction))
	n.exponent = n.exponent || exponent
	if n.places > 0 {
		n.ambiguous = cmp.Or(n.ambiguous, n.unlessWhole)
	}
	if magnitude, err := strconv.ParseUint(whole, 10, 64); err == nil {
		n.width = max(n.width, bits.Len64(magnitude))
		n.count++
		n.varintBytes += int64(max(1, (bits.Len64(magnitude)+6)/7))
	} else {
		n.width = 65
	}
	if exponent || len(mantissa) > exactDigits {
		shortest, _, _ := strings.Cut(strconv.FormatFloat(math.Abs(x), 'e', -1, 64), "e")
		n.notFloat = n.notFloat || significant(shortest) != significant(mantissa)
	}
	return canonical(text, x)
}

// canonical writes a number without an exponent, and without zeros at the end of its fraction.
func canonical(text string, x float64) string {
	switch {
	case x == 0:
		return "0"
	case strings.ContainsAny(text, "eE"):
		return strconv.FormatFloat(x, 'f', -1, 64)
	case strings.Contains(text, "."):
		return strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
	}
	return text
}

func (n *numbers) widenRange(x float64, text string) {
	if n.loText == "" || x < n.lo {
		n.lo = x
		n.loText = strings.Clone(text)
	}
	if n.hiText == "" || x > n.hi {
		n.hi = x
		n.hiText = strings.Clone(text)
	}
}

// read rewrites a cell as in JSON. Of two readings it takes the whole number, if there is one.
func (n *numbers) read(cell string, s *study) (string, error) {
	mark, err := s.checkNumber(cell)
	if err != nil {
		return "", err
	}
	n.showsMark = n.showsMark || mark != 0
	text, err := s.spelling.Number(cell)
	if errors.Is(err, tabular.ErrAmbiguous) {
		if whole, notWhole := s.spelling.Whole(cell); notWhole == nil {
			n.unlessWhole = cmp.Or(n.unlessWhole, &ambiguity{s.at, err})
			return whole, nil
		}
	}
	return text, err
}

func significant(mantissa string) string {
	return strings.Trim(strings.Replace(mantissa, ".", "", 1), "0")
}

func (n *numbers) seen() string { return fmt.Sprintf("%.25s to %.25s", n.loText, n.hiText) }

// integer returns the type and the fewest bits that hold the numbers, if they are all whole.
func (n *numbers) integer() (typ string, width int, ok bool) {
	typ = "uint"
	width = max(n.width, 1)
	if n.lo < 0 {
		typ = "int"
		width++
	}
	return typ, width, n.certain() && n.places == 0 && !n.exponent && width <= 64
}

// key returns an integer key, or false if the numbers are not all whole. It leaves room for ids sixteen
// times as high, because a wider key costs a map nothing.
func (n *numbers) key() (Field, bool) {
	typ, width, ok := n.integer()
	if width <= 28 {
		return Field{Type: typ + "32", Seen: n.seen(), bytes: 4}, ok
	}
	return Field{Type: typ + "64", Seen: n.seen(), bytes: 8}, ok
}

// field leaves room for numbers twice as large. It reports false if no type would keep every digit.
func (n *numbers) field(c *column) (Field, bool) {
	if _, _, ok := n.integer(); ok {
		return n.integerField(c), true
	}
	f := Field{Type: "float64", Seen: n.seen(), bytes: 8}
	if n.places == 0 && !n.exponent {
		return f, false
	}
	if lo, hi := n.bounds(c.path[strings.LastIndexByte(c.path, '.')+1:]); !n.exponent && hi <= math.Pow10(exactDigits-n.places) {
		f.Type = "decimal"
		f.Settings = []string{"min: " + withUnderscores(int64(lo)), "max: " + withUnderscores(int64(hi)), fmt.Sprint("places: ", n.places)}
		return f, true
	}
	return f, !n.notFloat
}

// integerField has a variable length where that saves a byte or more. A number that a program is still writing may
// be a counter, and gets room to grow sixteenfold.
func (n *numbers) integerField(c *column) Field {
	typ, width, _ := n.integer()
	width++
	if c.live {
		width += 3
	}
	// A value that is one integer is stored in whole bytes, and has methods to count with only if its width is fixed.
	isWholeValue := c.depth == wholeValue
	if isWholeValue {
		width = (width + 7) / 8 * 8
	}
	width = min(width, 64)
	meanBits := 8 * float64(n.varintBytes) / float64(n.count)
	if !isWholeValue && meanBits+8 <= float64(width) {
		return Field{Type: "var" + typ, Seen: n.seen(), bytes: binary.MaxVarintLen64}
	}
	return Field{Type: fmt.Sprint(typ, width), Seen: n.seen(), bytes: (width + 7) / 8}
}

// degrees are the bounds that coordinates have by nature.
var degrees = map[string]float64{"lat": 90, "latitude": 90, "lon": 180, "lng": 180, "long": 180, "longitude": 180}

func (n *numbers) bounds(name string) (lo, hi float64) {
	largest := max(-n.lo, n.hi)
	if most, ok := degrees[tabular.Fold(name)]; ok && largest <= most {
		return -most, most
	}
	hi = roundUp(max(2*largest, 1))
	if n.lo < 0 {
		lo = -hi
	}
	return lo, hi
}

// roundUp returns the least number of one significant digit that is x or more. X is at least 1.
func roundUp(x float64) float64 {
	unit := math.Pow(10, math.Floor(math.Log10(x)))
	return math.Ceil(x/unit) * unit
}

// withUnderscores writes 1000000 as 1_000_000.
func withUnderscores(n int64) string {
	text := strconv.FormatInt(n, 10)
	for i := len(text) - 3; i > 0 && text[i-1] != '-'; i -= 3 {
		text = text[:i] + "_" + text[i:]
	}
	return text
}
