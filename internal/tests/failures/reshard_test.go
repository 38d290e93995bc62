package failures

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/runtime/shard"
)

func TestReshardRefusesToCutOffIDs(t *testing.T) {
	t.Parallel()
	eachMovable(t, []layout.Kind{layout.Array, layout.Bitmap}, func(t *testing.T, rdb redis.UniversalClient, m movable) {
		ctx := t.Context()
		before := keysLike(t, rdb, "*")
		err := m.Reshard(ctx, shard.Capacity(998))
		wantError(t, "Reshard", err, shard.ErrOutOfRange)
		wantText(t, "Reshard", err, "key 998")
		if stats := m.expect(t, evens); stats.Capacity != kindCapacity || !slices.Equal(keysLike(t, rdb, "*"), before) {
			t.Errorf("the refusal changed the store: %+v", stats)
		}
		check(t, m.Reshard(ctx, shard.Capacity(999)))
		check(t, m.remove(ctx, 998))
		check(t, m.Reshard(ctx, shard.Capacity(997)))
		m.expect(t, evens[:len(evens)-1])
		wantError(t, "a write past the new capacity", m.put(ctx, []uint64{997}), shard.ErrOutOfRange)
	})
}

func TestReshardReportsProgress(t *testing.T) {
	t.Parallel()
	eachMovable(t, movableKinds, func(t *testing.T, _ redis.UniversalClient, m movable) {
		var last shard.Progress
		steps := 0
		check(t, reshardWatched(t.Context(), m, func(p shard.Progress) {
			if p.Done < last.Done || p.Entries < last.Entries {
				t.Errorf("%+v follows %+v", p, last)
			}
			last, steps = p, steps+1
		}))
		// A new shard that two steps share may be counted by both.
		if n := int64(len(evens)); last.Done != 1 || last.Entries < n || last.Entries >= 2*n || steps < 8 {
			t.Errorf("%d reports ended with %+v, want many, and all %d entries done", steps, last, n)
		}
		m.expectLarger(t, evens)
	})
}

func TestReshardObeysItsRateLimitAndResumes(t *testing.T) {
	t.Parallel()
	eachMovable(t, movableKinds, func(t *testing.T, _ redis.UniversalClient, m movable) {
		// The first step uses up seconds of the allowance. A slow machine can only do less.
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		var reports []shard.Progress
		err := m.Reshard(ctx, larger[0], larger[1], shard.RateLimit(1), shard.OnProgress(func(p shard.Progress) {
			if p.Entries > 0 {
				reports = append(reports, p)
				time.AfterFunc(50*time.Millisecond, cancel)
			}
		}))
		wantError(t, "the slow move", err, context.Canceled)
		if len(reports) != 1 || reports[0].Entries > 32 {
			t.Errorf("at one entry a second it reported %+v, want one step of one shard", reports)
		}
		m.expect(t, evens)

		m.leaveHalfMoved(t)
		m.expect(t, evens)
		check(t, m.Reshard(t.Context(), larger...))
		m.expectLarger(t, evens)
	})
}

func TestPartitionsReshardAndKeepTheirDeadline(t *testing.T) {
	t.Parallel()
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		ctx := t.Context()
		deadline := time.Now().Add(time.Hour).Truncate(time.Millisecond)
		date, retention := keptUntil(deadline)
		expectDeadlines := func(after string) {
			for _, key := range partitionKeys(t, rdb) {
				if at, err := rdb.Do(ctx, "pexpiretime", key).Int64(); at != deadline.UnixMilli() || err != nil {
					t.Fatalf("after %s, %s expires at %d, %v, want %d", after, key, at, err, deadline.UnixMilli())
				}
			}
		}
		for _, kind := range movableKinds {
			everywhere(t, rdb, "flushall")
			spec := movableSpec(kind)
			spec.Retention, spec.Layout.Partition = retention, []layout.Part{{Name: "site", Type: "string"}, {Name: "day", Type: "day"}}
			all := openMovable(t, rdb, spec, briefGrace)
			at := func(site string) movable { return all.in(shard.Part{Text: site}, shard.Part{Time: date}) }
			check(t, at("shop").put(ctx, evens))
			check(t, at("blog").put(ctx, evens[:100]))
			old := slices.DeleteFunc(partitionKeys(t, rdb), func(key string) bool { return !strings.Contains(key, "shop") })

			at("shop").leaveHalfMoved(t)
			expectDeadlines("half a move")
			check(t, at("shop").Reshard(ctx, larger...))
			at("shop").expectLarger(t, evens)
			if left := partitionKeys(t, rdb); slices.ContainsFunc(old, func(key string) bool { return !slices.Contains(left, key) }) {
				t.Errorf("an old shard of the %s has no tombstone", kind)
			}
			expectDeadlines("a move")
			if stats := at("blog").expect(t, evens[:100]); stats.Capacity != kindCapacity {
				t.Errorf("another partition of the %s has %+v", kind, stats)
			}

			check(t, all.Reshard(ctx, larger...))
			check(t, at("new").put(ctx, evens[:1]))
			for site, keys := range map[string][]uint64{"shop": evens, "blog": evens[:100], "new": evens[:1]} {
				at(site).expectLarger(t, keys)
			}
			expectDeadlines("a move of the whole")
		}
	})
}
