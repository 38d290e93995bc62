package route

import (
	"math/bits"

	"github.com/shardgen/shardgen/runtime/layout"
)

const (
	// MinCacheMemory and MaxCacheMemory bound a cache's max_memory.
	MinCacheMemory = 64 << 10
	MaxCacheMemory = 1 << 40

	// CacheShardOverhead is what Redis spends on a shard beside its name and its elements.
	CacheShardOverhead = 256
)

// These size a cache's shards. Each shard has a budget of its own, and evicts its own entries to keep to that.
const (
	// A shard is planned for this many typical entries, within these bounds. It gets up to twice the bytes.
	cacheShardEntries    = 1024
	leastCacheShardBytes = 16 << 10
	usualCacheShardBytes = 64 << 10

	// A shard has room for this many of the longest entries, so that it wastes at most a tenth of its budget.
	cacheShardLongest = 10

	leastCacheBuckets = 128
	cacheBucketBytes  = 1 << 10

	// A shard of up to oneNodeBytes is a single allocation in Redis. A write moves up to a whole allocation, so a
	// larger shard is cut into nodes of nodeBuckets.
	oneNodeBytes = 128 << 10
	nodeBuckets  = 16

	// A cache needs this many shards to meet its budget with a mix of two size classes.
	leastMixedShards = 8

	manifestBytes = 2 << 10
)

// PlanCache sizes the shards of a cache. Together with the manifest they take maxMemory bytes.
func PlanCache(l *layout.Layout, maxMemory int64) Geometry {
	reserved := int64(manifestBytes)
	if l.Codebook != nil {
		reserved += int64(len(l.Codebook.Text)) * 4 / 3 // as JSON, and in a size class
	}
	usual := min(max(cacheShardEntries*TypicalEntry(l), leastCacheShardBytes), usualCacheShardBytes)
	least := max(usual, cacheShardLongest*LongestRecord(l))

	g := Geometry{MaxMemory: maxMemory, ShardBytes: max(maxMemory-reserved, maxMemory/2), Buckets: leastCacheBuckets}
	for g.Buckets < MaxBuckets && int64(g.Buckets)*cacheBucketBytes < least {
		g.Buckets *= 2
	}
	for g.ShardBytes >= 2*least && g.BucketBits() < MaxBitsFor(RoutedBy(l)) {
		g.ShardBytes /= 2
		g.Bits++
	}
	for g.Buckets > leastCacheBuckets && int64(g.Buckets)*cacheBucketBytes > 2*g.ShardBytes {
		g.Buckets /= 2
	}
	for g.BucketBits() > MaxBitsFor(RoutedBy(l)) {
		g.Buckets /= 2
	}
	return g
}

// NodeBuckets is how many buckets of a cache's shard share one allocation in Redis.
func (g Geometry) NodeBuckets() int {
	if g.ShardBytes <= oneNodeBytes && g.Shards() >= leastMixedShards {
		return g.Buckets
	}
	return nodeBuckets
}

// ShardBudget is the memory that one shard of a cache may take.
//
// Redis's allocator rounds an allocation up to a size class, of which it has four between two powers of two. So a shard
// that is one allocation gets the class just below ShardBytes or the one above, in such numbers that the mean is right.
func (g Geometry) ShardBudget(shard uint64) int64 {
	if g.NodeBuckets() < g.Buckets {
		return g.ShardBytes
	}
	mean := uint64(g.ShardBytes - CacheShardOverhead)
	step := uint64(1) << (bits.Len64(mean) - 3)
	class := mean - mean%step
	if shard < g.Shards()*(mean%step)/step {
		class += step
	}
	return int64(class) + CacheShardOverhead
}

// LargestCacheEntry is the most bytes that one entry of a cache may take in its bucket.
func (g Geometry) LargestCacheEntry() int64 { return g.ShardBytes / 2 }

// CacheCapacity is about how many entries a cache holds when it is full, if they take some mean bytes in their buckets.
func (g Geometry) CacheCapacity(meanEntry float64) int64 {
	const (
		bucketOverhead = 6    // the check bytes, and the header of an element
		nodeSlack      = 1.09 // the mean loss to size classes
	)
	if meanEntry > float64(g.LargestCacheEntry()) {
		return 0
	}
	usable := float64(g.ShardBytes - CacheShardOverhead)
	if g.NodeBuckets() < g.Buckets {
		usable /= nodeSlack
	}
	usable -= float64(bucketOverhead * g.Buckets)
	// On average a shard has room left for half an entry, and for half of what it last evicted from a bucket.
	unused := (meanEntry + usable/float64(2*g.Buckets)) / 2
	return int64(float64(g.Shards()) * (usable - unused) / meanEntry)
}
