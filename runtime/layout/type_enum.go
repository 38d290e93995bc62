package layout

import (
	"errors"
	"fmt"
	"slices"
)

// enumCoder stores an enum's own code as an unsigned integer. The text of a code is its label.
type enumCoder struct{ uintCoder }

func (enumCoder) validate(f *Field) error {
	if err := validateWidth(f, 1, 32); err != nil {
		return err
	}
	return validateLabels(f)
}

func (enumCoder) jsonForm() jsonForm { return asStringOrNull }

func (enumCoder) format(f *codecField, v *Value, parent uint64) string {
	if v.Uint == 0 && !f.Optional {
		return ""
	}
	return f.dict.label(parent, v.Uint)
}

// parse also reads a child that is written with its parent, as in "US/WA".
func (enumCoder) parse(f *codecField, text string, parent uint64) (Value, error) {
	if code, ok := f.dict.code(parent, text); ok {
		return Value{Uint: code}, nil
	}
	if both, err := f.dict.value(text); err == nil && both>>f.Bits == parent {
		return Value{Uint: both & maxCode(f.Bits)}, nil
	}
	return Value{}, f.dict.noLabel(parent, text)
}

func validateLabels(f *Field) error {
	if f.Enum == nil {
		return errors.New("the enum has no table of labels")
	}
	seen := map[uint32]bool{}
	for _, t := range f.Enum.Tables {
		unlabeled := func(code uint32) bool { return code == 0 || uint64(code) > uint64(len(t.Labels)) }
		switch {
		case seen[t.Parent] || (t.Parent == 0) != (f.Parent == 0):
			return fmt.Errorf("unexpected table for parent code %d", t.Parent)
		case uint64(len(t.Labels)) > maxCode(f.Bits):
			return fmt.Errorf("%d labels do not fit %d bits", len(t.Labels), f.Bits)
		case slices.Contains(t.Labels, ""):
			return errors.New("a label is empty")
		case slices.ContainsFunc(t.Retired, unlabeled):
			return errors.New("a retired code has no label")
		}
		seen[t.Parent] = true
	}
	return nil
}
