package failures

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/runtime/shard"
)

// wantResult returns a function that checks what a call has returned.
func wantResult[T comparable](t *testing.T, what string, want T) func(T, error) {
	return func(got T, err error) {
		t.Helper()
		if got != want || err != nil {
			t.Fatalf("%s gave %v, %v, want %v", what, got, err, want)
		}
	}
}

func TestASetLastsFromItsFirstMemberToItsLast(t *testing.T) {
	t.Parallel()
	eachStorageAndTTL(t, setsSpec, func(t *testing.T, rdb redis.UniversalClient, spec *layout.Collection) {
		ctx := t.Context()
		s := openSets(t, rdb, spec)
		expectAbsent := func(others int64) {
			t.Helper()
			wantResult(t, "Has", false)(s.Has(ctx, 1))
			wantResult(t, "Contains", false)(s.contains(ctx, 1, 0))
			wantResult(t, "Len", others)(s.Len(ctx))
		}
		wantResult(t, "Add of nothing", 0)(s.add(ctx, 1))
		wantResult(t, "Remove from no set", 0)(s.remove(ctx, 1, 0))
		wantError(t, "Add of too many", errOf(s.add(ctx, 1, 1, 2, 3, 4, 5)), shard.ErrOutOfRange)
		expectAbsent(0)

		wantResult(t, "Add to a neighbour", 1)(s.add(ctx, 2, 9))
		members := []int16{math.MaxInt16, -1, math.MinInt16, -1}
		given := slices.Clone(members)
		wantResult(t, "Add", 3)(s.add(ctx, 1, given...))
		wantError(t, "Add past the max", errOf(s.add(ctx, 1, 0, 1)), shard.ErrOutOfRange)
		s.expect(t, 1, math.MinInt16, -1, math.MaxInt16)
		wantResult(t, "Add up to the max", 1)(s.add(ctx, 1, 0, -1, 0))
		wantResult(t, "Add of a member to a full set", 0)(s.add(ctx, 1, 0))
		wantResult(t, "Remove", 3)(s.remove(ctx, 1, given...))
		if !slices.Equal(given, members) {
			t.Errorf("the calls changed their argument to %v", given)
		}
		wantResult(t, "Contains", true)(s.contains(ctx, 1, 0))
		wantResult(t, "Len", int64(2))(s.Len(ctx))

		wantResult(t, "Remove of the last member", 1)(s.remove(ctx, 1, 7, 0, 0))
		expectAbsent(1)
		s.expect(t, 2, 9)
	})
}

func TestAddAndRemoveKeepADeadline(t *testing.T) {
	t.Parallel()
	eachStorage(t, func(t *testing.T, rdb redis.UniversalClient, storage layout.Storage) {
		ctx := t.Context()
		s := openSets(t, rdb, expiring(setsSpec(storage)))
		check(t, s.SetFor(ctx, 1, []int16{1}, 48*time.Hour))
		wantResult(t, "Add", 1)(s.add(ctx, 1, 2))
		wantTimeLeft(t, "Add", s.TTL, 1, 48*time.Hour)
		wantResult(t, "Remove", 1)(s.remove(ctx, 1, 1))
		wantTimeLeft(t, "Remove", s.TTL, 1, 48*time.Hour)

		check(t, s.SetFor(ctx, 1, []int16{1, 2}, time.Millisecond))
		outliveAMillisecond()
		wantResult(t, "Contains in an expired set", false)(s.contains(ctx, 1, 1))
		wantResult(t, "Remove from an expired set", 0)(s.remove(ctx, 1, 1))
		wantResult(t, "Add to an expired set", 1)(s.add(ctx, 1, 2))
		s.expect(t, 1, 2)
		wantTimeLeft(t, "Add to an expired set", s.TTL, 1, time.Hour)
	})
}
