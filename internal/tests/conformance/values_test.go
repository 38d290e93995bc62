package conformance

import (
	"math"
	"math/big"
	"strings"
)

// Keys are drawn from small sets, so that operations meet, and these hold every awkward value.

func signed(r *run) int64 {
	return pick(r, 0, -1, 1<<53+1, -(1<<53 + 1), math.MinInt64, math.MaxInt64, r.Int64N(40)-20, r.Int64N(40)<<32)
}

func unsigned(r *run) uint64 { return uint64(signed(r)) }

func text(r *run) string {
	return pick(r, "", "a:b", "{}", "*", "\x00", "+1:sa", "007", "7", "Curaçao", "\xff\xfe") +
		strings.Repeat("k", pick(r, 0, 0, 0, 1, 56, 57, 58, 64, 300))
}

func uuid16(r *run) [16]byte {
	return pick(r, [16]byte{}, [16]byte{'+', '1', ':', byte(r.IntN(9))}, [16]byte{15: byte(r.IntN(30))},
		[16]byte([]byte("1234567890123456")))
}

// filler returns bytes whose length is often at the edge of a hash field.
func filler(r *run, limit int) []byte {
	n := min(limit, pick(r, 0, 3, 9, 52+r.IntN(14), 116+r.IntN(14), r.IntN(limit+1)))
	if n == 0 {
		return nil
	}
	data := make([]byte, n)
	for i := range data {
		data[i] = byte(r.Uint32())
	}
	return data
}

func note(r *run) Note {
	return Note{Serial: unsigned(r), Title: pick(r, "", "x", "007"), Body: filler(r, 600)}
}

// sum adds exactly, and reports whether the result lies between lo and hi.
func sum[T int8 | int16 | int64 | uint64](value T, delta int64, lo, hi T) (T, bool) {
	total := exactSum(value, delta)
	return value + T(delta), total.Cmp(exactSum(lo, 0)) >= 0 && total.Cmp(exactSum(hi, 0)) <= 0
}

func exactSum[T int8 | int16 | int64 | uint64](value T, delta int64) *big.Int {
	total := new(big.Int).SetUint64(uint64(value))
	if value < 0 {
		total.SetInt64(int64(value))
	}
	return total.Add(total, big.NewInt(delta))
}

func longText(length int) string { return strings.Repeat("t", length) }
