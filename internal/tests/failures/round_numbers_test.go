package failures

import (
	"os"
	"slices"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/runtime/shard"
)

// Redis 7.2.0 to 7.2.4 give a command a Lua number that is a multiple of roundNumber as 1e+8, say, which is
// no integer to the command.
const roundNumber = 100_000_000

// startRedis724 returns a client of a server with that fault.
func startRedis724(t *testing.T) *redis.Client {
	t.Helper()
	binary := os.Getenv("SHARDGEN_REDIS_7_2_4")
	if binary == "" {
		t.Skip("SHARDGEN_REDIS_7_2_4 is not set: set it to the redis-server of Redis 7.2.4 to run this test")
	}
	addr, stop, err := redistest.Launch(binary)
	check(t, err)
	t.Cleanup(stop)
	rdb := redis.NewClient(&redis.Options{Addr: addr})
	t.Cleanup(func() { check(t, rdb.Close()) })
	if passed := rdb.Eval(t.Context(), "return redis.call('ECHO', 1e8)", nil).Val(); passed != "1e+8" {
		t.Fatalf("%s passes 1e8 as %v, so it is not Redis 7.2.4", binary, passed)
	}
	return rdb
}

// roundDeadline is some days away.
func roundDeadline() time.Time {
	return time.UnixMilli((time.Now().UnixMilli()/roundNumber + 2) * roundNumber)
}

func wantDeadline(t *testing.T, rdb redis.UniversalClient, keys []string, deadline time.Time) {
	t.Helper()
	if len(keys) == 0 {
		t.Fatal("there is no key")
	}
	for _, key := range keys {
		if at, err := rdb.Do(t.Context(), "pexpiretime", key).Int64(); at != deadline.UnixMilli() || err != nil {
			t.Errorf("%s expires at %d, %v, want %d", key, at, err, deadline.UnixMilli())
		}
	}
}

func TestMaintainKeepsARoundDeadline(t *testing.T) {
	t.Parallel()
	rdb := startRedis724(t)
	deadline := roundDeadline()
	date, retention := keptUntil(deadline)
	for _, kind := range []layout.Kind{layout.Map, layout.Set} {
		m := openMovable(t, rdb, retained(movableSpec(kind), retention, 0)).in(shard.Part{Text: "shop"}, shard.Part{Time: date})
		everywhere(t, rdb, "config", "set", "hash-max-listpack-entries", 0, "set-max-intset-entries", 0, "set-max-listpack-entries", 0)
		check(t, m.put(t.Context(), evens))
		everywhere(t, rdb, "config", "set", "hash-max-listpack-entries", 512, "set-max-intset-entries", 512)
		if stats := m.expect(t, evens); stats.Promoted == 0 {
			t.Fatalf("the %s has no promoted shard: %+v", kind, stats)
		}
		if err := m.Maintain(t.Context()); err != nil {
			t.Error(err)
		}
		wantDeadline(t, rdb, partitionKeys(t, rdb), deadline)
		m.expectFit(t, evens)
	}
}

func TestEveryKindTakesARoundDeadline(t *testing.T) {
	t.Parallel()
	rdb := startRedis724(t)
	deadline := roundDeadline()
	date, retention := keptUntil(deadline)
	for _, spec := range partitionedSpecs("", date, retention) {
		w := spec.open(t, rdb)
		check(t, w.write(t.Context()))
		check(t, w.reshard(t.Context()))
		check(t, w.Maintain(t.Context()))
		check(t, w.read(t.Context()))
	}
	// A blob's replaced chunks expire sooner.
	keys := slices.DeleteFunc(partitionKeys(t, rdb), func(key string) bool { return slices.Contains(keysLike(t, rdb, "blob:*,*:*,*"), key) })
	wantDeadline(t, rdb, keys, deadline)
}

func TestRoundIndexesScoresAndSums(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	rdb := startRedis724(t)
	chores := open(t, rdb, OpenChores)
	podium := open(t, rdb, OpenPodium)
	totals := open(t, rdb, OpenTotals)
	visits := open(t, rdb, OpenVisits)
	flags := open(t, rdb, OpenFlags)
	check(t, chores.PushBack(ctx, 0))
	check(t, errOf(chores.PopBack(ctx)))
	ends := keysLike(t, rdb, "chores:*ends")[0]

	for _, n := range []int64{roundNumber, -roundNumber, 3 * roundNumber, 1e14, -1e15} {
		check(t, rdb.HSet(ctx, ends, "first", n, "end", n).Err())
		check(t, chores.PushBack(ctx, 2, 3))
		check(t, chores.PushFront(ctx, 1))
		check(t, drain(chores.All(ctx)))
		if items, err := chores.PopFrontMany(ctx, 3); !slices.Equal(items, []uint64{1, 2, 3}) || err != nil {
			t.Errorf("around the index %d the list gave %v, %v", n, items, err)
		}

		check(t, podium.Set(ctx, 1, n))
		check(t, errOf(podium.Incr(ctx, 1, n)))
		if top, err := podium.Top(ctx, 1); len(top) != 1 || top[0].Value != 2*n || err != nil {
			t.Errorf("Top gave %v, %v, want a score of %d", top, err, 2*n)
		}

		check(t, totals.Set(ctx, 1, n))
		if sum, err := totals.Incr(ctx, 1, n); sum != 2*n || err != nil {
			t.Errorf("Incr gave %d, %v, want %d", sum, err, 2*n)
		}
	}

	for _, id := range []uint64{roundNumber, 4 * roundNumber} {
		check(t, visits.Set(ctx, id, Visit{Count: 1}))
		if found, err := visits.Delete(ctx, id); !found || err != nil {
			t.Errorf("deleting the id %d gave %t, %v", id, found, err)
		}
		check(t, flags.Set(ctx, id, true))
	}
	if n, err := flags.Len(ctx); n != 2 || err != nil {
		t.Errorf("the bitmap counts %d flags, %v", n, err)
	}
}
