package layout

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/shardgen/shardgen/internal/format/fault"
)

// A coder holds everything that this package knows about one field type. It handles single elements.
// The field's shape, and whether the field is optional, are handled by [codecField].
type coder interface {
	// validate checks the field's width and the settings of its type.
	validate(f *Field) error

	codeRange
	fixedCoder
	variableCoder
	textCoder
}

// codeRange is behind [Field.LastCode] and [Field.Range].
type codeRange interface {
	lastCode(f *Field) uint64
	rangeText(f *Field) string
}

// fixedCoder stores an element in Bits bits of the fixed-width part.
type fixedCoder interface {
	// put writes v at a bit offset, into bits that are still zero.
	put(f *codecField, dst []byte, offset int, v *Value) error
	// get reads an element into v, which is still zero. It refuses what put could not have written.
	get(f *codecField, src []byte, offset int, v *Value) error
}

// variableCoder stores an element after the fixed-width part.
type variableCoder interface {
	appendVariable(f *codecField, dst []byte, v *Value) ([]byte, error)
	// cutVariable reads an element from the start of src into v, which is still zero. It refuses what
	// appendVariable could not have written.
	cutVariable(f *codecField, src []byte, v *Value) (rest []byte, err error)

	// extent says how long an element can be.
	extent(f *Field) extent
	// skip passes over an element that does not run to the end, and checks only that all of it is there.
	skip(f *Field, src []byte) (rest []byte, ok bool)
}

// textCoder turns an element into text and back. The parent is the code of the field's parent enum, or 0.
type textCoder interface {
	format(f *codecField, v *Value, parent uint64) string
	// parse reads text that is not empty.
	parse(f *codecField, text string, parent uint64) (Value, error)
	jsonForm() jsonForm
}

// allCodes is the codeRange of a type that gives a meaning to every pattern of its bits.
type allCodes struct{}

func (allCodes) lastCode(f *Field) uint64 { return maxCode(f.Bits) }

func (allCodes) rangeText(f *Field) string { return fmt.Sprintf("0 to %d", maxCode(f.Bits)) }

// neverVariable is the variableCoder of a type whose validate refuses a width of 0 bits.
type neverVariable struct{}

func (neverVariable) appendVariable(f *codecField, _ []byte, _ *Value) ([]byte, error) {
	panic(wrongWidth(f.Field))
}

func (neverVariable) cutVariable(f *codecField, _ []byte, _ *Value) ([]byte, error) {
	panic(wrongWidth(f.Field))
}

func (neverVariable) extent(f *Field) extent { panic(wrongWidth(f)) }

func (neverVariable) skip(f *Field, _ []byte) ([]byte, bool) { panic(wrongWidth(f)) }

// neverFixed is the fixedCoder of a type whose validate refuses any width but 0 bits.
type neverFixed struct{}

func (neverFixed) put(f *codecField, _ []byte, _ int, _ *Value) error { panic(wrongWidth(f.Field)) }

func (neverFixed) get(f *codecField, _ []byte, _ int, _ *Value) error { panic(wrongWidth(f.Field)) }

// validateWidth checks that a field has from least to most bits.
func validateWidth(f *Field, least, most int) error {
	if f.Bits < least || f.Bits > most {
		return wrongWidth(f)
	}
	return nil
}

func wrongWidth(f *Field) error { return fmt.Errorf("a %s cannot have %d bits", f.Type, f.Bits) }

// validateMinMax checks the width of a field that counts from Min to Max, and that the range fits it.
func validateMinMax(f *Field) error {
	if err := validateWidth(f, 1, 64); err != nil {
		return err
	}
	if f.Min > f.Max || uint64(f.Max-f.Min) == maxCode(64) || f.LastCode() > maxCode(f.Bits) {
		return fmt.Errorf("%d to %d is not a range that fits %d bits", f.Min, f.Max, f.Bits)
	}
	return nil
}

// outOfRange returns the error for an element that is outside the field's range.
func (f *codecField) outOfRange(v *Value) error {
	return OutOfRange(f.path, f.coder.format(f, v, 0), f.Range())
}

// parseError rewords the error of a parser, which may be nil. The text should have been what want says.
func parseError(err error, text, want string) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, strconv.ErrRange):
		return fmt.Errorf("%.60s is %w", text, fault.ErrOutOfRange)
	}
	return fmt.Errorf("%.60q is not %s", text, want)
}
