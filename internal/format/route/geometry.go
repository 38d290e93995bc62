package route

import (
	"fmt"
	"iter"
	"math/bits"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/format/keytype"
)

// MaxBits bounds [Geometry.Bits].
const MaxBits = 32

// Geometry is how one generation of a collection is cut into shards: by hash into 2^Bits of them,
// or by range into runs of Span ids.
//
// Every key has a position that does not depend on the geometry, and every shard holds one
// [Range] of positions. That relates the shards of two geometries, and lets a walk keep its place
// while the data moves. A position is the id, or the routing hash with its bits reversed.
type Geometry struct {
	Capacity int64 `json:"capacity,omitempty"`
	Bits     int   `json:"shard_bits,omitempty"`
	Span     int64 `json:"shard_span,omitempty"`
	Buckets  int   `json:"buckets,omitempty"` // of bucket shards: how many each has, a power of two
	Hashes   int   `json:"hashes,omitempty"`  // of a Bloom filter, whose ids are its bits: how many an item sets
	Segment  int64 `json:"segment,omitempty"` // of a list: the items in each segment

	MaxMemory  int64 `json:"max_memory,omitempty"`  // of a cache, in bytes
	ShardBytes int64 `json:"shard_bytes,omitempty"` // of a cache: the mean budget of a shard
}

// Range is the positions from Lo up to but not including Hi.
type Range struct{ Lo, Hi uint64 }

// Contains reports whether position lies in r.
func (r Range) Contains(position uint64) bool { return r.Lo <= position && position < r.Hi }

// Intersect returns what r and other share.
func (r Range) Intersect(other Range) Range {
	return Range{max(r.Lo, other.Lo), min(r.Hi, other.Hi)}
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
func (g Geometry) Shard(t keytype.Type, key keytype.Key) (uint64, error) {
	if !g.Ranged() {
		return hash(t, key, g.Bits), key.Check()
	}
	if key.Int >= uint64(g.Capacity) {
		return 0, fmt.Errorf("%w: this store holds the ids 0 to %d; raise capacity, and Reshard it",
			fault.ErrOutOfRange, g.Capacity-1)
	}
	return key.Int / uint64(g.Span), nil
}

// Position places a key.
func (g Geometry) Position(t keytype.Type, key keytype.Key) uint64 {
	if g.Ranged() {
		return key.Int
	}
	return uint64(bits.Reverse32(uint32(hash(t, key, MaxBits))))
}

// All is every position.
func (g Geometry) All() Range {
	if g.Ranged() {
		return Range{0, uint64(g.Capacity)}
	}
	return Range{0, 1 << MaxBits}
}

// Range returns the positions that a shard holds.
func (g Geometry) Range(shard uint64) Range {
	if g.Ranged() {
		lo := shard * uint64(g.Span)
		return Range{lo, min(lo+uint64(g.Span), uint64(g.Capacity))}
	}
	lo := uint64(bits.Reverse32(uint32(shard)))
	return Range{lo, lo + 1<<(MaxBits-g.Bits)}
}

// Covering yields the shards that hold any of a range, in the order of their positions.
func (g Geometry) Covering(over Range) iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		over := over.Intersect(g.All())
		for at := over.Lo; at < over.Hi; {
			shard := uint64(bits.Reverse32(uint32(at))) & (1<<g.Bits - 1)
			if g.Ranged() {
				shard = at / uint64(g.Span)
			}
			if !yield(shard) {
				return
			}
			at = g.Range(shard).Hi
		}
	}
}
