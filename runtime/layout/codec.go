package layout

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"time"
)

// Value is the content of one field. The field's type says which member counts, and the zero Value
// fits every field.
type Value struct {
	Present bool      // of an Optional field; when it is false the rest is ignored
	Uint    uint64    // a uint; a bool as 0 or 1; an enum's own code; a float's IEEE 754 bits
	Int     int64     // an int; a decimal times 10^Places
	Time    time.Time // a time
	Bytes   string    // a string, bytes or a uuid; at a fixed width, empty stands for all zeros
	Items   []Value   // the elements of a field with a Count; nil stands for all zeros
}

// Codec encodes and decodes records from their descriptor alone, exactly as generated code does.
// A record is one [Value] for each field, in the order of Fields. It is safe for concurrent use.
type Codec struct {
	name   string
	size   int
	fields []codecField
	last   int // index of the last variable field, or -1
}

type codecField struct {
	*Field
	path   string // as errors name it
	dict   *Dictionary
	parent int // index of the parent field, if there is one
}

// NewCodec returns the codec of r, or the reason why r is not valid. r must not change afterwards.
func NewCodec(r *Record) (*Codec, error) {
	if err := r.validate(); err != nil {
		return nil, err
	}
	c := &Codec{name: cmp.Or(r.Name, "value"), size: r.Size(), fields: make([]codecField, len(r.Fields)), last: -1}
	index := make(map[int]int, len(r.Fields))
	for i := range r.Fields {
		f := &r.Fields[i]
		index[f.ID] = i
		c.fields[i] = codecField{Field: f, path: strings.TrimPrefix(r.Name+"."+f.Name, ".")}
		if f.Variable() {
			c.last = i
		}
		if f.Type == Enum && f.Parent == 0 {
			c.fields[i].dict = NewDictionary(f.Enum, f.Bits, nil)
		}
	}
	for i := range c.fields {
		if f := &c.fields[i]; f.Parent != 0 {
			f.parent = index[f.Parent]
			f.dict = NewDictionary(f.Enum, f.Bits, c.fields[f.parent].dict)
		}
	}
	return c, nil
}

func (c *Codec) checkCount(n int) error {
	if n != len(c.fields) {
		return fmt.Errorf("%s has %d fields, but %d were given", c.name, len(c.fields), n)
	}
	return nil
}

// Append appends the stored form of a record to dst. When a value does not fit, the error wraps
// ErrOutOfRange and dst comes back at its old length.
func (c *Codec) Append(dst []byte, values []Value) ([]byte, error) {
	if err := c.checkCount(len(values)); err != nil {
		return dst, err
	}
	out := append(dst, make([]byte, c.size)...)
	for i := range c.fields {
		f, v := &c.fields[i], &values[i]
		if !f.Variable() {
			if err := f.put(out[len(dst):], v); err != nil {
				return dst, err
			}
			continue
		}
		if len(v.Bytes) > int(f.Max) {
			return dst, TooLong(f.path, len(v.Bytes), int(f.Max))
		}
		if i != c.last {
			out = binary.AppendUvarint(out, uint64(len(v.Bytes)))
		}
		out = append(out, v.Bytes...)
	}
	return out, nil
}

// Decode reads a record. It accepts only what [Codec.Append] can write; any other bytes give an
// error that wraps ErrCorrupt.
func (c *Codec) Decode(src []byte) ([]Value, error) {
	if len(src) < c.size || c.last < 0 && len(src) > c.size {
		return nil, WrongSize(c.name, len(src))
	}
	values, rest, end := make([]Value, len(c.fields)), src[c.size:], 0
	for i := range c.fields {
		f := &c.fields[i]
		var ok bool
		switch {
		case !f.Variable():
			values[i], ok = f.get(src)
			ok = ok && AllZero(src, end, f.Offset)
			end = f.Offset + f.Width()
		case i == c.last:
			values[i].Bytes, ok = string(rest), len(rest) <= int(f.Max)
		default:
			var data []byte
			data, rest, ok = Cut(rest, int(f.Max))
			values[i].Bytes = string(data)
		}
		if !ok {
			return nil, Corrupt(f.path)
		}
	}
	if !AllZero(src, end, 8*c.size) {
		return nil, Corrupt(c.name)
	}
	return values, nil
}

// Cut is for generated code. It splits off a variable field that follows its length, and reports
// whether that length is in its shortest form, at most limit, and within src.
func Cut(src []byte, limit int) (field, rest []byte, ok bool) {
	length, n := binary.Uvarint(src)
	if n <= 0 || n > 1 && src[n-1] == 0 || length > uint64(min(limit, len(src)-n)) {
		return nil, nil, false
	}
	end := n + int(length)
	return slices.Clip(src[n:end]), src[end:], true
}

// Extend is for generated code. It appends size zero bytes to dst, with room for extra more, and
// also returns the new bytes alone.
func Extend(dst []byte, size, extra int) (out, added []byte) {
	n := len(dst)
	if cap(dst)-n < size+extra {
		dst = append(dst, make([]byte, size+extra)...)
	}
	added = dst[n:][:size]
	clear(added)
	return dst[:n+size], added
}
