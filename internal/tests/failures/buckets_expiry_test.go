package failures

import (
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/runtime/layout"
)

// setExpired stores entries, and waits until they have expired. Each needs a bucket of its own to stay stored.
func setExpired(t *testing.T, m *numberMap, keys ...uint64) {
	t.Helper()
	for _, key := range keys {
		check(t, m.SetFor(t.Context(), key, 1, time.Millisecond))
	}
	outliveAMillisecond()
}

// bucketLengths returns the bytes of each bucket of the first shard.
func (g current) bucketLengths(t *testing.T, rdb redis.UniversalClient) (lengths []int) {
	t.Helper()
	content, err := rdb.LRange(t.Context(), g.firstShard(), 0, -2).Result()
	check(t, err)
	for _, bucket := range content {
		lengths = append(lengths, len(bucket))
	}
	return lengths
}

func TestAWriteDropsTheExpiredEntriesOfItsBucket(t *testing.T) {
	t.Parallel()
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		ctx := t.Context()
		m := openNumbers(t, rdb, expiring(numberSpec(layout.Buckets, kindCapacity)))
		g := currentOf(t, rdb)
		writes := []func(key uint64) error{
			func(key uint64) error { return m.Set(ctx, key, 2) },
			func(key uint64) error { return errOf(m.Incr(ctx, key, 1)) },
			func(key uint64) error { return errOf(m.Update(ctx, key, increment)) },
			func(key uint64) error { return errOf(m.Replace(ctx, key, 2)) },
			func(key uint64) error { return errOf(m.GetAndTouch(ctx, key)) },
		}
		var live, expired []uint64
		for index := range len(writes) + 2 {
			keys := g.inBucket(index, 2)
			live, expired = append(live, keys[0]), append(expired, keys[1])
		}
		check(t, m.SetMany(ctx, recordsOf(live)))
		lean := g.bucketLengths(t, rdb)
		setExpired(t, m, expired...)

		want := g.bucketLengths(t, rdb)
		for index, write := range writes {
			check(t, write(live[index]))
			want[index] = lean[index]
			if got := g.bucketLengths(t, rdb); !slices.Equal(got, want) || slices.Equal(got, lean) {
				t.Fatalf("after write %d the buckets have %v bytes, want %v", index, got, want)
			}
		}
		check(t, m.Maintain(ctx))
		if got := g.bucketLengths(t, rdb); !slices.Equal(got, lean) {
			t.Errorf("after Maintain the buckets have %v bytes, want %v", got, lean)
		}

		batch := slices.DeleteFunc(g.inFirstShard(8*bulkEntries), func(key uint64) bool { return slices.Contains(expired, key) })
		check(t, m.SetMany(ctx, recordsOf(slices.Concat(batch, live))))
		lean = g.bucketLengths(t, rdb)
		setExpired(t, m, expired...)
		expectBulk(t, rdb, func() error { return m.SetMany(ctx, recordsOf(batch)) })
		if got := g.bucketLengths(t, rdb); !slices.Equal(got, lean) {
			t.Errorf("after a bulk write the buckets have %v bytes, want %v", got, lean)
		}
		expectEntries(t, m, numbersOf(slices.Concat(batch, live)), expired)
	})
}

func TestBucketsAboveMaxmemory(t *testing.T) {
	t.Parallel()
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		ctx := t.Context()
		m := openNumbers(t, rdb, expiring(numberSpec(layout.Buckets, kindCapacity)), briefGrace)
		g := currentOf(t, rdb)
		keys := g.inBucket(0, bulkEntries)
		touched, deleted, expired, absent := keys[0], keys[1], keys[2], keys[3]
		check(t, m.SetFor(ctx, touched, 1, time.Minute))
		check(t, m.Set(ctx, deleted, 1))
		setExpired(t, m, expired, g.inBucket(1, 1)[0])
		before := dump(t, rdb)
		defer exhaust(t, rdb)()

		_, _, limited := m.IncrUpTo(ctx, touched, 1, 7)
		for call, err := range map[string]error{
			"Set":                    m.Set(ctx, touched, 2),
			"Set in an absent shard": m.Set(ctx, withHash(1, g.Bits, 1)[0], 2),
			"SetIfAbsent":            errOf(m.SetIfAbsent(ctx, absent, 2)),
			"Replace":                errOf(m.Replace(ctx, touched, 2)),
			"Update":                 errOf(m.Update(ctx, touched, increment)),
			"Incr":                   errOf(m.Incr(ctx, touched, 1)),
			"IncrUpTo":               limited,
			"a short SetMany":        m.SetMany(ctx, recordsOf(keys[:2])),
			"a long SetMany":         m.SetMany(ctx, recordsOf(keys)),
		} {
			wantNotSent(t, call, err, "OOM")
		}
		if !maps.Equal(dump(t, rdb), before) {
			t.Error("a refused write changed the store")
		}

		check(t, errOf(m.GetAndTouch(ctx, touched)))
		expectTTL(t, m, touched, time.Hour)
		check(t, errOf(m.Delete(ctx, deleted)))
		check(t, m.Maintain(ctx))
		if left := g.bucketLengths(t, rdb)[1]; left > 0 {
			t.Errorf("Maintain left %d bytes of an expired entry", left)
		}
		expectEntries(t, m, map[uint64]int64{touched: 1}, keys)
		check(t, m.Clear(ctx))
		expectEntries(t, m, nil, keys)
	})
}

// expectTTL wants an entry to have been given a time to live a moment ago.
func expectTTL(t *testing.T, m *numberMap, key uint64, given time.Duration) {
	t.Helper()
	if left, err := m.TTL(t.Context(), key); left < given-time.Minute/2 || left > given+10*time.Millisecond || err != nil {
		t.Fatalf("the key %d has %v to live, %v, want about %v", key, left, err, given)
	}
}
