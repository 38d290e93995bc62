package failures

import (
	"bytes"
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"golang.org/x/sync/errgroup"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/runtime/shard"
)

// markMigrating begins to migrate a key's slot, and moves no key. The old master then refuses every command
// on an absent key of that slot, even in a script.
func markMigrating(t *testing.T, cluster *redistest.Cluster, key string) {
	t.Helper()
	ctx := t.Context()
	masters := cluster.Masters()
	slot := masters[0].Client().ClusterKeySlot(ctx, key).Val()
	owner := slices.IndexFunc(masters, func(m *redistest.Server) bool { return m.Client().ClusterCountKeysInSlot(ctx, int(slot)).Val() > 0 })
	from := masters[owner].Client()
	to := masters[(owner+1)%len(masters)].Client()
	check(t, to.Do(ctx, "cluster", "setslot", slot, "importing", from.ClusterMyID(ctx).Val()).Err())
	check(t, from.Do(ctx, "cluster", "setslot", slot, "migrating", to.ClusterMyID(ctx).Val()).Err())
}

func TestBlobsWhileTheirHeadsMigrate(t *testing.T) {
	t.Parallel()
	cluster := redistest.StartCluster(t)
	rdb := cluster.Client()
	headOf := func(t *testing.T, name string) string { return keysLike(t, rdb, "scraps:*:"+name)[0] }

	t.Run("Delete", func(t *testing.T) {
		ctx := t.Context()
		scraps := open(t, rdb, OpenScraps)
		check(t, scraps.Put(ctx, "deleted", bytes.NewReader(noiseBytes(1, 3000))))
		markMigrating(t, cluster, headOf(t, "deleted"))
		if removed, err := scraps.Delete(ctx, "deleted"); !removed || err != nil {
			t.Errorf("Delete gave %t, %v", removed, err)
		}
		wantError(t, "Get", errOf(scraps.Get(ctx, "deleted")), shard.ErrNotFound)
		for _, key := range keysLike(t, rdb, "scraps:*:deleted*") {
			if rdb.PTTL(ctx, key).Val() <= 0 {
				t.Errorf("%s does not expire", key)
			}
		}
	})

	t.Run("Maintain", func(t *testing.T) {
		ctx := t.Context()
		scraps := open(t, rdb, OpenScraps)
		check(t, scraps.Put(ctx, "dead", bytes.NewReader(noiseBytes(1, 10))))
		// This leaves the head of an upload whose time has run out.
		head := headOf(t, "dead")
		id, _, _ := strings.Cut(rdb.HGet(ctx, head, "").Val(), " ")
		check(t, rdb.HSet(ctx, head, id, time.Now().Add(-time.Hour).UnixMilli()).Err())
		check(t, rdb.HDel(ctx, head, "").Err())
		markMigrating(t, cluster, head)
		check(t, scraps.Maintain(ctx))
		if left := keysLike(t, rdb, head+"*"); len(left) > 0 {
			t.Errorf("%q is left", left)
		}
	})
}

func TestABlobIsDeletedAboveMaxmemory(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	rdb := redistest.Start(t).Client()
	scraps := open(t, rdb, OpenScraps)
	check(t, scraps.Put(ctx, "k", bytes.NewReader(noiseBytes(1, 10))))
	check(t, rdb.ConfigSet(ctx, "maxmemory", "1").Err())
	if removed, err := scraps.Delete(ctx, "k"); !removed || err != nil {
		t.Errorf("Delete gave %t, %v", removed, err)
	}
}

func TestAPushThatStopsPartWayIsInDoubt(t *testing.T) {
	t.Parallel()
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		proxy := redistest.NewProxy(t)
		chores := open(t, proxy.Client(rdb), OpenChores)
		held := proxy.Hold(isWrite)
		ctx, cancel := context.WithCancel(t.Context())
		var group errgroup.Group
		group.Go(func() error { return chores.PushBack(ctx, ids(10, 1)...) })
		<-held.Applied()
		cancel()
		held.Release()
		err := group.Wait()
		wantError(t, "PushBack", err, shard.ErrOutcomeUnknown)
		wantError(t, "PushBack", err, context.Canceled)
		wantText(t, "PushBack", err, "the first 4 items were pushed")
	})
}

func TestAnIncrementThatCannotBeReadBackIsInDoubt(t *testing.T) {
	t.Parallel()
	value := layout.Record{Fields: []layout.Field{{ID: 1, Name: "value", Type: layout.Uint, Bits: 8}}}
	spec := &layout.Collection{Name: "Odd", Prefix: "odd", Capacity: 10, Layout: &layout.Layout{Kind: layout.Map, Version: 1, Key: "uint64", Value: value}}
	unreadable := shard.Codec[uint8]{Decode: func([]byte) (uint8, error) { return 0, shard.ErrCorrupt }}
	odd, err := shard.OpenMap(t.Context(), redistest.Start(t).Client(), spec, shard.IntKeys[uint64](), unreadable)
	check(t, err)
	_, err = odd.Incr(t.Context(), 1, 1)
	wantError(t, "Incr", err, shard.ErrCorrupt)
	wantError(t, "Incr", err, shard.ErrOutcomeUnknown)
}
