package shardimpl

import (
	"fmt"
	"math"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/runtime/layout"
)

// AnyMax is the limit with which a field of an extensible record is read, since another program may have raised its max.
const AnyMax = math.MaxInt

// Within puts the path of a field in front of the error of the value inside that field.
func Within(path string, err error) error { return fault.Within(path, err) }

// InItem is like [Within] for one item of a field.
func InItem(path string, index int, err error) error { return fault.InItem(path, index, err) }

// TooMany returns the error for n items in a list or a set that holds limit.
func TooMany(path string, n, limit int) error {
	return layout.OutOfRange(path, fmt.Sprintf("a count of %d items", n), fmt.Sprint("at most ", limit))
}

// CheckItems returns the first error that check has for an item.
func CheckItems[T any](path string, items []T, check func(T) error) error {
	for i, item := range items {
		if err := check(item); err != nil {
			return fault.InItem(path, i, err)
		}
	}
	return nil
}
