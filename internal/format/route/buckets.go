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

	// MaxBucketEntries and MaxBucketBytes bound a bucket, and so the time that the server spends on one write.
	MaxBucketEntries = 2048
	MaxBucketBytes   = 8 << 20

	// MaxBuckets bounds [Geometry.Buckets].
	MaxBuckets = 1024
	// MaxBucketShardSize is the most entries a shard that are planned for.
	MaxBucketShardSize = 8192
)

// These size the buckets and the shards of a full store. Each is an upper bound, and a store gets over half of it.
const (
	// A read fetches a whole bucket, and a write rebuilds one. But each bucket costs about six bytes.
	bucketBytes   = 512
	bucketEntries = 64

	// A script freezes or replaces a whole shard, and the server finds a bucket by counting. But each shard costs
	// about 200 bytes.
	shardBytes   = 128 << 10
	shardBuckets = 128

	// leastShardEntries keeps a shard cheap for values that are far shorter than their limit.
	leastShardEntries = 32
	leastShardBuckets = 8

	// overload is how many times its planned entries a bucket can take, even if all are the longest.
	overload = 60
)

// HasStorage reports whether a layout's shards can be either hashes or buckets.
func HasStorage(l *layout.Layout) bool {
	traits := kind.Of(l.Kind)
	keyed := traits.Placement == kind.ByHash && traits.Key == kind.WholeKey
	return keyed && traits.Reshards && !traits.Evicts && !InIntsets(l)
}

// LongestRecord is the length of a layout's longest record, less the lengths of its own strings.
func LongestRecord(l *layout.Layout) int64 { return size(&l.Value, 1) }

// PlanBuckets is like [Plan] for bucket shards.
func PlanBuckets(l *layout.Layout, capacity, shardSize int64) Geometry {
	entry := TypicalEntry(l)
	perBucket := min(max(bucketBytes/entry, 2), bucketEntries)
	usual := max(leastShardEntries, min(shardBytes/entry, shardBuckets*perBucket))
	fill := min(cmp.Or(shardSize, usual), MaxBucketShardSize)

	g := Geometry{Capacity: capacity, Bits: 1, Buckets: leastShardBuckets}
	for g.Bits < MaxBitsFor(RoutedBy(l)) && fill<<g.Bits < capacity {
		g.Bits++
	}
	shardEntries := (capacity-1)>>g.Bits + 1
	wanted := max((shardEntries-1)/perBucket+1, shardEntries*LongestRecord(l)/(MaxBucketBytes/overload))
	for g.Buckets < shardBuckets && int64(g.Buckets) < wanted {
		g.Buckets *= 2
	}
	return g
}

// TypicalEntry guesses the bytes that an entry takes in a bucket.
func TypicalEntry(l *layout.Layout) int64 {
	const typicalText = 16 // and the length of a UUID
	n := int64(l.Value.Size()) + typicalVariablePart(l)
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

// typicalVariablePart guesses the stored bytes that follow a record's fixed-width part, unless a codebook knows them.
func typicalVariablePart(l *layout.Layout) int64 {
	if mean := codebookMean(l); mean > 0 {
		return mean
	}
	return typicalRecord(&l.Value) - int64(l.Value.Size())
}

func typicalRecord(r *layout.Record) int64 {
	n := int64(r.Size())
	for i := range r.Fields {
		switch f := &r.Fields[i]; {
		case f.Variable():
			n += typicalField(f)
		case f.Added:
			n += int64(f.Alone().Size())
		}
	}
	return n
}

// typicalField guesses the bytes of a variable field. Text with a limit of up to 255 bytes is usually a name, and far
// shorter than that. Text with a higher limit is taken to be half full. So is a short list, but the limit of a long one
// is usually a safeguard.
func typicalField(f *layout.Field) int64 {
	const longestName, usualItems, usualNumber = 255, 32, 4
	switch {
	case f.Item() != nil:
		items := min(f.Max/2, usualItems)
		if width := f.Inner.FixedWidth(); width > 0 {
			return 1 + items*int64(width)/8
		}
		return 1 + items*typicalRecord(f.Inner)
	case f.Inner != nil:
		return typicalRecord(f.Inner)
	case f.Max == 0:
		return usualNumber
	case f.Max <= longestName:
		return 1 + f.Max/8
	}
	return f.Max / 2
}

// BucketBits is how many bits of a key's routing hash its shard and its bucket stand for together.
func (g Geometry) BucketBits() int { return g.Bits + bits.TrailingZeros(uint(g.Buckets)) }

// Bucket returns the index of a key's bucket in its shard: the bits of its routing hash that follow the shard's.
func (g Geometry) Bucket(t keytype.Type, key keytype.Key) int {
	return int(hashBits(t, key, g.Bits, g.BucketBits()) >> g.Bits)
}
