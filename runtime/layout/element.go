package layout

import (
	"cmp"
	"encoding/hex"
	"errors"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/shardgen/shardgen/internal/format/fault"
)

func (f *codecField) formatElement(v *Value, parent uint64) string {
	switch f.Type {
	case Bool:
		if v.Uint <= 1 {
			return strconv.FormatBool(v.Uint == 1)
		}
	case Int:
		return strconv.FormatInt(v.Int, 10)
	case Float:
		return formatFloat(v.Uint, f.Bits)
	case Decimal:
		return formatDecimal(v.Int, f.Places)
	case Time:
		if v.Time.IsZero() && !f.Optional {
			return ""
		}
		return v.Time.UTC().Format(time.RFC3339Nano)
	case Enum:
		if v.Uint == 0 && !f.Optional {
			return ""
		}
		return f.dict.label(parent, v.Uint)
	case String:
		return f.formatString(v.Bytes)
	case Bytes:
		return cmp.Or(hex.EncodeToString([]byte(v.Bytes)), strings.Repeat("0", f.Bits/4))
	case UUID:
		var id uuid.UUID
		copy(id[:], v.Bytes)
		return id.String()
	}
	return strconv.FormatUint(v.Uint, 10)
}

// parseElement reads text that is not empty.
func (f *codecField) parseElement(text string, parent uint64) (v Value, err error) {
	switch f.Type {
	case Bool:
		var set bool
		if set, err = strconv.ParseBool(text); set {
			v.Uint = 1
		}
	case Uint:
		v.Uint, err = strconv.ParseUint(text, 10, 64)
	case Int:
		v.Int, err = strconv.ParseInt(text, 10, 64)
	case Float:
		v.Uint, err = parseFloat(text, f.Bits)
	case Decimal:
		v.Int, err = parseDecimal(text, f.Places)
		if err == nil && v.Int == 0 && !f.mayRoundToZero(text) {
			return v, fmt.Errorf("%s is %w: want %s", text, fault.ErrOutOfRange, f.Range())
		}
	case Time:
		v.Time, err = time.Parse(time.RFC3339, text)
		v.Time = v.Time.UTC()
	case Enum:
		v.Uint, err = f.parseEnum(text, parent)
		return v, err
	case String:
		v.Bytes, err = f.parseString(text)
	case Bytes:
		var data []byte
		data, err = hex.DecodeString(text)
		v.Bytes = string(data)
	case UUID:
		var id uuid.UUID
		id, err = uuid.Parse(text)
		v.Bytes = string(id[:])
	}
	if errors.Is(err, strconv.ErrRange) {
		return v, fmt.Errorf("%s is %w", text, fault.ErrOutOfRange)
	} else if err != nil {
		return v, fmt.Errorf("%q is not %s", text, textForms[f.Type])
	}
	return v, nil
}

var textForms = map[Type]string{
	Bool: "true or false", Uint: "a whole number from 0 up", Int: "a whole number",
	Float: "a number", Decimal: "a number", Time: "a time like 2006-01-02T15:04:05Z",
	String: "a well-formed quoted string", Bytes: "pairs of hex digits", UUID: "a UUID",
}

func (f *codecField) parseEnum(text string, parent uint64) (uint64, error) {
	if code, ok := f.dict.code(parent, text); ok {
		return code, nil
	}
	if v, err := f.dict.value(text); err == nil && v>>f.Bits == parent {
		return v & maxCode(f.Bits), nil
	}
	return 0, f.dict.noLabel(parent, text)
}

// formatFloat spells out the bits of any NaN but the one that "NaN" is read as.
func formatFloat(code uint64, bits int) string {
	x := math.Float64frombits(code)
	if bits == 32 {
		x = float64(math.Float32frombits(uint32(code)))
	}
	if math.IsNaN(x) && code != floatCode(math.NaN(), bits) {
		return "NaN#" + strconv.FormatUint(code, 16)
	}
	return strconv.FormatFloat(x, 'g', -1, bits)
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

func pow10(n int) *big.Rat { return new(big.Rat).SetInt64(int64(math.Pow10(n))) }

func formatDecimal(n int64, places int) string {
	x := new(big.Rat).SetInt64(n)
	return x.Quo(x, pow10(places)).FloatString(places)
}

// mayRoundToZero holds a well-formed number to the rule of [DecimalCode]: outside the range only zero
// itself fits.
func (f *codecField) mayRoundToZero(number string) bool {
	x, _ := strconv.ParseFloat(number, 64)
	return x == 0 || f.Min <= 0 && f.Max >= 0
}

// parseDecimal rounds half away from zero, with no float in between.
func parseDecimal(text string, places int) (int64, error) {
	// The estimate keeps a huge exponent away from big.Rat.
	switch estimate, err := strconv.ParseFloat(text, 64); {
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
