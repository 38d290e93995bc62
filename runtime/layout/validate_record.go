package layout

import (
	"errors"
	"fmt"
	"slices"
)

const (
	// maxRecordBytes is the limit of the fixed-width part, and of each variable field.
	maxRecordBytes = 1 << 20

	// MaxDepth is how many records, lists and sets may lie around a field, not counting the value itself.
	MaxDepth = 16
)

func (r *Record) validate() error {
	if r.depthExceeds(MaxDepth) {
		return fmt.Errorf("the value is nested more than %d deep", MaxDepth)
	}
	return r.validateFields()
}

func (r *Record) depthExceeds(limit int) bool {
	return limit < 0 || slices.ContainsFunc(r.Fields, func(f Field) bool { return f.Inner != nil && f.Inner.depthExceeds(limit-1) })
}

func (r *Record) validateFields() error {
	if len(r.original()) == 0 {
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
	return r.validateAdditions()
}

func canBeParent(f *Field) bool {
	return f != nil && f.Type == Enum && f.Parent == 0 && f.Shape() == Single && !f.Added
}

// validateShape checks the size and position of a field. The fixed-width fields before it stop at bit end.
func (f *Field) validateShape(end int) error {
	if f.Added {
		return f.Alone().Fields[0].validateShape(0)
	}
	switch f.Shape() {
	case Single, FixedArray:
		return f.validateFixed(end)
	case VariableLength:
		return f.validateVariable(end)
	}
	panic(unknownShape(f))
}

func (f *Field) validateFixed(end int) error {
	const limit = 8 * maxRecordBytes
	if f.Bits < 0 || f.Bits > limit || f.Count < 0 || f.Count > limit/f.Bits || f.Offset > limit-f.Width() {
		return fmt.Errorf("it does not lie within %d bytes", maxRecordBytes)
	}
	return f.validateOffset(end)
}

func (f *Field) validateOffset(end int) error {
	if f.Offset < end || f.Offset >= 8*maxRecordBytes {
		return fmt.Errorf("it starts at bit %d, but the first free bit is %d", f.Offset, end)
	}
	return nil
}

func (f *Field) validateVariable(end int) error {
	switch {
	case f.Count != 0:
		return errors.New("a variable field has no count")
	case f.Optional:
		return f.validateOffset(end)
	case f.Offset != 0:
		return errors.New("a variable field has no offset, unless it is optional")
	}
	return nil
}

// validateMax checks the Max of a variable field that has one.
func validateMax(f *Field) error {
	if f.Max < 1 || f.Max > maxRecordBytes {
		return fmt.Errorf("a variable field needs a max from 1 to %d", maxRecordBytes)
	}
	return nil
}

// validateInner checks the record within a field.
func validateInner(f *Field) error {
	if f.Inner == nil || f.Inner.Extensible {
		return fmt.Errorf("a %s needs an inner record, which is not extensible", f.Type)
	}
	if err := f.Inner.validateFields(); err != nil {
		return err
	}
	if f.Variable() && f.extent().most > 2*maxRecordBytes {
		return fmt.Errorf("it does not lie within %d bytes", 2*maxRecordBytes)
	}
	return nil
}

func (f *Field) validateType() error {
	if f.Type != Enum && (f.Enum != nil || f.Parent != 0) {
		return errors.New("only an enum has labels or a parent")
	}
	if f.Inner != nil && !f.Type.HasInner() {
		return errors.New("only a record, a list and a set have an inner record")
	}
	c, ok := coders[f.Type]
	if !ok {
		return fmt.Errorf("unknown type %q", f.Type)
	}
	return c.validate(f)
}
