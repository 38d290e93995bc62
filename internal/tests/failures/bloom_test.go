package failures

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/internal/testkit/slow"
	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/runtime/shard"
)

func bloomSpec(capacity int64, rate float64) *layout.Collection {
	return &layout.Collection{Name: "Seen", Prefix: "seen", Capacity: capacity, Layout: &layout.Layout{
		Kind: layout.Bloom, Version: 1, Key: "uint64", Capacity: capacity, ErrorRate: rate,
	}}
}

func openBloom(t *testing.T, rdb redis.UniversalClient, capacity int64, rate float64) (*shard.Bloom[uint64], error) {
	return shard.OpenBloom(t.Context(), rdb, bloomSpec(capacity, rate), shard.IntKeys[uint64]())
}

func TestMemoryOfABloomFilter(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	const capacity = 10_000_000
	for _, rate := range []float64{0.01, 0.001} {
		rdb := measurable(t)
		used := redistest.UsedMemory(t, rdb, func() {
			seen, err := openBloom(t, rdb, capacity, rate)
			check(t, err)
			check(t, errOf(seen.AddMany(t.Context(), ids(20_000, 1))))
		})
		// Shards are created whole, so once all exist the filter is as large as when it is full.
		planned := route.Plan(bloomSpec(capacity, rate).Layout, capacity, 0)
		shards := shardKeys(t, rdb, "seen")
		length := int64(0)
		for _, key := range shards {
			n := rdb.StrLen(t.Context(), key).Val()
			length += n
			if n >= 512<<10 {
				t.Errorf("%s has %d bytes", key, n)
			}
		}
		if uint64(len(shards)) != planned.Shards() || length*8 < planned.Capacity {
			t.Fatalf("%d shards hold %d bytes, want all of %+v", len(shards), length, planned)
		}
		ratio := float64(used) * 8 / (-capacity * math.Log(rate) / (math.Ln2 * math.Ln2))
		t.Logf("at %v: %.3f bytes an item, %.4f times the textbook's, in %d shards", rate, float64(used)/capacity, ratio, len(shards))
		if ratio > 1.06 {
			t.Error("want no more than 1.06 times")
		}
	}
}

func TestAFullBloomFilterKeepsItsRate(t *testing.T) {
	t.Parallel()
	const capacity = 60_000 // two shards
	random := rand.New(rand.NewPCG(4, 4))
	for _, rate := range []float64{0.01, 0.001} {
		// With 1500 false positives to expect, a tenth more is four standard deviations.
		sequential := ids(capacity+uint64(1500/rate), 1)
		scattered := make([]uint64, len(sequential))
		for i := range scattered {
			scattered[i] = random.Uint64()
		}
		for name, keys := range map[string][]uint64{"sequential": sequential, "random": scattered} {
			t.Run(fmt.Sprint(name, " at ", rate), func(t *testing.T) {
				if rate < 0.01 || name == "random" {
					slow.Test(t)
				}
				seen, err := openBloom(t, redistest.Start(t).Client(), capacity, rate)
				check(t, err)
				check(t, errOf(seen.AddMany(t.Context(), keys[:capacity])))
				has, err := seen.HasMany(t.Context(), keys)
				check(t, err)
				estimate, err := seen.EstimateLen(t.Context())
				check(t, err)
				measured := float64(trues(has[capacity:])) / float64(len(keys)-capacity)
				t.Logf("%.4f%% false positives, and an estimate of %d", 100*measured, estimate)
				if slices.Contains(has[:capacity], false) {
					t.Error("a member is forgotten")
				}
				if measured > 1.1*rate || math.Abs(float64(estimate)/capacity-1) > 0.01 {
					t.Errorf("want a rate within a tenth of %v, and an estimate within 1%% of %d", rate, capacity)
				}
			})
		}
	}
}

func TestAHugeBloomFilterOpensWithoutAllocating(t *testing.T) {
	rdb := measurable(t)
	var before, after runtime.MemStats
	used := redistest.UsedMemory(t, rdb, func() {
		runtime.ReadMemStats(&before)
		seen, err := openBloom(t, rdb, 1_000_000_000, 0.01)
		check(t, err)
		if has, err := seen.Has(t.Context(), 1); has || err != nil {
			t.Errorf("Has gave %t, %v", has, err)
		}
		runtime.ReadMemStats(&after)
	})
	allocated := after.TotalAlloc - before.TotalAlloc
	shards := shardKeys(t, rdb, "seen")
	t.Logf("%d bytes on the server and %d in the client", used, allocated)
	if used > 64<<10 || allocated > 4<<20 || len(shards) > 0 {
		t.Errorf("want next to none, and no shard: %q", shards)
	}
}

func TestABloomFilterOfAnotherSizeIsRefused(t *testing.T) {
	t.Parallel()
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		seen, err := openBloom(t, rdb, 1000, 0.01)
		check(t, err)
		check(t, errOf(seen.Add(t.Context(), 7)))
		wantError(t, "another capacity", errOf(openBloom(t, rdb, 1001, 0.01)), shard.ErrLayoutMismatch)
		wantError(t, "another rate", errOf(openBloom(t, rdb, 1000, 0.02)), shard.ErrLayoutMismatch)
		deleteLike(t, rdb, "*:manifest")
		wantError(t, "another capacity and no manifest", errOf(openBloom(t, rdb, 1001, 0.01)), shard.ErrCorrupt)
		seen, err = openBloom(t, rdb, 1000, 0.01)
		check(t, err)
		if has, err := seen.Has(t.Context(), 7); !has || err != nil {
			t.Errorf("Has gave %t, %v", has, err)
		}
	})
}
