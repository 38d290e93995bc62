package layout

import (
	"errors"
	"fmt"
	"strings"

	"github.com/shardgen/shardgen/internal/format/fault"
)

// codecField is a valid field with what a [Codec] works out for it once. Its methods handle the field's
// shape and its presence bit, and leave each element to the coder.
type codecField struct {
	*Field
	coder      coder
	shape      Shape
	lastCode   uint64
	path       string // as errors name it
	endsRecord bool   // no byte can follow the field, so its length is not stored
	maxRule    maxRule

	inner *Codec // of Inner
	alone *Codec // of an Added field as a bare value

	dict   *Dictionary // of an enum
	parent int         // index of the parent field, if there is one
}

// encode adds the field to the record that starts at some bit of dst. The record's fixed-width part is
// already there, and the field's bits in it are still zero.
func (f *codecField) encode(dst []byte, start int, v *Value) ([]byte, error) {
	offset := start + f.Offset
	if f.Optional {
		if !v.Present {
			return dst, nil
		}
		PutBits(dst, offset, 1, 1)
		offset++
	}
	switch f.shape {
	case Single:
		return dst, f.coder.put(f, dst, offset, v)
	case FixedArray:
		return dst, f.putItems(dst, offset, v.Items)
	case VariableLength:
		return f.coder.appendVariable(f, dst, v)
	}
	panic(unknownShape(f.Field))
}

func (f *codecField) putItems(dst []byte, offset int, items []Value) error {
	if err := f.checkItems(items); err != nil {
		return err
	}
	for i := range items {
		if err := f.coder.put(f, dst, offset+i*f.Bits, &items[i]); err != nil {
			return f.inElement(i, err)
		}
	}
	return nil
}

func (f *codecField) checkItems(items []Value) error {
	if items != nil && len(items) != f.Count {
		return OutOfRange(f.path, fmt.Sprintf("a list of %d", len(items)), fmt.Sprintf("%d items", f.Count))
	}
	return nil
}

// decode reads the field into v, which is still zero, from the record that starts at some bit of src. The tail
// is what earlier fields have left of the record's variable part, and rest is what this field leaves.
func (f *codecField) decode(src []byte, start int, tail []byte, v *Value) (rest []byte, err error) {
	offset := start + f.Offset
	if f.Optional {
		if GetBits(src, offset, 1) == 0 {
			return tail, f.validIf(AllZero(src, offset, offset+f.Width()))
		}
		v.Present = true
		offset++
	}
	switch f.shape {
	case Single:
		return tail, f.coder.get(f, src, offset, v)
	case FixedArray:
		v.Items = make([]Value, f.Count)
		return tail, f.getItems(src, offset, v.Items)
	case VariableLength:
		return f.coder.cutVariable(f, tail, v)
	}
	panic(unknownShape(f.Field))
}

func (f *codecField) getItems(src []byte, offset int, items []Value) error {
	for i := range items {
		if err := f.coder.get(f, src, offset+i*f.Bits, &items[i]); err != nil {
			return f.inElement(i, err)
		}
	}
	return nil
}

// inElement adds the index of a record to its error. Any other element of a Count is known by its field alone.
func (f *codecField) inElement(i int, err error) error {
	inner, ok := errors.AsType[*fault.PathError](err)
	if !ok || f.Inner == nil {
		return err
	}
	return fault.At(fmt.Sprintf("%s[%d]%s", f.path, i, strings.TrimPrefix(inner.Path, f.path)), inner.Err)
}

// reads reports whether a stored length, or number of items, is one that the field may be read with.
func (f *codecField) reads(length uint64) bool { return f.maxRule == anyMax || length <= uint64(f.Max) }
