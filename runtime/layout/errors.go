package layout

import (
	"fmt"

	"github.com/shardgen/shardgen/internal/format/fault"
)

// OutOfRange is for generated code. It returns the error for a value that does not fit a field,
// named as in "City.population". The rule says what does fit.
func OutOfRange[T any](field string, value T, rule string) error {
	return fmt.Errorf("%s: %v is %w: want %s", field, value, fault.ErrOutOfRange, rule)
}

// TooLong is for generated code. It returns the error for n bytes in a field that holds limit.
func TooLong(field string, n, limit int) error {
	return fmt.Errorf("%s: a length of %d bytes is %w: want at most %d", field, n, fault.ErrOutOfRange, limit)
}

// EndsInNUL is for generated code. It returns the error for text that padding would shorten.
func EndsInNUL(field string) error {
	return fmt.Errorf("%s: text that ends in a NUL is %w: a string of fixed size is padded with NULs", field, fault.ErrOutOfRange)
}

// WrongSize is for generated code. It returns the error for n bytes that cannot be that record.
func WrongSize(record string, n int) error {
	return fmt.Errorf("%s: %w: the record cannot be %d bytes long", record, fault.ErrCorrupt, n)
}

// Corrupt is for generated code. It returns the error for bits, in a field or in a record's padding,
// that no encoder writes.
func Corrupt(place string) error {
	return fmt.Errorf("%s: %w: no value is stored as these bits", place, fault.ErrCorrupt)
}
