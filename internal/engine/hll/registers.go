package hll

import (
	"math"
	"strings"
)

// Redis's format: a 16-byte header that starts with "HYLL" and a byte for the encoding, then 2^14
// registers. Each holds the longest run of zeros, plus one, among the other 50 bits of its hashes.
const (
	headerBytes = 16
	size        = 1 << 14
	maxRank     = 51
)

type registers [size]uint8

// merge raises r to a stored counter's registers, and reports whether that was well formed.
func (r *registers) merge(stored string) bool {
	switch {
	case len(stored) < headerBytes:
		return false
	case strings.HasPrefix(stored, "HYLL\x00"):
		return r.mergeDense(stored[headerBytes:])
	}
	return strings.HasPrefix(stored, "HYLL\x01") && r.mergeSparse(stored[headerBytes:])
}

// mergeDense reads six bits a register, least significant first: four registers in three bytes.
func (r *registers) mergeDense(body string) bool {
	if len(body) != size/4*3 {
		return false
	}
	for i := range r {
		group := body[i/4*3:]
		rank := uint8((uint32(group[0]) | uint32(group[1])<<8 | uint32(group[2])<<16) >> (i % 4 * 6) & 63)
		if rank > maxRank {
			return false
		}
		r[i] = max(r[i], rank)
	}
	return true
}

// mergeSparse reads runs, each stored less one: 00nnnnnn and 01nnnnnn nnnnnnnn are zeros, and
// 1vvvvvnn repeats a value.
func (r *registers) mergeSparse(body string) bool {
	at := 0
	for i := 0; i < len(body); i++ {
		switch op := body[i]; {
		case op>>6 == 0:
			at += int(op) + 1
		case op>>6 == 1 && i+1 < len(body):
			i++
			at += int(op&63)<<8 + int(body[i]) + 1
		case op>>6 == 1 || at+int(op&3) >= size:
			return false
		default:
			for end := at + int(op&3); at <= end; at++ {
				r[at] = max(r[at], op>>2&31+1)
			}
		}
	}
	return at == size
}

// estimate is the improved estimator of Otmar Ertl, "New cardinality estimation algorithms for
// HyperLogLog sketches" (2017), which PFCOUNT uses too.
func (r *registers) estimate() int64 {
	var histogram [maxRank + 1]float64
	for _, rank := range r {
		histogram[rank]++
	}
	if histogram[0] == size {
		return 0
	}
	// The term for saturated registers is left out: one takes about 2^64 distinct keys.
	sum := 0.0
	for rank := maxRank; rank >= 1; rank-- {
		sum = (sum + histogram[rank]) / 2
	}
	// The empty registers contribute x + Σ x^(2^k) 2^(k-1), where x is their share.
	x := histogram[0] / size
	empty := x
	for weight := 1.0; x > 0; weight *= 2 {
		x *= x
		empty += x * weight
	}
	if n := math.Round(size * size / (2 * math.Ln2) / (sum + size*empty)); n < math.MaxInt64 {
		return int64(n)
	}
	return math.MaxInt64
}
