package infer

import (
	"cmp"
	"errors"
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
	grouped            *reading // the first whole number whose digits are grouped
	provesGrouping     bool     // some number has groups and a fraction
}

// A reading is a cell that was read in one of several possible ways.
type reading struct {
	cell, value string
	at          place
}

// A fraction is one cell with its number of decimal places.
type fraction struct {
	cell   string
	places int
	at     place
}

var (
	// code matches what reads as a number but more likely names something: 007, +4712345678, (555) or 1E5.
	code          = regexp.MustCompile(`^(-?0\d|[+(]|\d+[eE]\d+$)`)
	groupedDigits = regexp.MustCompile(`\d\D\d{3}`)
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
	n.noteGrouping(m.Text, text, s.at)
	return n.addPlain(text)
}

// noteGrouping looks for a column whose groups of digits may instead be a list, a phone number or a fraction.
func (n *numbers) noteGrouping(cell, text string, at place) {
	switch {
	case len(cell) == len(text) || !groupedDigits.MatchString(cell):
	case strings.Contains(text, "."):
		n.provesGrouping = true
	case n.grouped == nil:
		n.grouped = &reading{strings.Clone(cell), text, at}
	}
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
