package layout

import (
	"fmt"
	"math"
	"math/big"
	"strconv"

	"github.com/shardgen/shardgen/internal/format/fault"
)

const maxPlaces = 18

// decimalCoder stores Value.Int, the value times 10^Places, by its place in the range from Min to Max.
type decimalCoder struct{ neverVariable }

func (decimalCoder) validate(f *Field) error {
	if err := validateMinMax(f); err != nil {
		return err
	}
	if f.Places < 0 || f.Places > maxPlaces {
		return fmt.Errorf("places is %d, not from 0 to %d", f.Places, maxPlaces)
	}
	return nil
}

func (decimalCoder) lastCode(f *Field) uint64 {
	if f.Min <= 0 && f.Max >= 0 {
		return uint64(f.Max - f.Min)
	}
	return uint64(f.Max-f.Min) + 1 // zero takes a code of its own
}

func (decimalCoder) rangeText(f *Field) string {
	return formatDecimal(f.Min, f.Places) + " to " + formatDecimal(f.Max, f.Places)
}

func (decimalCoder) put(f *codecField, dst []byte, offset int, v *Value) error {
	code, ok := scaledCode(v.Int, f.Min, f.Max)
	if !ok {
		return f.outOfRange(v)
	}
	PutBits(dst, offset, f.Bits, code)
	return nil
}

func (decimalCoder) get(f *codecField, src []byte, offset int, v *Value) error {
	code := GetBits(src, offset, f.Bits)
	v.Int = DecimalOf(code, f.Min, f.Max)
	return f.validIf(code <= f.lastCode)
}

func (decimalCoder) jsonForm() jsonForm { return asLiteral }

func (decimalCoder) format(f *codecField, v *Value, _ uint64) string {
	return formatDecimal(v.Int, f.Places)
}

func (decimalCoder) parse(f *codecField, text string, _ uint64) (Value, error) {
	n, err := parseDecimal(text, f.Places)
	if err != nil {
		return Value{}, parseError(err, text, "a number")
	}
	if n == 0 && !mayRoundToZero(f.Field, text) {
		return Value{}, fmt.Errorf("%.60s is %w: want %s", text, fault.ErrOutOfRange, f.Range())
	}
	return Value{Int: n}, nil
}

func pow10(n int) *big.Rat { return new(big.Rat).SetInt64(int64(math.Pow10(n))) }

func formatDecimal(n int64, places int) string {
	x := new(big.Rat).SetInt64(n)
	return x.Quo(x, pow10(places)).FloatString(places)
}

// mayRoundToZero applies the rule of [DecimalCode] to a well-formed number: outside the range, only zero
// itself fits.
func mayRoundToZero(f *Field, number string) bool {
	x, _ := strconv.ParseFloat(number, 64)
	return x == 0 || f.Min <= 0 && f.Max >= 0
}

// parseDecimal rounds half away from zero, with no float in between.
func parseDecimal(text string, places int) (int64, error) {
	// The estimate keeps a huge exponent away from big.Rat.
	estimate, err := strconv.ParseFloat(text, 64)
	switch {
	case err != nil || estimate == 0:
		return 0, err
	case math.IsNaN(estimate) || math.IsInf(estimate, 0):
		return 0, strconv.ErrRange
	}
	x, ok := new(big.Rat).SetString(text)
	if !ok {
		return 0, strconv.ErrSyntax
	}
	return strconv.ParseInt(x.Mul(x, pow10(places)).FloatString(0), 10, 64)
}
