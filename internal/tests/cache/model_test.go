package cache

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/internal/testkit/slow"
	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/runtime/shard"
)

// agreesWithAMap runs random operations on a cache that has room for all of some keys.
func agreesWithAMap[K comparable](t *testing.T, rdb redis.UniversalClient, keyType layout.KeyType, codec shard.Keys[K], keys ...K) {
	ctx := t.Context()
	s := schema{max: 20_000, maxMemory: 4 << 20}
	c, err := shard.OpenCache(ctx, rdb, s.spec(keyType), codec, s.codec(), shard.WithNamespace("a:{b}*"+string(keyType)))
	check(t, err)
	r := rand.New(rand.NewPCG(*seed, 0))
	model := map[K]string{}
	for step := range slow.Size(60, 400) {
		key := keys[r.IntN(len(keys))]
		some := []K{key, keys[r.IntN(len(keys))], keys[r.IntN(len(keys))]}
		value := strings.Repeat(string([]byte{byte(step)}), []int{0, 1, 110 + r.IntN(30), 16_370 + r.IntN(30)}[r.IntN(4)])
		old, had := model[key]
		switch r.IntN(20) {
		case 0:
			check(t, c.Clear(ctx))
			clear(model)
		case 1:
			check(t, c.Maintain(ctx))
		case 2, 3, 4:
			deleted, err := c.Delete(ctx, key)
			check(t, err)
			equal(t, "whether there was a value", deleted, had)
			delete(model, key)
		case 5, 6:
			deleted, err := c.DeleteMany(ctx, some)
			check(t, err)
			before := len(model)
			for _, key := range some {
				delete(model, key)
			}
			equal(t, "the number deleted", int(deleted), before-len(model))
		case 7, 8, 9, 10:
			check(t, c.Set(ctx, key, value))
			model[key] = value
		case 11, 12, 13:
			check(t, c.SetMany(ctx, func(yield func(K, string) bool) {
				for i, key := range some {
					model[key] = fmt.Sprint(value, i)
					yield(key, model[key])
				}
			}))
		default:
			got, err := c.GetOrLoad(ctx, key, func(context.Context, K) (string, error) { return value, nil })
			check(t, err)
			if !had {
				old = value
			}
			equal(t, "the result of GetOrLoad", got, old)
			model[key] = old
		}
		got, err := c.GetMany(ctx, keys)
		if err != nil || !maps.Equal(got, model) {
			t.Fatalf("after step %d it has %d entries, and the model %d or others: %v", step, len(got), len(model), err)
		}
	}
	stats, err := c.Stats(ctx)
	check(t, err)
	equal(t, "the entries", int(stats.Entries), len(model))
}

func TestACacheWithRoomIsAMap(t *testing.T) {
	t.Parallel()
	redistest.Each(t, func(t *testing.T, rdb redis.UniversalClient) {
		agreesWithAMap(t, rdb, "string", shard.TextKeys[string](), "", "a", "a\x00", "{a}*", strings.Repeat("k", 127), strings.Repeat("k", 20_000))
		agreesWithAMap(t, rdb, "int64", shard.IntKeys[int64](), math.MinInt64, -1, 0, 1, 1<<53+1, math.MaxInt64)
		agreesWithAMap(t, rdb, "uint8", shard.IntKeys[uint8](), 0, 1, 2, 128, 255)
		agreesWithAMap(t, rdb, "uuid", shard.UUIDKeys[[16]byte](), [16]byte{}, [16]byte{1}, [16]byte{15: 1})
	})
}

func TestLargeBatches(t *testing.T) {
	t.Parallel()
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		// Its one shard takes many scripts, each of which leaves some of its keys.
		c := schema{max: 250_000, maxMemory: 4 << 20}.open(t, rdb)
		want := maps.Collect(numbered(0, 3000, 20))
		maps.Insert(want, numbered(3000, 3010, 200_000))
		var keys []string
		for key := range want {
			keys = append(keys, key)
		}
		for range 2 {
			got, err := c.GetOrLoadMany(t.Context(), keys, func(context.Context, []string) (map[string]string, error) { return want, nil })
			check(t, err)
			equal(t, "whether the values are right", maps.Equal(got, want), true)
			eventually(t, "all are stored", func() bool { return statsOf(t, c).Entries == 3010 })
		}
		equal(t, "the hits", statsOf(t, c).Hits, 3010)
		deleted, err := c.DeleteMany(t.Context(), keys)
		check(t, err)
		equal(t, "the number deleted", deleted, 3010)
	})
}

