package layout

import "fmt"

// codecField is a valid field with what a [Codec] works out for it once. Its methods handle the field's
// shape and its presence bit, and leave each element to the coder.
type codecField struct {
	*Field
	coder      coder
	shape      Shape
	lastCode   uint64
	path       string // as errors name it
	endsRecord bool   // the last variable field, which is stored without its length

	dict   *Dictionary // of an enum
	parent int         // index of the parent field, if there is one
}

// encode adds the field to the record that starts at dst[start]. The record's fixed-width part is
// already there, and the field's bits in it are still zero.
func (f *codecField) encode(dst []byte, start int, v *Value) ([]byte, error) {
	offset := f.Offset
	if f.Optional {
		if !v.Present {
			return dst, nil
		}
		PutBits(dst[start:], offset, 1, 1)
		offset++
	}
	switch f.shape {
	case Single:
		return dst, f.coder.put(f, dst[start:], offset, v)
	case FixedArray:
		return dst, f.putItems(dst[start:], offset, v.Items)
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
			return err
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

// decode reads the field into v, which is still zero, and reports whether an encoder could have written
// it. The tail is what earlier fields have left of the record's variable part, and rest is what this
// field leaves.
func (f *codecField) decode(record, tail []byte, v *Value) (rest []byte, ok bool) {
	offset := f.Offset
	if f.Optional {
		if GetBits(record, offset, 1) == 0 {
			return tail, AllZero(record, offset, offset+f.Width())
		}
		v.Present = true
		offset++
	}
	switch f.shape {
	case Single:
		return tail, f.coder.get(f, record, offset, v)
	case FixedArray:
		v.Items = make([]Value, f.Count)
		return tail, f.getItems(record, offset, v.Items)
	case VariableLength:
		return f.coder.cutVariable(f, tail, v)
	}
	panic(unknownShape(f.Field))
}

func (f *codecField) getItems(src []byte, offset int, items []Value) bool {
	for i := range items {
		if !f.coder.get(f, src, offset+i*f.Bits, &items[i]) {
			return false
		}
	}
	return true
}
