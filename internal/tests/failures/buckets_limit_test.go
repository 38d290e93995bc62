package failures

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/engine/buckets"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/runtime/shard"
)

// longestInABucket is how many of the longest values fit in a bucket, beside their keys.
const longestInABucket = buckets.MaxBytes/route.MaxBucketRecord - 1

func wantFull(t *testing.T, what string, err error) {
	t.Helper()
	wantError(t, what, err, shard.ErrOutOfRange)
	wantText(t, what, err, "reshard to a larger capacity")
}

// refusedKeys returns the keys of a batch that failed, and wants a full bucket to be the cause for each.
func refusedKeys(t *testing.T, err error) (keys []uint64) {
	t.Helper()
	var batch *shard.BatchError[uint64]
	if !errors.As(err, &batch) || len(batch.Unknown) > 0 || batch.Unfinished {
		t.Fatalf("the batch gave %v, want some keys refused", err)
	}
	for _, item := range batch.Failed {
		wantFull(t, "an item", item.Err)
		keys = append(keys, item.Key)
	}
	return keys
}

// overfill writes more keys of the first bucket than fit there, and one of another bucket. It returns the entries
// that were stored, a key of the first bucket that was, and the keys that were refused.
func overfill(t *testing.T, m *textMap, g current, fit, length int) (stored map[uint64]string, kept uint64, refused []uint64) {
	t.Helper()
	const surplus = 3
	keys := slices.Concat(g.inBucket(0, fit+surplus), g.inBucket(1, 1))
	stored = textsOf(keys, length)
	first := fit - buckets.LeastBulk // A batch that fits is written far sooner.
	check(t, m.SetMany(t.Context(), inOrder(keys[:first], stored)))
	refused = refusedKeys(t, m.SetMany(t.Context(), inOrder(keys[first:], stored)))
	if len(refused) != surplus {
		t.Fatalf("%d keys were refused, want %d", len(refused), surplus)
	}
	for _, key := range refused {
		delete(stored, key)
	}
	return stored, keys[0], refused
}

func TestKeysOfOneBucketMeetItsLimits(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ fit, length int }{
		"entries": {buckets.MaxEntries, 10},
		"bytes":   {longestInABucket, route.MaxBucketRecord},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			eachSingleServer(t, func(t *testing.T, rdb *redis.Client) {
				ctx := t.Context()
				capacity := 2 * int64(c.fit)
				m := openTexts(t, rdb, textSpec(c.length, capacity), briefGrace)
				want, kept, refused := overfill(t, m, currentOf(t, rdb), c.fit, c.length)
				value := strings.Repeat("v", c.length)
				wantFull(t, "Set", m.Set(ctx, refused[0], value))
				wantFull(t, "SetIfAbsent", errOf(m.SetIfAbsent(ctx, refused[0], value)))

				check(t, m.Set(ctx, kept, value))
				check(t, errOf(m.Delete(ctx, kept)))
				check(t, m.Set(ctx, refused[0], value))
				wantFull(t, "Set of the deleted key", m.Set(ctx, kept, value))
				delete(want, kept)
				want[refused[0]] = value
				expectEntries(t, m, want, refused[:2])

				check(t, m.Reshard(ctx, shard.Capacity(4*capacity)))
				check(t, m.SetMany(ctx, each(refused, value)))
				maps.Insert(want, each(refused, value))
				expectEntries(t, m, want, refused)
			})
		})
	}
}

func TestMaintainMakesRoomInTheBucketsOfAnOverfullMap(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	rdb := redistest.Start(t).Client()
	m := openNumbers(t, rdb, numberSpec(layout.Buckets, 10), briefGrace)
	keys := currentOf(t, rdb).inBucket(0, buckets.MaxEntries+1)
	check(t, m.SetMany(ctx, recordsOf(keys[:buckets.MaxEntries])))
	refused := keys[buckets.MaxEntries:]
	wantFull(t, "Incr", errOf(m.Incr(ctx, refused[0], 1)))
	wantFull(t, "Upsert", errOf(m.Upsert(ctx, refused[0], increment)))
	_, _, err := m.IncrUpTo(ctx, refused[0], 1, 7)
	wantFull(t, "IncrUpTo", err)
	wantText(t, "IncrUpTo", err, "Maintain")

	check(t, m.Maintain(ctx))
	check(t, m.SetMany(ctx, recordsOf(refused)))
	expectEntries(t, m, numbersOf(keys), refused)
}

func TestAMoveTakesAlongABucketThatIsPastItsLimit(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	const n = buckets.MaxEntries + 100
	m := openNumbers(t, redistest.Start(t).Client(), numberSpec(layout.Hashes, 10*n), briefGrace)
	keys := withHash(0, route.MaxBits, n+1) // No geometry parts these.
	stored, spare := keys[:n], keys[n]
	want := numbersOf(stored)
	check(t, m.SetMany(ctx, maps.All(want)))
	for _, move := range []shard.MoveOption{shard.Storage(shard.Buckets), shard.Capacity(40 * n)} {
		check(t, m.Reshard(ctx, move))
		wantFull(t, "Set", m.Set(ctx, spare, 1))
		check(t, errOf(m.Incr(ctx, stored[0], 1)))
		want[stored[0]]++
		check(t, errOf(m.Delete(ctx, stored[1])))
		delete(want, stored[1])
		expectEntries(t, m, want, stored[:2])
	}
}

func TestAMoveThatWouldFillEveryBucketIsRefused(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	const n = 20 * buckets.MaxEntries
	m := openNumbers(t, redistest.Start(t).Client(), numberSpec(layout.Buckets, n), briefGrace)
	check(t, m.SetMany(ctx, recordsOf(ids(n, 1))))
	wantError(t, "a tiny capacity", m.Reshard(ctx, shard.Capacity(1)), shard.ErrOutOfRange)
	check(t, m.Set(ctx, n, 1))
}
