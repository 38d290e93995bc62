package infer

import (
	"encoding/binary"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/shardgen/shardgen/internal/tool/tabular"
)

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
	// A value that is one integer most likely is a counter, and has methods for that only if its width is fixed.
	isWholeValue := c.depth == wholeValue
	if isWholeValue {
		const leastCounter = 32
		width = max((width+7)/8*8, leastCounter)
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
