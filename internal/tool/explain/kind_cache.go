package explain

import (
	"cmp"
	"context"
	"slices"

	"github.com/shardgen/shardgen/internal/engine/cache"
	"github.com/shardgen/shardgen/internal/store"
)

// explainCache lists the values of the cache's latest version, and counts what else a shard holds.
func explainCache(_ context.Context, x *subject) error {
	shard, ok := x.shardNumber()
	if !ok {
		return x.unknownLeaf()
	}
	x.note("shard", "%d, of 0 to %d", shard, x.gen.Shards()-1)
	if err := x.setRole("shard", store.RedisList); err != nil {
		return err
	}
	decoded := cache.Decode(x.collection.KeyType, x.gen.Geometry, shard, x.content)
	x.note("budget", "%d bytes of memory; the buckets have %d bytes", x.gen.ShardBudget(shard), decoded.Bytes)
	x.noteBuckets(x.content)

	var values []store.Entry
	var marked, tokens, ofOthers int
	for _, e := range decoded.Entries {
		switch {
		case x.only != nil && e.Key != *x.only:
		case e.IsToken:
			tokens++
		case e.Version != x.Version%store.CacheVersions:
			ofOthers++
		default:
			values = append(values, e.Entry)
			if e.Marked {
				marked++
			}
		}
	}
	x.note("marked", "%d, which have had a hit since eviction last passed them", marked)
	x.note("not listed", "%d tokens of loads, and %d values of other versions", tokens, ofOthers)

	x.Columns = []string{"key"}
	slices.SortFunc(values, func(a, b store.Entry) int { return x.entryType.Key.Compare(a.Key, b.Key) })
	var firstErr error
	for _, e := range values {
		firstErr = cmp.Or(firstErr, x.addRecord(x.entryType, x.collection.LayoutID, e))
	}
	return firstErr
}