func TestRoundTrips(t *testing.T) {
	rdb := onOwnServer(t)
	c := schema{}.open(t, rdb)
	wantLoad(t, c, "warm", "up", "up") // This loads the scripts.
	var trips atomic.Int64
	rdb.AddHook(redistest.Hook(func(_ []redis.Cmder, send func() error) error {
		trips.Add(1)
		return send()
	}))
	// A reply that a busy machine delays past its lease costs one more, so each call gets a few tries.
	fewest := func(call func(key string)) int64 {
		least := int64(math.MaxInt64)
		for try := range 3 {
			time.Sleep(lease) // The check of the manifest is due, and must go along.
			trips.Store(0)
			call(keyName(try))
			least = min(least, trips.Load())
		}
		return least
	}
	equal(t, "the round trips of a miss and its fill", fewest(func(key string) { wantLoad(t, c, key, "loaded", "loaded") }), 2)
	equal(t, "the round trips of a hit", fewest(func(key string) { wantLoad(t, c, key, "other", "loaded") }), 1)
}

func TestHitsAndMissesAreCounted(t *testing.T) {
	rdb := onOwnServer(t)
	ctx := t.Context()
	var heard events
	c, other := schema{}.open(t, rdb, heard.option()), schema{}.open(t, rdb)
	wantHeard := func(operation string, hits, misses int, err error) {
		t.Helper()
		e := heard.last()
		if e.Operation != operation || e.Hits != hits || e.Misses != misses || !errors.Is(e.Err, err) || e.Recovered {
			t.Fatalf("the observer heard %+v", e)
		}
	}
	wantMiss(t, c, "a")
	wantHeard("Get", 0, 1, shard.ErrNotFound)
	wantLoad(t, c, "a", "one", "one")
	wantHeard("GetOrLoad", 0, 1, nil)
	wantLoad(t, c, "a", "two", "one")
	wantHeard("GetOrLoad", 1, 0, nil)
	_, err := c.GetMany(ctx, []string{"a", "b", "c"})
	check(t, err)
	wantHeard("GetMany", 1, 2, nil)
	wantHit(t, other, "a", "one")

	check(t, errors.Join(c.Set(ctx, "b", "one"), other.Set(ctx, "c", "one")))
	stats := statsOf(t, c)
	equal(t, "the hits and misses", fmt.Sprint(stats.Hits, stats.Misses, stats.TotalHits, stats.TotalMisses), "2 4 3 4")
	equal(t, "the entries and max_memory", fmt.Sprint(stats.Entries, stats.MaxMemory), "3 1048576")

	for range 200 {
		wantHit(t, c, "a", "one")
	}
	equal(t, "the hits that a program which only reads has reported", statsOf(t, other).TotalHits, 3+3*64)
	check(t, rdb.ConfigSet(ctx, "maxmemory", "1").Err())
	for range 100 {
		wantHit(t, c, "a", "one")
	}
}

// These are the stored format, as docs/storage.md gives it.
func TestStoredBytes(t *testing.T) {
	rdb := onOwnServer(t)
	ctx := t.Context()
	c := schema{version: 3}.open(t, rdb)
	check(t, c.Set(ctx, "a", "xy"))
	wantHit(t, c, "a", "xy")

	key := shardKeys(t, rdb)[0]
	elements := rdb.LRange(ctx, key, 0, -1).Val()
	equal(t, "the shard's number and length", fmt.Sprint(key[len("pages::tagtag:"):], " ", len(elements)), "11 129")
	equal(t, "the marker", elements[128], "14:0:0:0:0")
	equal(t, "the bucket without its deadline", fmt.Sprintf("%x", elements[101][:9]), "b761"+"06"+"0161"+"037879"+"83")
	manifest := rdb.Get(ctx, manifestKey).Val()
	for _, part := range []string{`{"format":2,`, `"features":["kind:cache"]`, `"shard_bits":4,"buckets":128,"max_memory":1048576,"shard_bytes":65408}`} {
		if !strings.Contains(manifest, part) {
			t.Errorf("%s is missing from %s", part, manifest)
		}
	}
}
