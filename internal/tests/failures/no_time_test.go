package failures

import (
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/runtime/shard"
)

// wantTimeNeeded wants a call to say that it needs TIME, and to change nothing.
func wantTimeNeeded(t *testing.T, rdb redis.UniversalClient, what string, call func() error) {
	t.Helper()
	before := dump(t, rdb)
	err := call()
	wantText(t, what, err, "TIME")
	wantText(t, what, err, "+time")
	if after := dump(t, rdb); !maps.Equal(before, after) {
		t.Errorf("%s changed the keys %q, to %q", what, slices.Sorted(maps.Keys(before)), slices.Sorted(maps.Keys(after)))
	}
}

func TestWhatCannotExpireNeedsNoTime(t *testing.T) {
	t.Parallel()
	eachWithout(t, []string{"time"}, func(t *testing.T, rdb redis.UniversalClient) {
		for _, spec := range slices.Concat(workloadSpecs(""), partitionedSpecs("-parts", monday, 0)) {
			if spec.Layout.Kind == layout.Blob { // Its replaced chunks expire.
				continue
			}
			t.Run(spec.Name, func(t *testing.T) {
				w := spec.open(t, rdb)
				check(t, w.write(t.Context()))
				check(t, w.read(t.Context()))
				check(t, w.Maintain(t.Context()))
				check(t, errOf(w.Stats(t.Context())))
				if _, moves := w.maintained.(upkept); !moves {
					check(t, w.Clear(t.Context()))
				}
			})
		}
	})
}

func TestAMoveWithoutTimeIsNotAnnounced(t *testing.T) {
	t.Parallel()
	eachWithout(t, []string{"time"}, func(t *testing.T, rdb redis.UniversalClient) {
		ctx := t.Context()
		for _, kind := range movableKinds {
			for _, spec := range []*layout.Collection{movableSpec(kind), byTenant(movableSpec(kind))} {
				everywhere(t, rdb, "flushall")
				spec.ShardSize = 256
				m := openMovable(t, rdb, spec)
				filled := m
				if spec.Layout.Partition != nil {
					filled = m.in(tenant(0))
				}
				check(t, filled.put(ctx, evens))
				wantTimeNeeded(t, rdb, "Reshard", func() error { return m.Reshard(ctx, larger...) })
				wantTimeNeeded(t, rdb, "a dry run", func() error { return m.Reshard(ctx, shard.Capacity(8000), shard.DryRun()) })
				wantTimeNeeded(t, rdb, "Clear", func() error { return m.Clear(ctx) })
				if kind == layout.Map {
					check(t, filled.put(ctx, ids(2*kindCapacity, 1)))
					wantText(t, "Maintain", m.Maintain(ctx), "+time")
					next := openMovable(t, rdb, secondVersion(spec)).upkept.(*shard.Map[uint64, int64])
					wantTimeNeeded(t, rdb, "Migrate", func() error { return next.Migrate(ctx) })
				}
				if stats, err := m.Stats(ctx); stats.Moving || err != nil {
					t.Errorf("the %s has %+v, %v", kind, stats, err)
				}
			}
		}
	})
}

func TestAPartitionWithRetentionIsNotBegunWithoutTime(t *testing.T) {
	t.Parallel()
	eachWithout(t, []string{"time"}, func(t *testing.T, rdb redis.UniversalClient) {
		for _, spec := range partitionedSpecs("", time.Now(), 2*day) {
			w := spec.open(t, rdb)
			wantTimeNeeded(t, rdb, "a write to a "+spec.Name, func() error { return w.write(t.Context()) })
		}
	})
}

func TestWhatExpiresIsNotHalfWrittenWithoutTime(t *testing.T) {
	t.Parallel()
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		ctx := t.Context()
		user := connectWithout(t, rdb, "time")
		for _, spec := range slices.Concat(workloadSpecs(""), ttlSpecs()) {
			if spec.Layout.Kind != layout.Blob && !spec.Layout.Expires {
				continue
			}
			check(t, spec.open(t, rdb).write(ctx))
			w := spec.open(t, user)
			wantTimeNeeded(t, rdb, "a write to a "+spec.Name, func() error { return w.write(ctx) })
			wantTimeNeeded(t, rdb, "Maintain of a "+spec.Name, func() error { return w.Maintain(ctx) })
			wantTimeNeeded(t, rdb, "Clear of a "+spec.Name, func() error { return w.Clear(ctx) })
			if spec.TTL > 0 {
				wantTimeNeeded(t, rdb, "a read of a "+spec.Name, func() error { return w.read(ctx) })
			} else {
				check(t, w.read(ctx))
			}
		}
	})
}
