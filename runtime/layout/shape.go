package layout

import "fmt"

// Shape says how many elements a field has, and whether their width is fixed. It is independent of
// the field's [Type], which says what one element is, and of whether the field is Optional.
type Shape int

// The shapes. A later release may add more.
const (
	Single         Shape = iota + 1 // one element of Bits bits
	FixedArray                      // Count elements of Bits bits each
	VariableLength                  // one element, which may be a list, stored after the fixed-width part
)

// Shape returns the shape that the field's Bits and Count give it.
func (f *Field) Shape() Shape {
	switch {
	case f.Bits == 0:
		return VariableLength
	case f.Count != 0:
		return FixedArray
	}
	return Single
}

// Variable reports whether the field has no fixed width.
func (f *Field) Variable() bool { return f.Shape() == VariableLength }

// unknownShape is the message of the panic that follows a switch on every shape.
func unknownShape(f *Field) string {
	return fmt.Sprintf("the field %q has the unknown shape %d", f.Name, f.Shape())
}
