package failures

import (
	"context"
	"strconv"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/runtime/shard"
)

func TestMaintainStartsNoMoveOnAFullServer(t *testing.T) {
	t.Parallel()
	for name, free := range map[string]int{"above maxmemory": -1 << 19, "just under it": 200 << 10} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := redistest.Start(t)
			rdb := server.Client()
			m, keys := overfull(t, rdb, layout.Map)
			used, err := strconv.Atoi(redistest.Info(t, server.Addr, "Memory", "used_memory"))
			check(t, err)
			everywhere(t, rdb, "config", "set", "maxmemory", used+free)

			wantText(t, "Maintain", m.Maintain(t.Context()), "no move of map was started: the server is at its maxmemory")
			if stats := m.expect(t, keys); stats.Moving {
				t.Errorf("Maintain left %+v", stats)
			}
			everywhere(t, rdb, "config", "set", "maxmemory", 0)
			check(t, m.Maintain(t.Context()))
			m.expectFit(t, keys)
		})
	}
}

// storedValues counts the hash fields and the elements of frozen shards under a prefix.
func storedValues(t *testing.T, rdb redis.UniversalClient, prefix string) (n int64) {
	t.Helper()
	for _, key := range shardKeys(t, rdb, prefix) {
		n += rdb.HLen(t.Context(), key).Val() + rdb.LLen(t.Context(), key).Val()/2
	}
	return n
}

// stallAMove fills a map whose entries expire, and starts a reshard for which the server then lacks room.
// It reports false if entries may have expired before the reshard stopped.
func stallAMove(t *testing.T, rdb redis.UniversalClient, ttl time.Duration) (*shard.Map[uint64, uint32], bool) {
	t.Helper()
	everywhere(t, rdb, "config", "set", "maxmemory", 0)
	everywhere(t, rdb, "flushall")
	spec := *_Leases_spec
	spec.TTL = ttl
	leases, err := shard.OpenMap(t.Context(), rdb, &spec, shard.IntKeys[uint64](), _Leases_codec, briefGrace)
	check(t, err)
	began := time.Now()
	check(t, leases.SetMany(t.Context(), each(ids(5000, 1), uint32(1))))

	// The server fills up after the move's first step, so that its next step leaves shards frozen.
	fill := shard.OnProgress(func(shard.Progress) {
		_ = redistest.EachMaster(t.Context(), rdb, func(ctx context.Context, node *redis.Client) error {
			return node.ConfigSet(ctx, "maxmemory", "1").Err()
		})
	})
	err = leases.Reshard(t.Context(), shard.Capacity(90_000), smallSteps, fill)
	if time.Since(began) >= ttl {
		return nil, false
	}
	wantText(t, "Reshard", err, "raise the limit")
	return leases, true
}

func TestMaintainFreesExpiredEntriesWhileAMoveLacksRoom(t *testing.T) {
	t.Parallel()
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		defer everywhere(t, rdb, "config", "set", "maxmemory", 0)
		var leases *shard.Map[uint64, uint32]
		untilInTime(t, 500*time.Millisecond, func(ttl time.Duration) (inTime bool) {
			leases, inTime = stallAMove(t, rdb, ttl)
			if inTime {
				time.Sleep(ttl + 20*time.Millisecond)
			}
			return inTime
		})

		wantText(t, "Maintain", leases.Maintain(t.Context()), "raise the limit")
		const bookkeeping = 2 // a shard's marker, and the time of its next purge
		if left, shards := storedValues(t, rdb, "leases"), len(shardKeys(t, rdb, "leases")); left > int64(bookkeeping*shards) {
			t.Errorf("%d shards still hold %d values", shards, left)
		}

		everywhere(t, rdb, "config", "set", "maxmemory", 0)
		check(t, leases.Maintain(t.Context()))
		if stats, err := leases.Stats(t.Context()); stats.Moving || stats.Entries != 0 || err != nil {
			t.Errorf("with room, Maintain left %+v, %v", stats, err)
		}
	})
}
