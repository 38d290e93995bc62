package layout

import "strconv"

// boolCoder stores a bool as an unsigned integer of one bit.
type boolCoder struct{ uintCoder }

func (boolCoder) validate(f *Field) error {
	return validateWidth(f, 1, 1)
}

func (boolCoder) format(_ *codecField, v *Value, _ uint64) string {
	if v.Uint > 1 {
		return strconv.FormatUint(v.Uint, 10)
	}
	return strconv.FormatBool(v.Uint == 1)
}

func (boolCoder) parse(_ *codecField, text string, _ uint64) (Value, error) {
	set, err := strconv.ParseBool(text)
	if set {
		return Value{Uint: 1}, nil
	}
	return Value{}, parseError(err, text, "true or false")
}
