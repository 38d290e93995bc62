// Package route decides which shard holds a key. Everything in it is part of the stored format.
package route

import (
	"github.com/cespare/xxhash/v2"

	"github.com/shardgen/shardgen/internal/format/keytype"
)

const golden = 0x9e3779b97f4a7c15

// mix is the finalizer of SplitMix64: a bijection whose output bits each depend on every input bit.
func mix(z uint64) uint64 {
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// flip is what bit i of x is XORed with to give bit i of its shard. It depends only on the bits
// above i, so x can be rebuilt from the top down, and a shard need store only x>>bits. It omits the
// last step of [mix], which leaves the top bit alone.
func flip(x uint64, i int) uint64 {
	z := x>>(uint(i+1)&63) + uint64(i+1)*golden
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	return (z ^ z>>27) * 0x94d049bb133111eb >> 63
}

// hash returns the low bits of a key's routing hash. One more bit splits each shard in two.
func hash(t keytype.Type, key keytype.Key, bits int) uint64 { return hashBits(t, key, 0, bits) }

// hashBits returns a key's routing hash with only the bits from one up to, but not including, another.
func hashBits(t keytype.Type, key keytype.Key, from, to int) uint64 {
	mask := uint64(1)<<to - uint64(1)<<from
	if !t.IsInteger() {
		return xxhash.Sum64String(key.Text) & mask
	}
	shard := key.Int
	for i := from; i < to; i++ {
		shard ^= flip(key.Int, i) << (uint(i) & 63)
	}
	return shard & mask
}

// Rest is what remains of an integer key once its shard, one of 2^bits, is known.
func Rest(t keytype.Type, key uint64, bits int) uint64 {
	if t.Signed {
		return uint64(int64(key) >> bits)
	}
	return key >> bits
}

// Join rebuilds an integer key from its shard, one of 2^bits, and its [Rest]. It reports false when
// no key of this type has that rest.
func Join(t keytype.Type, rest int64, shard uint64, bits int) (key uint64, ok bool) {
	key = uint64(rest) << bits
	for i := bits - 1; i >= 0; i-- {
		key |= (shard>>i&1 ^ flip(key, i)) << i
	}
	spare := 64 - t.Bits
	return key, Rest(t, key, bits) == uint64(rest) && Rest(t, key<<spare, spare) == key
}

// Digest hashes all of a key. Two integers never share one.
func Digest(t keytype.Type, key keytype.Key) uint64 {
	if !t.IsInteger() {
		return xxhash.Sum64String(key.Text)
	}
	return Stream(key.Int, 0)
}

// Stream returns the i-th of a sequence of independent hashes of seed.
func Stream(seed uint64, i int) uint64 { return mix(seed + uint64(i+1)*golden) }
