package counter

import (
	"errors"
	"math/big"

	"github.com/shardgen/shardgen/runtime/layout"
)

// ErrAtLimit says that a step was not taken, because the sum would have passed its limit.
var ErrAtLimit = errors.New("the sum would pass the limit")

// UpTo is like [New] for a step that is taken only if the sum is at most limit.
func UpTo(field *layout.Field, delta, limit int64) (Step, error) {
	zero, err := New(field, 0)
	if err != nil {
		return Step{}, err
	}
	// The least value that is refused is limit - delta + 1. Count it from the least that the field can hold.
	refused := big.NewInt(limit)
	refused.Sub(refused, big.NewInt(delta))
	refused.Add(refused, big.NewInt(1))
	refused.Add(refused, new(big.Int).SetUint64(zero.bias()))
	if refused.Sign() <= 0 { // Every value is refused, so it does not matter whether delta fits.
		zero.limited = true
		return zero, nil
	}
	s, err := New(field, delta)
	if refused.BitLen() <= field.Bits {
		s.limited = true
		s.leastRefused = refused.Uint64()
	}
	return s, err
}
