package layout

import (
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"strings"

	"github.com/shardgen/shardgen/internal/format/varint"
)

// bytesCoder stores Value.Bytes as it is. At a fixed width, the bytes must fill the field or be empty.
type bytesCoder struct{ allCodes }

func (bytesCoder) validate(f *Field) error {
	switch {
	case f.Bits%8 != 0:
		return wrongWidth(f)
	case f.Variable():
		return validateMax(f)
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

func (bytesCoder) get(f *codecField, src []byte, offset int, v *Value) error {
	data := make([]byte, f.Bits/8)
	GetBytes(data, src, offset)
	v.Bytes = string(data)
	return nil
}

func (bytesCoder) appendVariable(f *codecField, dst []byte, v *Value) ([]byte, error) {
	if len(v.Bytes) > int(f.Max) {
		return nil, TooLong(f.path, len(v.Bytes), int(f.Max))
	}
	return f.appendData(dst, v.Bytes), nil
}

func (bytesCoder) cutVariable(f *codecField, src []byte, v *Value) ([]byte, error) {
	data, rest, ok := f.cutData(src)
	v.Bytes = string(data)
	return rest, f.validIf(ok && f.reads(uint64(len(data))))
}

func (bytesCoder) extent(f *Field) extent { return dataExtent(f.Max) }

func (bytesCoder) skip(_ *Field, src []byte) ([]byte, bool) {
	_, rest, ok := varint.CutBytes(src)
	return rest, ok
}

// appendData appends bytes after their length, unless they end the record.
func (f *codecField) appendData(dst []byte, data string) []byte {
	if !f.endsRecord {
		dst = binary.AppendUvarint(dst, uint64(len(data)))
	}
	return append(dst, data...)
}

// cutData undoes appendData.
func (f *codecField) cutData(src []byte) (data, rest []byte, ok bool) {
	if f.endsRecord {
		return src, nil, true
	}
	return varint.CutBytes(src)
}

func (bytesCoder) jsonForm() jsonForm { return asString }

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
