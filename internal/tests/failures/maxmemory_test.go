package failures

import (
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/runtime/shard"
)

// exhaust leaves the servers above their maxmemory until relieve is called.
func exhaust(t *testing.T, rdb redis.UniversalClient) (relieve func()) {
	t.Helper()
	everywhere(t, rdb, "config", "set", "maxmemory", 1)
	return func() { everywhere(t, rdb, "config", "set", "maxmemory", 0) }
}

func TestAMoveAtMaxmemoryWaitsForRoom(t *testing.T) {
	t.Parallel()
	for _, when := range []string{"from the start", "from halfway"} {
		t.Run(when, func(t *testing.T) {
			eachMovable(t, movableKinds, func(t *testing.T, rdb redis.UniversalClient, m movable) {
				ctx := t.Context()
				kept := evens
				if when == "from halfway" {
					m.leaveHalfMoved(t)
				}
				relieve := exhaust(t, rdb)
				defer relieve()
				wantText(t, "Reshard", m.Reshard(ctx, larger...), "raise the limit")
				m.expect(t, kept)
				openMovable(t, rdb, movableSpec(m.kind), shard.ReadOnly()).expect(t, kept)
				// An array or a bitmap frees nothing by a removal, which is a write like any other.
				frees := m.kind == layout.Map || m.kind == bucketMap || m.kind == layout.Set
				if m.remove != nil && !frees {
					wantText(t, "a removal", m.remove(ctx, 0), "raise the limit")
				}
				for ; frees && len(kept) > len(evens)-40; kept = kept[1 : len(kept)-1] {
					check(t, m.remove(ctx, kept[0]))
					check(t, m.remove(ctx, kept[len(kept)-1]))
				}
				m.expect(t, kept)
				relieve()
				check(t, m.Reshard(ctx, larger...))
				m.expectLarger(t, kept)
			})
		})
	}
}

func TestClearWorksAtMaxmemory(t *testing.T) {
	t.Parallel()
	for _, when := range []string{"at rest", "during a move"} {
		t.Run(when, func(t *testing.T) {
			eachMovable(t, movableKinds, func(t *testing.T, rdb redis.UniversalClient, m movable) {
				if when == "during a move" {
					m.leaveHalfMoved(t)
				}
				relieve := exhaust(t, rdb)
				defer relieve()
				check(t, m.Clear(t.Context()))
				m.expect(t, nil)
				relieve()
				check(t, m.put(t.Context(), evens[:10]))
				m.expect(t, evens[:10])
			})
		})
	}
}
