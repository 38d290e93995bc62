package layout

import "strconv"

// uintCoder stores Value.Uint as it is.
type uintCoder struct {
	allCodes
	neverVariable
}

func (uintCoder) validate(f *Field) error {
	return validateWidth(f, 1, 64)
}

func (uintCoder) put(f *codecField, dst []byte, offset int, v *Value) error {
	if v.Uint > f.lastCode {
		return f.outOfRange(v)
	}
	PutBits(dst, offset, f.Bits, v.Uint)
	return nil
}

func (uintCoder) get(f *codecField, src []byte, offset int, v *Value) error {
	v.Uint = GetBits(src, offset, f.Bits)
	return nil
}

func (uintCoder) jsonForm() jsonForm { return asLiteral }

func (uintCoder) format(_ *codecField, v *Value, _ uint64) string {
	return strconv.FormatUint(v.Uint, 10)
}

func (uintCoder) parse(_ *codecField, text string, _ uint64) (Value, error) {
	n, err := strconv.ParseUint(text, 10, 64)
	return Value{Uint: n}, parseError(err, text, "a whole number from 0 up")
}
