package main

import (
	"context"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/testkit/measure"
)

// A full cache should take from leastFull to mostFull of its max_memory.
const leastFull, mostFull = 0.85, 1.1

// A fullCache is a cache that gets several times its max_memory, in values of some lengths.
type fullCache struct {
	limit             string // of a value, in the schema
	open              cacheOpener[string]
	shortest, longest int
}

func (f fullCache) lengths() string {
	if f.shortest == f.longest {
		return byteCount(f.shortest)
	}
	return byteCount(f.shortest) + " to " + byteCount(f.longest)
}

func (f fullCache) name() string {
	return fmt.Sprintf("Cache memory: %s, max %s", f.lengths(), f.limit)
}

func fullCaches() []fullCache {
	const short, long = "150", "250KiB"
	all := []fullCache{{short, shortTexts, 8, 8}, {short, shortTexts, 50, 150}}
	for _, length := range []int{100, 1000, 9 << 10, 65 << 10, 250 << 10} {
		all = append(all, fullCache{long, anyTexts, length, length})
	}
	return append(all, fullCache{long, anyTexts, 8, 250 << 10})
}

func printFullCaches(ctx context.Context, c config, out io.Writer, picked []fullCache) error {
	if len(picked) == 0 {
		return nil
	}
	maxMemory := int64(max(c.scaled(10<<20), route.MinCacheMemory))
	english.Fprintf(out, "\n### Cache memory\n\nThe growth of used_memory, as a share of a max_memory of %d KiB.\n\n", maxMemory>>10)
	header(out, 2, "Values", "Their max", "Entries", "Share", "Target", "Holds")
	for _, f := range picked {
		fmt.Fprintln(c.progress, f.name())
		err := onNewServer(c, func(rdb *redis.Client) error {
			grown, entries, err := f.fill(ctx, rdb, maxMemory)
			if err != nil {
				return err
			}
			share := float64(grown) / float64(maxMemory)
			row(out, f.lengths(), f.limit, english.Sprint(entries), fmt.Sprintf("%.2f", share), fmt.Sprint(leastFull, " to ", mostFull),
				verdict(leastFull <= share && share <= mostFull))
			return nil
		})
		if err != nil {
			return fmt.Errorf("%s: %w", f.name(), err)
		}
	}
	return nil
}

func (f fullCache) fill(ctx context.Context, rdb *redis.Client, maxMemory int64) (grown, entries int64, err error) {
	const turnovers, entryOverhead = 2, 20
	letters := strings.Repeat("x", f.longest)
	r := seeded()
	values := func(yield func(string, string) bool) {
		for id, written := uint32(0), int64(0); written < turnovers*maxMemory; id++ {
			// Each power of two is as likely as any other.
			length := int(float64(f.shortest) * math.Pow(float64(f.longest)/float64(f.shortest), r.Float64()))
			written += int64(length) + entryOverhead
			if !yield(itemKey(id), letters[:length]) {
				return
			}
		}
	}
	var cache cacheRepository[string]
	grown, err = measure.Growth(ctx, rdb, func() (err error) {
		cache, err = f.open(ctx, rdb, maxMemory)
		if err != nil {
			return err
		}
		return cache.SetMany(ctx, values)
	})
	if err != nil {
		return 0, 0, err
	}
	stats, err := cache.Stats(ctx)
	return grown, stats.Entries, err
}
