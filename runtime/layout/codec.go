package layout

import (
	"cmp"
	"fmt"
	"strings"
	"time"
)

// Value is the content of one field. The field's type says which member counts, and the zero Value
// fits every field.
type Value struct {
	Present bool      // of an Optional field; when it is false the rest is ignored
	Uint    uint64    // a uint or a varuint; a bool as 0 or 1; an enum's own code; a float's IEEE 754 bits
	Int     int64     // an int or a varint; a decimal times 10^Places
	Time    time.Time // a time

	// Bytes is a string, bytes, a uuid, hex digits, JSON text, or the 4 or 16 bytes of an IP address. At a fixed
	// width, empty stands for all zeros.
	Bytes string

	// Items has the elements of a field with a Count, the items of a list or a set, or one Value for each field of
	// a nested record. Nil stands for all zeros, or for no items.
	Items []Value
}

// Codec encodes and decodes records from their descriptor alone, exactly as generated code does.
// A record is one [Value] for each field, in the order of Fields. It is safe for concurrent use.
type Codec struct {
	record *Record
	name   string
	size   int // of the fixed-width part, in bytes
	fields []codecField
}

// NewCodec returns the codec of r, or the reason why r is not valid. r must not change afterwards.
func NewCodec(r *Record) (*Codec, error) {
	if err := r.validate(); err != nil {
		return nil, err
	}
	return newOuterCodec(r, r.maxRule()), nil
}

// newOuterCodec returns the codec of a valid record that no byte follows.
func newOuterCodec(r *Record, rule maxRule) *Codec {
	c := newInnerCodec(r, rule)
	if i := r.openEnd(); i >= 0 {
		c.fields[i].endsRecord = true
	}
	return c
}

// newInnerCodec returns the codec of a valid record that other bytes may follow.
func newInnerCodec(r *Record, rule maxRule) *Codec {
	c := &Codec{record: r, name: cmp.Or(r.Name, "value"), size: r.Size(), fields: make([]codecField, len(r.Fields))}
	for i := range r.Fields {
		f := &r.Fields[i]
		coder := coders[f.Type] // validate has refused a type with no row
		c.fields[i] = codecField{
			Field:    f,
			coder:    coder,
			shape:    f.Shape(),
			lastCode: coder.lastCode(f),
			path:     strings.TrimPrefix(r.Name+"."+f.Name, "."),
			maxRule:  rule,
		}
		if f.Inner != nil {
			c.fields[i].inner = newInnerCodec(f.Inner, rule.within(f))
		}
		if f.Added {
			c.fields[i].alone = newOuterCodec(f.Alone(), rule)
		}
	}
	c.addDictionaries()
	return c
}

// addDictionaries gives each enum its dictionary. Plain enums go first, because a child needs its parent's.
func (c *Codec) addDictionaries() {
	indexByID := make(map[int]int, len(c.fields))
	for i := range c.fields {
		f := &c.fields[i]
		indexByID[f.ID] = i
		if f.Enum != nil && f.Parent == 0 {
			f.dict = NewDictionary(f.Enum, f.Bits, nil)
		}
	}
	for i := range c.fields {
		if f := &c.fields[i]; f.Parent != 0 {
			f.parent = indexByID[f.Parent]
			f.dict = NewDictionary(f.Enum, f.Bits, c.fields[f.parent].dict)
		}
	}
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
	out, err := c.appendAdditions(out, len(dst), values)
	if err != nil {
		return dst, err
	}
	out, err = c.encodeFields(out, 8*len(dst), values)
	if err != nil {
		return dst, err
	}
	return out, nil
}

// encodeFields fills in the fixed-width part that starts at some bit of dst, and appends the variable fields.
func (c *Codec) encodeFields(dst []byte, start int, values []Value) (_ []byte, err error) {
	for i := range c.record.original() {
		dst, err = c.fields[i].encode(dst, start, &values[i])
		if err != nil {
			return nil, err
		}
	}
	return dst, nil
}

// Decode reads a record. It accepts only what [Codec.Append] can write; any other bytes give an
// error that wraps ErrCorrupt. Of an extensible record it also accepts a field past its Max, and it
// passes over added fields that it does not know.
func (c *Codec) Decode(src []byte) ([]Value, error) {
	values, rest, err := c.cut(src)
	if err != nil {
		return nil, err
	}
	if len(rest) > 0 {
		return nil, WrongSize(c.name, len(src))
	}
	return values, nil
}

// cut reads the record that src starts with.
func (c *Codec) cut(src []byte) (values []Value, rest []byte, err error) {
	if len(src) < c.size {
		return nil, nil, WrongSize(c.name, len(src))
	}
	values = make([]Value, len(c.fields))
	rest, err = c.cutAdditions(src, values)
	if err != nil {
		return nil, nil, err
	}
	rest, err = c.decodeFields(src, 0, rest, values)
	if err != nil {
		return nil, nil, err
	}
	if !AllZero(src, c.record.Width(), 8*c.size) {
		return nil, nil, Corrupt(c.name)
	}
	return values, rest, nil
}

// decodeFields reads the fixed-width part that starts at some bit of src, and the variable fields from the tail.
func (c *Codec) decodeFields(src []byte, start int, tail []byte, values []Value) (rest []byte, err error) {
	end := 0 // of the fixed-width fields so far, in bits; bits between fields must be zero
	for i := range c.record.original() {
		f := &c.fields[i]
		if !AllZero(src, start+end, start+f.Offset) {
			return nil, Corrupt(f.path)
		}
		tail, err = f.decode(src, start, tail, &values[i])
		if err != nil {
			return nil, err
		}
		end = max(end, f.Offset+f.Width())
	}
	return tail, nil
}
