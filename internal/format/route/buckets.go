package route

import (
	"cmp"
	"math/bits"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/kind"
	"github.com/shardgen/shardgen/runtime/layout"
)

const (
	// MaxHashRecord and MaxBucketRecord are the bytes of the longest record that each storage takes.
	MaxHashRecord   = 16 << 10
	MaxBucketRecord = 256 << 10

	// MaxBuckets bounds [Geometry.Buckets].
	MaxBuckets = 1024
	// MaxBucketShardSize is the most entries a shard that a schema can ask for.
	MaxBucketShardSize = 8192
)

// These size the buckets of a full store. Each is an upper bound, and a store gets over half of it.
const (
	// A read fetches a whole bucket, and a write rebuilds one. Shorter buckets spend more on their headers.
	bucketBytes   = 1024
	bucketEntries = 64

	// A script freezes or replaces a whole shard, which must take well under a millisecond or two.
	shardBytes   = 128 << 10
	shardBuckets = 64

	// leastShardEntries keeps a shard's key cheap for values that are far shorter than their limit.
	leastShardEntries = 32
	leastShardBuckets = 8
)

// HasStorage reports whether a layout's shards can be either hashes or buckets.
func HasStorage(l *layout.Layout) bool {
	traits := kind.Of(l.Kind)
	keyed := traits.Placement == kind.ByHash && traits.Key == kind.WholeKey
	return keyed && traits.Reshards && !InIntsets(l)
}

// LongestRecord is the length of a layout's longest record, less the lengths of its variable fields.
func LongestRecord(l *layout.Layout) int64 { return size(&l.Value, 1) }

// PlanBuckets is like [Plan] for bucket shards.
func PlanBuckets(l *layout.Layout, capacity, shardSize int64) Geometry {
	entry := typicalEntry(l)
	perBucket := min(max(bucketBytes/entry, 2), bucketEntries)
	usual := max(leastShardEntries, min(shardBytes/entry, shardBuckets*perBucket))
	fill := cmp.Or(shardSize, usual)

	g := Geometry{Capacity: capacity, Bits: 1, Buckets: leastShardBuckets}
	for g.Bits < MaxBitsFor(RoutedBy(l)) && fill<<g.Bits < capacity {
		g.Bits++
	}
	for g.Buckets < shardBuckets && int64(g.Buckets)*perBucket<<g.Bits < capacity {
		g.Buckets *= 2
	}
	return g
}

// typicalEntry is about the bytes that an entry takes in a bucket when its variable fields are a quarter full.
func typicalEntry(l *layout.Layout) int64 {
	const typicalText = 16 // and the length of a UUID
	n := size(&l.Value, 4)
	if key := RoutedBy(l); key.IsInteger() {
		n += int64(key.Bits+15) / 16
	} else {
		n += typicalText
	}
	if l.Expires {
		n += DeadlineBytes
	}
	return n
}

// BucketBits is how many bits of a key's routing hash its shard and its bucket stand for together.
func (g Geometry) BucketBits() int { return g.Bits + bits.TrailingZeros(uint(g.Buckets)) }

// Bucket returns the index of a key's bucket in its shard: the bits of its routing hash that follow the shard's.
func (g Geometry) Bucket(t keytype.Type, key keytype.Key) int {
	return int(hashBits(t, key, g.Bits, g.BucketBits()) >> g.Bits)
}
