package layout

import (
	"fmt"
	"strings"
	"time"
)

// put writes a fixed-width field into bits that are still zero.
func (f *codecField) put(dst []byte, v *Value) error {
	offset := f.Offset
	if f.Optional {
		if !v.Present {
			return nil
		}
		PutBits(dst, offset, 1, 1)
		offset++
	}
	if f.Count == 0 {
		return f.putElement(dst, offset, v)
	}
	if v.Items != nil && len(v.Items) != f.Count {
		return f.wrongCount(len(v.Items))
	}
	for i := range v.Items {
		if err := f.putElement(dst, offset+i*f.Bits, &v.Items[i]); err != nil {
			return err
		}
	}
	return nil
}

func (f *codecField) wrongCount(n int) error {
	return OutOfRange(f.path, fmt.Sprintf("a list of %d", n), fmt.Sprintf("%d items", f.Count))
}

func (f *codecField) putElement(dst []byte, offset int, v *Value) error {
	code, ok := v.Uint, v.Uint <= maxCode(f.Bits)
	switch f.Type {
	case String, Bytes, UUID:
		return f.putBytes(dst, offset, v.Bytes)
	case Int:
		code, ok = uint64(v.Int), signExtend(uint64(v.Int), f.Bits) == v.Int
	case Decimal:
		code, ok = scaledCode(v.Int, f.Min, f.Max)
	case Time:
		code, ok = TimeCode(v.Time, f.Tick(), f.Min, f.Max)
	}
	if !ok {
		return OutOfRange(f.path, f.formatElement(v, 0), f.Range())
	}
	PutBits(dst, offset, f.Bits, code)
	return nil
}

func (f *codecField) putBytes(dst []byte, offset int, data string) error {
	switch size := f.Bits / 8; {
	case len(data) > size:
		return TooLong(f.path, len(data), size)
	case f.Type == String && strings.HasSuffix(data, "\x00"):
		return EndsInNUL(f.path)
	case f.Type != String && data != "" && len(data) < size:
		return OutOfRange(f.path, fmt.Sprintf("a length of %d bytes", len(data)), fmt.Sprint(size))
	}
	PutBytes(dst, offset, data)
	return nil
}

// get reads a fixed-width field, and reports whether an encoder could have written it.
func (f *codecField) get(src []byte) (v Value, ok bool) {
	offset := f.Offset
	if f.Optional {
		if GetBits(src, offset, 1) == 0 {
			return Value{}, AllZero(src, offset, offset+f.Width())
		}
		offset++
	}
	if f.Count == 0 {
		v, ok = f.getElement(src, offset)
	} else {
		v.Items, ok = make([]Value, f.Count), true
		for i := 0; ok && i < f.Count; i++ {
			v.Items[i], ok = f.getElement(src, offset+i*f.Bits)
		}
	}
	v.Present = f.Optional
	return v, ok
}

func (f *codecField) getElement(src []byte, offset int) (Value, bool) {
	if f.Type == String || f.Type == Bytes || f.Type == UUID {
		data := make([]byte, f.Bits/8)
		GetBytes(data, src, offset)
		if f.Type == String {
			return Value{Bytes: Unpad(data)}, true
		}
		return Value{Bytes: string(data)}, true
	}
	var v Value
	code := GetBits(src, offset, f.Bits)
	switch f.Type {
	case Int:
		v.Int = signExtend(code, f.Bits)
	case Decimal:
		v.Int = DecimalOf(code, f.Min, f.Max)
	case Time:
		v.Time = TimeOf(code, f.Tick(), f.Min)
	default:
		v.Uint = code
	}
	return v, code <= f.LastCode()
}

func signExtend(code uint64, width int) int64 { return int64(code<<(64-width)) >> (64 - width) }

// Range says in words which values a numeric or enum field holds, as in "-90.00 to 90.00".
func (f *Field) Range() string {
	switch f.Type {
	case Int:
		hi := int64(maxCode(f.Bits - 1))
		return fmt.Sprintf("%d to %d", -hi-1, hi)
	case Decimal:
		return formatDecimal(f.Min, f.Places) + " to " + formatDecimal(f.Max, f.Places)
	case Time:
		first, last := TimeOf(1, f.Tick(), f.Min), TimeOf(1, f.Tick(), f.Max)
		return first.Format(time.RFC3339Nano) + " to " + last.Format(time.RFC3339Nano)
	}
	return fmt.Sprintf("0 to %d", maxCode(f.Bits))
}
