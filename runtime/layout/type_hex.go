package layout

import (
	"encoding/hex"
	"fmt"
	"strings"
)

// hexCoder stores the digits in Value.Bytes as the bytes that they spell. A bit before those tells all zeros from empty.
type hexCoder struct {
	allCodes
	neverVariable
}

func (hexCoder) validate(f *Field) error {
	if f.Bits < 9 || f.Bits%8 != 1 {
		return wrongWidth(f)
	}
	return nil
}

func (hexCoder) rangeText(f *Field) string {
	return fmt.Sprintf("%d lower-case hex digits, or none", f.Bits/4)
}

func (hexCoder) put(f *codecField, dst []byte, offset int, v *Value) error {
	if v.Bytes == "" {
		return nil
	}
	data, err := hex.DecodeString(v.Bytes)
	if err != nil || len(data) != f.Bits/8 || v.Bytes != strings.ToLower(v.Bytes) {
		return OutOfRange(f.path, fmt.Sprintf("%.80q", v.Bytes), f.Range())
	}
	PutBits(dst, offset, 1, 1)
	PutBytes(dst, offset+1, data)
	return nil
}

func (hexCoder) get(f *codecField, src []byte, offset int, v *Value) error {
	if GetBits(src, offset, 1) == 0 {
		return f.validIf(AllZero(src, offset, offset+f.Bits))
	}
	data := make([]byte, f.Bits/8)
	GetBytes(data, src, offset+1)
	v.Bytes = hex.EncodeToString(data)
	return nil
}

func (hexCoder) jsonForm() jsonForm { return asString }

func (hexCoder) format(_ *codecField, v *Value, _ uint64) string { return v.Bytes }

func (hexCoder) parse(_ *codecField, text string, _ uint64) (Value, error) {
	return Value{Bytes: text}, nil
}
