package failures

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/internal/testkit/slow"
	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/runtime/shard"
)

// churn makes every kind of single write to some keys of a map, and the same changes to want.
func churn(t *testing.T, m *textMap, want map[uint64]string, keys []uint64) {
	t.Helper()
	ctx := t.Context()
	for i, key := range keys {
		old := want[key]
		got, err := m.Get(ctx, key)
		check(t, err)
		deleted, err := m.Delete(ctx, key)
		check(t, err)
		replaced, err := m.Replace(ctx, key, old)
		check(t, err)
		added, err := m.SetIfAbsent(ctx, key, old[:len(old)/2])
		check(t, err)
		if got != old || !deleted || replaced || !added {
			t.Fatalf("for the key %d Get gave %.40q, Delete %t, Replace %t and SetIfAbsent %t", key, got, deleted, replaced, added)
		}
		want[key], err = m.Update(ctx, key, func(text *string) error {
			*text += old[len(old)/2 : len(old)-1]
			return nil
		})
		check(t, err)
		if i%3 == 0 {
			want[key] = ""
			check(t, m.Set(ctx, key, ""))
		}
	}
}

func TestABucketMapAtTwentyTimesItsCapacity(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		length   int
		capacity int64
	}{{8, 1000}, {1000, 128}, {route.MaxBucketRecord, slow.Size[int64](1, 4)}} {
		t.Run(fmt.Sprint(c.length, " bytes"), func(t *testing.T) {
			t.Parallel()
			eachSingleServer(t, func(t *testing.T, rdb *redis.Client) {
				m := openTexts(t, rdb, textSpec(c.length, c.capacity), briefGrace)
				keys := ids(20*uint64(c.capacity), 1)
				want := textsOf(keys, c.length)
				check(t, m.SetMany(t.Context(), inOrder(keys, want)))
				churn(t, m, want, keys[:3])
				some := keys[:min(len(keys)/2, 500)]
				if stats := expectEntries(t, m, want, some); !stats.OverCapacity || stats.Promoted > 0 {
					t.Errorf("the full map has %+v", stats)
				}

				check(t, m.Maintain(t.Context()))
				churn(t, m, want, keys[3:6])
				if stats := expectEntries(t, m, want, some); stats.OverCapacity || stats.Moving || stats.Storage != shard.Buckets {
					t.Errorf("the grown map has %+v", stats)
				}
			})
		})
	}
}

// lowerListLimits lowers every limit of the compact encodings, until the test ends.
func lowerListLimits(t *testing.T, rdb *redis.Client, listSize, compressDepth int) {
	t.Helper()
	for name, value := range map[string]int{
		"hash-max-listpack-entries": 1, "hash-max-listpack-value": 1, "set-max-intset-entries": 1,
		"zset-max-listpack-entries": 1, "zset-max-listpack-value": 1,
		"list-max-listpack-size": listSize, "list-compress-depth": compressDepth,
	} {
		lowerLimit(t, addresses(rdb), name, value)
	}
}

func TestBucketsUnderLoweredLimits(t *testing.T) {
	t.Parallel()
	eachSingleServer(t, func(t *testing.T, rdb *redis.Client) {
		for _, c := range []struct{ listSize, compressDepth int }{{1, 0}, {-1, 0}, {1, 1}, {-1, 1}, {4, 2}} {
			t.Run(fmt.Sprintf("%+v", c), func(t *testing.T) {
				ctx := t.Context()
				everywhere(t, rdb, "flushall")
				lowerListLimits(t, rdb, c.listSize, c.compressDepth)
				m := openTexts(t, rdb, expiring(textSpec(10_000, 200)), briefGrace)
				keys := ids(400, 1)
				want := textsOf(keys, 100)
				maps.Copy(want, textsOf(keys[:10], 10_000)) // These are longer than a node of the list.
				check(t, m.SetMany(ctx, inOrder(keys[:200], want)))
				check(t, m.SetMany(ctx, inOrder(keys[200:], want)))
				churn(t, m, want, keys[5:15])
				expectEntries(t, m, want, keys)

				check(t, m.Maintain(ctx))
				churn(t, m, want, keys[:5])
				if stats := expectEntries(t, m, want, keys); stats.OverCapacity || stats.Promoted > 0 {
					t.Errorf("Maintain left %+v", stats)
				}
			})
		}
	})
}

