package layout

import (
	"fmt"
	"strconv"
)

// intCoder stores Value.Int in two's complement.
type intCoder struct {
	allCodes
	neverVariable
}

func (intCoder) validate(f *Field) error {
	return validateWidth(f, 1, 64)
}

func (intCoder) rangeText(f *Field) string {
	hi := int64(maxCode(f.Bits - 1))
	return fmt.Sprintf("%d to %d", -hi-1, hi)
}

func (intCoder) put(f *codecField, dst []byte, offset int, v *Value) error {
	if signExtend(uint64(v.Int), f.Bits) != v.Int {
		return f.outOfRange(v)
	}
	PutBits(dst, offset, f.Bits, uint64(v.Int))
	return nil
}

func (intCoder) get(f *codecField, src []byte, offset int, v *Value) error {
	v.Int = signExtend(GetBits(src, offset, f.Bits), f.Bits)
	return nil
}

func (intCoder) jsonForm() jsonForm { return asLiteral }

func (intCoder) format(_ *codecField, v *Value, _ uint64) string {
	return strconv.FormatInt(v.Int, 10)
}

func (intCoder) parse(_ *codecField, text string, _ uint64) (Value, error) {
	n, err := strconv.ParseInt(text, 10, 64)
	return Value{Int: n}, parseError(err, text, "a whole number")
}

func signExtend(code uint64, width int) int64 { return int64(code<<(64-width)) >> (64 - width) }
