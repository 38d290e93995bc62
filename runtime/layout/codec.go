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
	Uint    uint64    // a uint; a bool as 0 or 1; an enum's own code; a float's IEEE 754 bits
	Int     int64     // an int; a decimal times 10^Places
	Time    time.Time // a time
	Bytes   string    // a string, bytes or a uuid; at a fixed width, empty stands for all zeros
	Items   []Value   // the elements of a field with a Count; nil stands for all zeros
}

// Codec encodes and decodes records from their descriptor alone, exactly as generated code does.
// A record is one [Value] for each field, in the order of Fields. It is safe for concurrent use.
type Codec struct {
	name     string
	size     int  // of the fixed-width part, in bytes
	variable bool // whether any bytes may follow that part
	fields   []codecField
}

// NewCodec returns the codec of r, or the reason why r is not valid. r must not change afterwards.
func NewCodec(r *Record) (*Codec, error) {
	if err := r.validate(); err != nil {
		return nil, err
	}
	c := &Codec{name: cmp.Or(r.Name, "value"), size: r.Size(), fields: make([]codecField, len(r.Fields))}
	var lastVariable *codecField
	for i := range r.Fields {
		f := &r.Fields[i]
		coder := coders[f.Type] // validate has refused a type with no row
		c.fields[i] = codecField{
			Field:    f,
			coder:    coder,
			shape:    f.Shape(),
			lastCode: coder.lastCode(f),
			path:     strings.TrimPrefix(r.Name+"."+f.Name, "."),
		}
		if f.Variable() {
			lastVariable = &c.fields[i]
		}
	}
	if lastVariable != nil {
		lastVariable.endsRecord = true
		c.variable = true
	}
	c.addDictionaries()
	return c, nil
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
	for i := range c.fields {
		var err error
		out, err = c.fields[i].encode(out, len(dst), &values[i])
		if err != nil {
			return dst, err
		}
	}
	return out, nil
}

// Decode reads a record. It accepts only what [Codec.Append] can write; any other bytes give an
// error that wraps ErrCorrupt.
func (c *Codec) Decode(src []byte) ([]Value, error) {
	if len(src) < c.size || !c.variable && len(src) > c.size {
		return nil, WrongSize(c.name, len(src))
	}
	values := make([]Value, len(c.fields))
	tail := src[c.size:]
	end := 0 // of the fixed-width fields so far, in bits; bits between fields must be zero
	for i := range c.fields {
		f := &c.fields[i]
		rest, ok := f.decode(src, tail, &values[i])
		if !ok || !AllZero(src, end, f.Offset) {
			return nil, Corrupt(f.path)
		}
		tail = rest
		end = max(end, f.Offset+f.Width())
	}
	if !AllZero(src, end, 8*c.size) {
		return nil, Corrupt(c.name)
	}
	return values, nil
}
