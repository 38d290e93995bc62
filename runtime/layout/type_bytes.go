package layout

import (
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"strings"
)

// bytesCoder stores Value.Bytes as it is. At a fixed width, the bytes must fill the field or be empty.
type bytesCoder struct{ allCodes }

func (bytesCoder) validate(f *Field) error {
	if f.Bits%8 != 0 {
		return wrongWidth(f)
	}
	return nil
}

func (bytesCoder) put(f *codecField, dst []byte, offset int, v *Value) error {
	size := f.Bits / 8
	switch {
	case len(v.Bytes) > size:
		return TooLong(f.path, len(v.Bytes), size)
	case v.Bytes != "" && len(v.Bytes) < size:
		return OutOfRange(f.path, fmt.Sprintf("a length of %d bytes", len(v.Bytes)), fmt.Sprint(size))
	}
	PutBytes(dst, offset, v.Bytes)
	return nil
}

func (bytesCoder) get(f *codecField, src []byte, offset int, v *Value) bool {
	data := make([]byte, f.Bits/8)
	GetBytes(data, src, offset)
	v.Bytes = string(data)
	return true
}

func (bytesCoder) appendVariable(f *codecField, dst []byte, v *Value) ([]byte, error) {
	if len(v.Bytes) > int(f.Max) {
		return nil, TooLong(f.path, len(v.Bytes), int(f.Max))
	}
	if !f.endsRecord {
		dst = binary.AppendUvarint(dst, uint64(len(v.Bytes)))
	}
	return append(dst, v.Bytes...), nil
}

func (bytesCoder) cutVariable(f *codecField, src []byte, v *Value) ([]byte, bool) {
	if f.endsRecord {
		v.Bytes = string(src)
		return nil, len(src) <= int(f.Max)
	}
	data, rest, ok := Cut(src, int(f.Max))
	v.Bytes = string(data)
	return rest, ok
}

func (bytesCoder) format(f *codecField, v *Value, _ uint64) string {
	if v.Bytes == "" {
		return strings.Repeat("0", f.Bits/4)
	}
	return hex.EncodeToString([]byte(v.Bytes))
}

func (bytesCoder) parse(_ *codecField, text string, _ uint64) (Value, error) {
	data, err := hex.DecodeString(text)
	return Value{Bytes: string(data)}, parseError(err, text, "pairs of hex digits")
}
