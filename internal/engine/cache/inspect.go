package cache

import (
	"context"
	"iter"

	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
)

// fetched is a shard that exists.
type fetched struct {
	key string
	Shard
	values []Entry // those that are live, of any version
}

// shards yields a generation's shards, some megabytes at a time, and an error last.
func (c *Cache) shards(ctx context.Context, g *store.Generation) iter.Seq2[[]fetched, error] {
	atOnce := uint64(max(1, pipelineBytes/g.ShardBytes))
	return func(yield func([]fetched, error) bool) {
		for first := uint64(0); first < g.Shards(); first += atOnce {
			page, err := c.fetch(ctx, g, first, min(first+atOnce, g.Shards()))
			if !yield(page, err) || err != nil {
				return
			}
		}
	}
}

// fetch reads the shards from first up to but not including end.
func (c *Cache) fetch(ctx context.Context, g *store.Generation, first, end uint64) (page []fetched, err error) {
	now, err := c.store.Now(ctx)
	if err != nil {
		return nil, err
	}
	var reads []*wire.Command
	for shard := first; shard < end; shard++ {
		reads = append(reads, wire.Plain("lrange", c.store.Name.Shard(g.Tag, shard), 0, g.Buckets+1))
	}
	_ = c.store.Client.Do(ctx, reads...) // Each command has its own error.
	for i, read := range reads {
		if read.Err != nil && !wire.WrongType(read.Err) {
			return nil, read.Err
		}
		if read.Len() == 0 {
			continue
		}
		shard := first + uint64(i)
		f := fetched{key: c.store.Name.Shard(g.Tag, shard), Shard: Decode(c.store.KeyType, g.Geometry, shard, read.Texts())}
		for _, e := range f.Entries {
			if !e.IsToken && e.Deadline > now {
				f.values = append(f.values, e)
			}
		}
		page = append(page, f)
	}
	return page, nil
}

// All yields the entries of the program's version that can be read, in no useful order.
func (c *Cache) All(ctx context.Context) iter.Seq2[store.Entry, error] {
	return func(yield func(store.Entry, error) bool) {
		v, err := c.store.Refresh(ctx)
		if err == nil {
			err = c.store.Packer.Usable()
		}
		if err != nil {
			yield(store.Entry{}, err)
			return
		}
		for page, err := range c.shards(ctx, v.Current) {
			if err != nil {
				yield(store.Entry{}, err)
			}
			if !c.yieldOwn(page, yield) {
				return
			}
		}
	}
}

func (c *Cache) yieldOwn(page []fetched, yield func(store.Entry, error) bool) bool {
	for _, shard := range page {
		for _, e := range shard.values {
			if e.Version != int(c.version) {
				continue
			}
			var err error
			e.Value, err = c.store.Packer.Unpack(e.Value)
			if err == nil && !yield(e.Entry, nil) {
				return false
			}
		}
	}
	return true
}

// inspect adds the cache's figures to stats.
func (c *Cache) inspect(ctx context.Context, g *store.Generation, stats *store.Stats) error {
	var bytes int64 // of the values
	for page, err := range c.shards(ctx, g) {
		if err != nil {
			return err
		}
		var keys []string
		for _, shard := range page {
			keys = append(keys, shard.key)
			stats.Entries += int64(len(shard.values))
			stats.LargestShard = max(stats.LargestShard, int64(len(shard.values)))
			stats.TotalHits += shard.Hits
			stats.TotalMisses += shard.Misses
			for _, e := range shard.values {
				bytes += EntrySize(c.store.KeyType, g.Geometry, e.Key, e.Value)
			}
		}
		if err := c.store.MeasureBuckets(ctx, stats, keys); err != nil {
			return err
		}
	}
	meanEntry := float64(route.TypicalEntry(c.store.Spec.Layout))
	if stats.Entries > 0 {
		meanEntry = float64(bytes) / float64(stats.Entries)
	}
	stats.Capacity = max(g.CacheCapacity(meanEntry), stats.Entries)
	stats.MaxMemory = g.MaxMemory
	stats.Hits = c.counted.hits.Load()
	stats.Misses = c.counted.misses.Load()
	return nil
}
