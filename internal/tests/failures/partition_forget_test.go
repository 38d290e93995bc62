package failures

import (
	"errors"
	"maps"
	"slices"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/runtime/shard"
)

// partitionMishaps name the keys that are lost.
var partitionMishaps = map[string][]string{
	"manifest":           {"*:shop,*:manifest"},
	"index":              {"*:partitions"},
	"manifest and index": {"*:shop,*:manifest", "*:partitions"},
	"all metadata":       {"*:meta:*"},
}

func lose(t *testing.T, rdb redis.UniversalClient, patterns []string) {
	t.Helper()
	for _, pattern := range patterns {
		deleteLike(t, rdb, pattern)
	}
}

func TestRunningClientKeepsItsPartitions(t *testing.T) {
	t.Parallel()
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		kinds := openKinds(t, rdb, 0)
		mishaps := map[string]func(){"nothing": func() {}, "everything": func() { everywhere(t, rdb, "flushall") }}
		for name, patterns := range partitionMishaps {
			mishaps[name] = func() { lose(t, rdb, patterns) }
		}
		for _, k := range kinds {
			k.at("shop", monday).fill(t, 5)
		}
		for _, name := range slices.Sorted(maps.Keys(mishaps)) {
			mishaps[name]()
			for _, k := range kinds {
				k.at("shop", monday).fill(t, 10)
				k.at("shop", monday).expect(t, k.prefix+" without "+name, 10)
			}
			for _, k := range openKinds(t, rdb, 0) {
				k.at("shop", monday).expect(t, "a new client's "+k.prefix+" without "+name, 10)
				if sites := k.sites(t); !slices.Equal(sites, []string{"shop"}) {
					t.Errorf("without %s, %s lists %q", name, k.prefix, sites)
				}
			}
		}
	})
}

func TestShardsWithoutAManifestAreNoEmptyPartition(t *testing.T) {
	t.Parallel()
	for name, patterns := range partitionMishaps {
		t.Run(name, func(t *testing.T) {
			redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
				for _, k := range openKinds(t, rdb, 0) {
					k.at("shop", monday).fill(t, 10)
				}
				readers := openKinds(t, rdb, 0, shard.ReadOnly())
				lose(t, rdb, patterns)
				for _, k := range slices.Concat(readers, openKinds(t, rdb, 0)) {
					stats, err := k.at("shop", monday).stats(t.Context())
					if sites := k.sites(t); !slices.Equal(sites, []string{"shop"}) {
						t.Errorf("%s lists %q", k.prefix, sites)
					}
					if !errors.Is(err, shard.ErrCorrupt) && (err != nil || stats.Entries != 10) {
						t.Errorf("%s has %d entries, %v; want 10 or ErrCorrupt", k.prefix, stats.Entries, err)
					}
				}
			})
		})
	}
}

// dump returns every key's content.
func dump(t *testing.T, rdb redis.UniversalClient) map[string]string {
	t.Helper()
	contents := map[string]string{}
	for _, key := range keysLike(t, rdb, "*") {
		content, err := rdb.Dump(t.Context(), key).Result()
		check(t, err)
		contents[key] = content
	}
	return contents
}

func TestReadingPartitionsWritesNothing(t *testing.T) {
	t.Parallel()
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		writers := openKinds(t, rdb, 0)
		for _, k := range writers {
			k.at("shop", monday).fill(t, 10)
			k.at("shop", monday).expect(t, k.prefix, 10) // The server caches an hll's count in its key.
		}
		unchanged := func(by string, read func()) {
			before := dump(t, rdb)
			read()
			if !maps.Equal(before, dump(t, rdb)) {
				t.Errorf("%s changed the keys from %q to %q", by, slices.Sorted(maps.Keys(before)), keysLike(t, rdb, "*"))
			}
		}
		unchanged("reading a partition that has not begun", func() {
			for _, k := range writers {
				k.at("new", monday).expect(t, k.prefix, 0)
			}
		})
		readOnly := func() {
			for _, k := range openKinds(t, rdb, 0, shard.ReadOnly()) {
				k.sites(t)
				for site, n := range map[string]int64{"shop": 10, "new": 0} {
					p := k.at(site, monday)
					p.expect(t, k.prefix, n)
					wantError(t, "a write to "+k.prefix, p.put(t.Context(), 1), shard.ErrReadOnly)
					wantError(t, "Clear of "+k.prefix, p.clear(t.Context()), shard.ErrReadOnly)
				}
			}
		}
		unchanged("a read-only client", readOnly)
		lose(t, rdb, []string{"*:partitions", "*:dir"})
		unchanged("a read-only client with something to repair", readOnly)
	})
}
