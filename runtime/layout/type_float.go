package layout

import (
	"math"
	"strconv"
	"strings"
)

// floatCoder stores a float's IEEE 754 bits as an unsigned integer.
type floatCoder struct{ uintCoder }

func (floatCoder) validate(f *Field) error {
	if f.Bits != 32 && f.Bits != 64 {
		return wrongWidth(f)
	}
	return nil
}

// format writes out the bits of every NaN except for the one that "NaN" is read as.
func (floatCoder) format(f *codecField, v *Value, _ uint64) string {
	x := math.Float64frombits(v.Uint)
	if f.Bits == 32 {
		x = float64(math.Float32frombits(uint32(v.Uint)))
	}
	if math.IsNaN(x) && v.Uint != floatCode(math.NaN(), f.Bits) {
		return "NaN#" + strconv.FormatUint(v.Uint, 16)
	}
	return strconv.FormatFloat(x, 'g', -1, f.Bits)
}

func (floatCoder) parse(f *codecField, text string, _ uint64) (Value, error) {
	code, err := parseFloat(text, f.Bits)
	return Value{Uint: code}, parseError(err, text, "a number")
}

func parseFloat(text string, bits int) (uint64, error) {
	if digits, ok := strings.CutPrefix(text, "NaN#"); ok {
		return strconv.ParseUint(digits, 16, bits)
	}
	x, err := strconv.ParseFloat(text, bits)
	return floatCode(x, bits), err
}

func floatCode(x float64, bits int) uint64 {
	if bits == 32 {
		return uint64(math.Float32bits(float32(x)))
	}
	return math.Float64bits(x)
}
