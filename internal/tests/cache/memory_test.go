package cache

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/format/codebook"
	"github.com/shardgen/shardgen/internal/testkit/redistest"
)

// sizes are caches and the length of their values. They have shards of one allocation and of many.
var sizes = []struct {
	schema
	length int
}{
	{schema{maxMemory: 200 << 10}, 100},
	{schema{max: 8, maxMemory: 400 << 10}, 8},
	{schema{maxMemory: 900 << 10}, 100},
	{schema{max: 8000, maxMemory: 3 << 20}, 7000},
	{schema{max: 250_000, maxMemory: 3 << 20}, 1000},
	{schema{max: 250_000, maxMemory: 3 << 20}, 17_000},
	{schema{max: 250_000, maxMemory: 6 << 20}, 250_000},
}

// checkSizes fills each cache twice over by one client, and measures used_memory by another. That is not Stats.Bytes,
// since a server may leave its allocator's slack out of MEMORY USAGE.
func checkSizes(t *testing.T, writer, admin redis.UniversalClient) {
	for _, s := range sizes {
		c := s.open(t, writer)
		check(t, c.SetMany(t.Context(), numbered(0, 2*int(s.maxMemory)/(s.length+15), s.length)))
		if stats := statsOf(t, c); stats.Entries < stats.Capacity*8/10 {
			t.Errorf("%+v: it is full with %d entries, and claims room for %d", s, stats.Entries, stats.Capacity)
		}
		keys := append(shardKeys(t, admin), manifestKey)
		freed := -redistest.UsedMemory(t, admin, func() {
			for _, key := range keys {
				check(t, admin.Del(t.Context(), key).Err())
			}
		})
		if share := float64(freed) / float64(s.maxMemory); share < 0.85 || share > 1.1 {
			t.Errorf("%+v: it takes %.2f of its max_memory", s, share)
		}
	}
}

func TestMemoryWhenFull(t *testing.T) {
	t.Parallel()
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		if _, isCluster := rdb.(*redis.ClusterClient); isCluster {
			t.Skip("a cluster's gossip moves used_memory by more than a small cache takes")
		}
		checkSizes(t, rdb, rdb)
	})
}

func TestMemoryWhenFullWithoutMemoryUsage(t *testing.T) {
	admin := onOwnServer(t)
	check(t, admin.Do(t.Context(), "acl", "setuser", "app", "on", "nopass", "~*", "+@all", "-@dangerous", "-memory").Err())
	writer := redis.NewClient(&redis.Options{Addr: admin.Options().Addr, Username: "app", Password: "none"})
	defer writer.Close()
	checkSizes(t, writer, admin)
}

func TestTokensKeepToTheBudget(t *testing.T) {
	c := schema{maxMemory: 64 << 10}.open(t, onOwnServer(t))
	var keys []string
	for key := range numbered(0, 10_000, 0) {
		keys = append(keys, key)
	}
	_, err := c.GetOrLoadMany(t.Context(), keys, func(context.Context, []string) (map[string]string, error) { return nil, errSource })
	wantError(t, err, errSource)
	if stats := statsOf(t, c); stats.Bytes < 32<<10 || stats.Bytes > 64<<10 || stats.Entries != 0 {
		t.Fatalf("%+v", stats)
	}
}

func TestEntriesThatAreReadOutlastTheOthers(t *testing.T) {
	c := schema{maxMemory: 512 << 10}.open(t, onOwnServer(t))
	const hot, step = 500, 500
	var hotKeys []string
	for key := range numbered(0, hot, 0) {
		hotKeys = append(hotKeys, key)
	}
	check(t, c.SetMany(t.Context(), numbered(0, 2*hot, 100)))
	for first := 2 * hot; first < 30*step; first += step {
		got, err := c.GetMany(t.Context(), hotKeys)
		check(t, err)
		equal(t, "the hits among the keys that are read", len(got), hot)
		check(t, c.SetMany(t.Context(), numbered(first, first+step, 100)))
	}
	for n := hot; n < 2*hot; n++ {
		wantMiss(t, c, keyName(n))
	}
	// A full cache never evicts an entry to make room for that entry.
	for n := range 500 {
		check(t, c.Set(t.Context(), fmt.Sprint("new", n), strings.Repeat("n", 200)))
		wantHit(t, c, fmt.Sprint("new", n), strings.Repeat("n", 200))
	}
}

func TestAnIdleCacheLeavesOnlyItsManifest(t *testing.T) {
	t.Parallel()
	book, err := codebook.Parse("mean: 3\n\"a phrase\"\n")
	check(t, err)
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		ctx := t.Context()
		c := schema{ttl: 300 * time.Millisecond, codebook: book.Codebook()}.open(t, rdb)
		check(t, c.SetFor(ctx, "longer", "a phrase, and more", 2*time.Second))
		began := time.Now()
		check(t, c.SetMany(ctx, numbered(0, 100, 10)))
		wantLoad(t, c, "loaded", "value", "value")
		_, err := c.GetOrLoad(ctx, "token", func(context.Context, string) (string, error) { return "", errSource })
		wantError(t, err, errSource)

		time.Sleep(350 * time.Millisecond)
		wantMiss(t, c, "loaded")
		if got, err := c.Get(ctx, "longer"); time.Since(began) < time.Second && (got != "a phrase, and more" || err != nil) {
			t.Fatalf("an entry with a longer ttl has gone with the others: %q, %v", got, err)
		}
		eventually(t, "only the manifest is left", func() bool { return len(shardKeys(t, rdb)) == 0 })
	})
}

func TestMaintainFreesExpiredEntries(t *testing.T) {
	rdb := onOwnServer(t)
	ctx := t.Context()
	long, short := schema{}.open(t, rdb), schema{ttl: time.Second}.open(t, rdb)
	check(t, long.SetMany(ctx, numbered(0, 200, 10)))
	check(t, short.SetMany(ctx, numbered(200, 4000, 200)))
	eventually(t, "they have expired", func() bool { return statsOf(t, long).Entries == 200 })
	before := statsOf(t, long).Bytes
	check(t, long.Maintain(ctx))
	if after := statsOf(t, long); after.Entries != 200 || after.Bytes > before/4 {
		t.Fatalf("it took %d bytes, and after Maintain: %+v", before, after)
	}
}
