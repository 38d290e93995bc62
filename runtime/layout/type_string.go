package layout

import (
	"strconv"
	"strings"
)

// stringCoder stores a string as bytes, which at a fixed width are padded with NULs.
type stringCoder struct{ bytesCoder }

func (stringCoder) put(f *codecField, dst []byte, offset int, v *Value) error {
	size := f.Bits / 8
	switch {
	case len(v.Bytes) > size:
		return TooLong(f.path, len(v.Bytes), size)
	case strings.HasSuffix(v.Bytes, "\x00"):
		return EndsInNUL(f.path)
	}
	PutBytes(dst, offset, v.Bytes)
	return nil
}

func (stringCoder) get(f *codecField, src []byte, offset int, v *Value) error {
	data := make([]byte, f.Bits/8)
	GetBytes(data, src, offset)
	v.Bytes = Unpad(data)
	return nil
}

func (stringCoder) jsonForm() jsonForm { return asBytes }

func (stringCoder) format(f *codecField, v *Value, _ uint64) string {
	s := v.Bytes
	if mayQuote(f) && (s == "" || s[0] == '"' || strings.ContainsAny(s, "\r\n")) {
		return strconv.Quote(s)
	}
	return s
}

func (stringCoder) parse(f *codecField, text string, _ uint64) (Value, error) {
	if !mayQuote(f) || text[0] != '"' {
		return Value{Bytes: text}, nil
	}
	s, err := strconv.Unquote(text)
	return Value{Bytes: s}, parseError(err, text, "a well-formed quoted string")
}

// mayQuote reports whether a string could be mistaken for something else in the field's text: for an
// absent value, or for the end of a line of items.
func mayQuote(f *codecField) bool {
	switch f.shape {
	case Single, VariableLength:
		return f.Optional
	case FixedArray:
		return true
	}
	panic(unknownShape(f.Field))
}
