package layout

import (
	"fmt"

	"github.com/shardgen/shardgen/internal/format/fault"
)

// OutOfRange is for generated code. It returns the error for a value that does not fit a field,
// named as in "City.population". The rule says what does fit.
func OutOfRange[T any](field string, value T, rule string) error {
	return fault.At(field, fmt.Errorf("%v is %w: want %s", value, fault.ErrOutOfRange, rule))
}

// TooLong is for generated code. It returns the error for n bytes in a field that holds limit.
func TooLong(field string, n, limit int) error {
	return fault.At(field, fmt.Errorf("a length of %d bytes is %w: want at most %d", n, fault.ErrOutOfRange, limit))
}

// EndsInNUL is for generated code. It returns the error for text that padding would shorten.
func EndsInNUL(field string) error {
	return fault.At(field, fmt.Errorf("text that ends in a NUL is %w: a string of fixed size is padded with NULs", fault.ErrOutOfRange))
}

// WrongSize is for generated code. It returns the error for n bytes that cannot be that record.
func WrongSize(record string, n int) error {
	return fault.At(record, fmt.Errorf("%w: the record cannot be %d bytes long", fault.ErrCorrupt, n))
}

// Corrupt is for generated code. It returns the error for bits, in a field or in a record's padding,
// that no encoder writes.
func Corrupt(place string) error {
	return fault.At(place, fmt.Errorf("%w: no value is stored as these bits", fault.ErrCorrupt))
}

// validIf returns the error for stored bits of which some check does not hold, and otherwise nil.
func (f *codecField) validIf(ok bool) error {
	if ok {
		return nil
	}
	return Corrupt(f.path)
}