func TestManySmallPartitionsInBuckets(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	tenants := slow.Size(100, 2000)
	rdb := redistest.Start(t).Client()
	m := openNumbers(t, rdb, byTenant(numberSpec(layout.Buckets, 10)))
	for i := range tenants {
		check(t, m.In(tenant(i)).SetMany(ctx, each(threeIDs, int64(i))))
	}
	check(t, m.Maintain(ctx))
	stats, err := m.Stats(ctx)
	check(t, err)
	if n := int64(tenants); stats.Partitions != n || stats.Entries != 3*n || stats.Storage != shard.Buckets || stats.Bytes > 800*n {
		t.Errorf("%d tenants of three entries have %+v", tenants, stats)
	}
	for _, i := range []int{0, tenants / 2, tenants - 1} {
		expectEntries(t, m.In(tenant(i)), maps.Collect(each(threeIDs, int64(i))), threeIDs)
	}
}

func TestLongValuesAreNotMovedToHashes(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	rdb := redistest.Start(t).Client()
	want := textsOf(threeIDs, 10)
	for _, partitioned := range []bool{false, true} {
		for _, longest := range []int{route.MaxHashRecord, route.MaxHashRecord + 1} {
			everywhere(t, rdb, "flushall")
			spec := textSpec(longest, 10)
			if partitioned {
				spec = byTenant(spec)
			}
			m := openTexts(t, rdb, spec, briefGrace)
			filled := m
			if partitioned {
				filled = m.In(tenant(0))
			}
			check(t, filled.SetMany(ctx, maps.All(want)))
			before := dump(t, rdb)

			err := m.Reshard(ctx, shard.Storage(shard.Hashes))
			if longest == route.MaxHashRecord {
				check(t, err)
			} else {
				wantError(t, "Reshard", err, shard.ErrOutOfRange)
				wantText(t, "Reshard", err, "keep the store in buckets")
				wantError(t, "Migrate", m.Migrate(ctx, shard.Storage(shard.Hashes)), shard.ErrOutOfRange)
			}
			moved := expectEntries(t, filled, want, threeIDs).Storage == shard.Hashes
			if moved != (err == nil) || moved == maps.Equal(dump(t, rdb), before) {
				t.Errorf("a move of values of %d bytes gave %v, and the store has moved: %t", longest, err, moved)
			}
		}
	}
}

func TestAChangeOfStorageKeepsAGrownCapacity(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	m := openNumbers(t, redistest.Start(t).Client(), numberSpec(layout.Hashes, 10), briefGrace)
	want := numbersOf(evens)
	check(t, m.SetMany(ctx, maps.All(want)))
	check(t, m.Maintain(ctx))
	grown := expectEntries(t, m, want, evens).Capacity
	for _, storage := range slices.Backward(storages) {
		check(t, m.Reshard(ctx, shard.Storage(storage)))
		if stats := expectEntries(t, m, want, evens); stats.Storage != storage || stats.Capacity != grown || stats.OverCapacity {
			t.Errorf("a move to %s left %+v, want a capacity of %d", storage, stats, grown)
		}
	}
}

func TestAMoveOfLongValuesTakesFewBytesAtATime(t *testing.T) {
	t.Parallel()
	slow.Test(t)
	const length, entries = 16 << 10, 1024
	m := openTexts(t, redistest.Start(t).Client(), textSpec(length, entries), briefGrace)
	check(t, m.SetMany(t.Context(), maps.All(textsOf(ids(entries, 1), length))))
	var moved, largestStep int64
	check(t, m.Reshard(t.Context(), shard.Capacity(2*entries), shard.OnProgress(func(p shard.Progress) {
		largestStep = max(largestStep, p.Entries-moved)
		moved = p.Entries
	})))
	if largestStep*length > 6<<20 {
		t.Errorf("one step moved %d MiB", largestStep*length>>20)
	}
}

func TestShardsWithoutAManifestAreFoundOnlyInTheirOwnStorage(t *testing.T) {
	t.Parallel()
	rdb := redistest.Start(t).Client()
	for i, storage := range storages {
		everywhere(t, rdb, "flushall")
		check(t, openNumbers(t, rdb, manyShards(storage)).SetMany(t.Context(), recordsOf(evens)))
		deleteLike(t, rdb, "*:manifest")
		_, err := shard.OpenMap(t.Context(), rdb, manyShards(storages[1-i]), idKeys, _Totals_codec)
		wantError(t, "opening with the other storage", err, shard.ErrCorrupt)
		expectEntries(t, openNumbers(t, rdb, manyShards(storage)), numbersOf(evens), evens)
	}
}
