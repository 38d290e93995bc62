package route

import (
	"fmt"
	"iter"
	"math/bits"

	"github.com/shardgen/shardgen/internal/format/fault"
)

// MaxBits bounds [Geometry.Bits].
const MaxBits = 32

// Geometry is how one generation of a collection is cut into shards: by hash into 2^Bits of them,
// or by range into runs of Span ids.
//
// Every key has a position that does not depend on the geometry, and every shard holds one
// [Stretch] of positions. That relates the shards of two geometries, and lets a scan keep its place
// while the data moves. A position is the id, or the routing hash with its bits reversed.
type Geometry struct {
	Capacity int64 `json:"capacity,omitempty"`
	Bits     int   `json:"shard_bits,omitempty"`
	Span     int64 `json:"shard_span,omitempty"`
	Hashes   int   `json:"hashes,omitempty"`  // of a Bloom filter, whose ids are its bits: how many an item sets
	Segment  int64 `json:"segment,omitempty"` // of a list: the items a segment
}

// Stretch is the positions from Lo up to but not including Hi.
type Stretch struct{ Lo, Hi uint64 }

// Holds reports whether position lies in s.
func (s Stretch) Holds(position uint64) bool { return s.Lo <= position && position < s.Hi }

// Meet returns what s and other share.
func (s Stretch) Meet(other Stretch) Stretch {
	return Stretch{max(s.Lo, other.Lo), min(s.Hi, other.Hi)}
}

// Ranged reports whether keys are routed by range.
func (g Geometry) Ranged() bool { return g.Span > 0 }

// Shards is the number of shards that there may be.
func (g Geometry) Shards() uint64 {
	if g.Ranged() {
		return uint64(g.Capacity-1)/uint64(g.Span) + 1
	}
	return 1 << g.Bits
}

// Shard routes a key, or refuses one that this geometry has no place for.
func (g Geometry) Shard(t Type, key Key) (uint64, error) {
	if !g.Ranged() {
		return t.hash(key, g.Bits), key.Check()
	}
	if key.Int >= uint64(g.Capacity) {
		return 0, fmt.Errorf("%w: this store holds the ids 0 to %d; raise capacity, and Reshard it",
			fault.ErrOutOfRange, g.Capacity-1)
	}
	return key.Int / uint64(g.Span), nil
}

// Position places a key.
func (g Geometry) Position(t Type, key Key) uint64 {
	if g.Ranged() {
		return key.Int
	}
	return uint64(bits.Reverse32(uint32(t.hash(key, MaxBits))))
}

// All is every position.
func (g Geometry) All() Stretch {
	if g.Ranged() {
		return Stretch{0, uint64(g.Capacity)}
	}
	return Stretch{0, 1 << MaxBits}
}

// Stretch returns the positions that a shard holds.
func (g Geometry) Stretch(shard uint64) Stretch {
	if g.Ranged() {
		lo := shard * uint64(g.Span)
		return Stretch{lo, min(lo+uint64(g.Span), uint64(g.Capacity))}
	}
	lo := uint64(bits.Reverse32(uint32(shard)))
	return Stretch{lo, lo + 1<<(MaxBits-g.Bits)}
}

// Covering yields the shards that hold any of s, in the order of their positions.
func (g Geometry) Covering(s Stretch) iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		s := s.Meet(g.All())
		for at := s.Lo; at < s.Hi; {
			shard := uint64(bits.Reverse32(uint32(at))) & (1<<g.Bits - 1)
			if g.Ranged() {
				shard = at / uint64(g.Span)
			}
			if !yield(shard) {
				return
			}
			at = g.Stretch(shard).Hi
		}
	}
}
