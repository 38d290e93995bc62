package layout

import (
	"errors"
	"fmt"
)

// maxRecordBytes is the limit of the fixed-width part, and of each variable field.
const maxRecordBytes = 1 << 20

func (r *Record) validate() error {
	if len(r.Fields) == 0 {
		return errors.New("the value has no fields")
	}
	byID := map[int]*Field{}
	names := map[string]bool{}
	end := 0
	for i := range r.Fields {
		f := &r.Fields[i]
		if f.ID < 1 || f.Name == "" || byID[f.ID] != nil || names[f.Name] {
			return fmt.Errorf("field %q with id %d: each field needs a name and a positive id of its own", f.Name, f.ID)
		}
		byID[f.ID] = f
		names[f.Name] = true
		if err := errors.Join(f.validateShape(end), f.validateType()); err != nil {
			return fmt.Errorf("field %q: %w", f.Name, err)
		}
		end = max(end, f.Offset+f.Width())
	}
	for _, f := range r.Fields {
		if f.Parent != 0 && !canBeParent(byID[f.Parent]) {
			return fmt.Errorf("field %q: its parent, id %d, is not a single plain enum", f.Name, f.Parent)
		}
	}
	return nil
}

func canBeParent(f *Field) bool {
	return f != nil && f.Type == Enum && f.Parent == 0 && f.Shape() == Single
}

// validateShape checks the size and position of a field. The fixed-width fields before it stop at bit end.
func (f *Field) validateShape(end int) error {
	switch f.Shape() {
	case Single, FixedArray:
		return f.validateFixed(end)
	case VariableLength:
		return f.validateVariable()
	}
	panic(unknownShape(f))
}

func (f *Field) validateFixed(end int) error {
	const limit = 8 * maxRecordBytes
	if f.Bits < 0 || f.Bits > limit || f.Count < 0 || f.Count > limit/f.Bits || f.Offset > limit-f.Width() {
		return fmt.Errorf("it does not lie within %d bytes", maxRecordBytes)
	}
	if f.Offset < end {
		return fmt.Errorf("it starts at bit %d, but the first free bit is %d", f.Offset, end)
	}
	return nil
}

func (f *Field) validateVariable() error {
	if f.Offset != 0 || f.Count != 0 || f.Optional || f.Max < 1 || f.Max > maxRecordBytes {
		return fmt.Errorf("a variable field needs a max from 1 to %d, and no offset, count or optional", maxRecordBytes)
	}
	return nil
}

func (f *Field) validateType() error {
	if f.Type != Enum && (f.Enum != nil || f.Parent != 0) {
		return errors.New("only an enum has labels or a parent")
	}
	c, ok := coders[f.Type]
	if !ok {
		return fmt.Errorf("unknown type %q", f.Type)
	}
	return c.validate(f)
}
