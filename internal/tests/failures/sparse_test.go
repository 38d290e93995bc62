package failures

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/internal/testkit/slow"
	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/runtime/shard"
)

var threeIDs = []uint64{1, 2, 3}

var hashedKinds = []layout.Kind{layout.Map, bucketMap, layout.Set, layout.Unique}

// roomy returns a hashed collection of 1,024 shards.
func roomy(kind layout.Kind) *layout.Collection {
	spec := movableSpec(kind)
	spec.Capacity, spec.ShardSize = 100_000, 192
	return spec
}

// keysATenant is generous for a manifest, three shards, and what a move makes of those.
const keysATenant = 16

func expectFewKeys(t *testing.T, rdb redis.UniversalClient, tenants int, after string) {
	t.Helper()
	if n := countKeys(t, rdb); n > int64(keysATenant*tenants) {
		t.Fatalf("after %s, %d tenants of three entries have %d keys", after, tenants, n)
	}
}

func TestClearingSmallTenantsStaysUnderMaxmemory(t *testing.T) {
	t.Parallel()
	const maxmemory = 5 << 20
	tenants := slow.Size(50, 500)
	server := redistest.Start(t, "--maxmemory", strconv.Itoa(maxmemory))
	rdb := server.Client()
	m := openMovable(t, rdb, byTenant(roomy(layout.Map)))
	m.fillTenants(t, tenants, threeIDs)

	check(t, m.Clear(t.Context()))
	peak, err := strconv.Atoi(redistest.Info(t, server.Addr, "Memory", "used_memory_peak"))
	if peak > maxmemory || err != nil {
		t.Errorf("the server's memory peaked at %d, %v", peak, err)
	}
	expectFewKeys(t, rdb, tenants, "Clear")
	if stats := m.expect(t, nil); stats.Moving {
		t.Errorf("Clear left %+v", stats)
	}
}

func TestGuardsTakeLittleOfANearlyFullServer(t *testing.T) {
	t.Parallel()
	const tenants = 2
	server := redistest.Start(t)
	rdb := server.Client()
	m := openMovable(t, rdb, byTenant(roomy(layout.Map)), shard.WithGracePeriod(time.Hour))
	m.fillTenants(t, tenants, threeIDs)
	used, err := strconv.Atoi(redistest.Info(t, server.Addr, "Memory", "used_memory"))
	check(t, err)
	everywhere(t, rdb, "config", "set", "maxmemory", used+1<<20)

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	stopAtTheWait := shard.OnProgress(func(p shard.Progress) {
		if p.Wait > 0 {
			cancel()
		}
	})
	wantError(t, "Reshard", m.Reshard(ctx, shard.Capacity(200_000), stopAtTheWait), context.Canceled)
	expectFewKeys(t, rdb, tenants, "Reshard")
}

func TestMovesOfSmallTenantsWriteFewKeys(t *testing.T) {
	t.Parallel()
	tenants := slow.Size(2, 20)
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		for _, kind := range hashedKinds {
			for name, move := range map[string]func(movable) error{
				"growing":   func(m movable) error { return m.Reshard(t.Context(), shard.Capacity(200_000)) },
				"shrinking": func(m movable) error { return m.Reshard(t.Context(), shard.Capacity(100)) },
			} {
				everywhere(t, rdb, "flushall")
				m := openMovable(t, rdb, byTenant(roomy(kind)), briefGrace)
				m.fillTenants(t, tenants, threeIDs)
				check(t, move(m))
				expectFewKeys(t, rdb, tenants, fmt.Sprintf("%s a %s", name, kind))
				if stats := m.in(tenant(tenants-1)).expect(t, threeIDs); stats.Moving {
					t.Errorf("%s left %+v", name, stats)
				}
			}
		}
	})
}

func TestASmallStoreGrowsToAVastCapacityInFewKeys(t *testing.T) {
	t.Parallel()
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		for _, kind := range hashedKinds {
			everywhere(t, rdb, "flushall")
			spec := movableSpec(kind)
			spec.Capacity = 10
			m := openMovable(t, rdb, spec, briefGrace)
			check(t, m.put(t.Context(), threeIDs))
			check(t, m.Reshard(t.Context(), shard.Capacity(10_000)))
			expectFewKeys(t, rdb, 1, "Reshard")
			m.expect(t, threeIDs)
			sweep(t, rdb, string(kind), m)
			m.expect(t, threeIDs)
		}
	})
}

func TestMigratingSmallTenantsWritesFewKeys(t *testing.T) {
	t.Parallel()
	const tenants = 4
	rdb := redistest.Start(t).Client()
	spec := byTenant(roomy(layout.Map))
	openMovable(t, rdb, spec, briefGrace).fillTenants(t, tenants, threeIDs)
	m := openMovable(t, rdb, secondVersion(spec))
	m.migrate(t)
	expectFewKeys(t, rdb, tenants, "Migrate")
	if stats := m.in(tenant(0)).expect(t, threeIDs); stats.Version != 2 || stats.Moving {
		t.Errorf("Migrate left %+v", stats)
	}
}

func TestClearingTenantsOneByOneWritesFewKeys(t *testing.T) {
	t.Parallel()
	const tenants = 10
	rdb := redistest.Start(t).Client()
	m := openMovable(t, rdb, byTenant(roomy(layout.Set)), briefGrace)
	m.fillTenants(t, tenants, threeIDs)
	for i := range tenants {
		check(t, m.in(tenant(i)).Clear(t.Context()))
	}
	expectFewKeys(t, rdb, tenants, "Clear")
	m.expect(t, nil)
}

// With an hour's grace period, a mover that waited for old views would outlast the test.
func TestASmallStoreMovesWithoutWaiting(t *testing.T) {
	t.Parallel()
	rdb := redistest.Start(t).Client()
	m := openMovable(t, rdb, roomy(layout.Map), shard.WithGracePeriod(time.Hour))
	stale := openMovable(t, rdb, roomy(layout.Map))
	check(t, m.put(t.Context(), threeIDs))
	check(t, m.Reshard(t.Context(), shard.Capacity(200_000)))
	if stats := m.expect(t, threeIDs); stats.Shards > 6 {
		t.Errorf("three entries have %d shards", stats.Shards)
	}
	more := ids(50, 1)
	check(t, stale.put(t.Context(), more))
	m.expect(t, more)
}

func TestMaintainDropsEmptyShards(t *testing.T) {
	t.Parallel()
	for name, history := range map[string]func(*testing.T, movable){
		"never moved": func(*testing.T, movable) {},
		"cleared":     func(t *testing.T, m movable) { check(t, m.Clear(t.Context())) },
		"resharded":   func(t *testing.T, m movable) { check(t, m.Reshard(t.Context(), shard.Capacity(200_000))) },
	} {
		t.Run(name, func(t *testing.T) {
			redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
				ctx := t.Context()
				for _, kind := range []layout.Kind{layout.Map, bucketMap, layout.Set} {
					everywhere(t, rdb, "flushall")
					m := openMovable(t, rdb, roomy(kind), briefGrace)
					history(t, m)
					keys := ids(150, 1)
					check(t, m.put(ctx, keys))
					for _, id := range keys[3:] {
						check(t, m.remove(ctx, id))
					}
					eventually(t, "the empty shards to go", func() bool {
						check(t, m.Maintain(ctx))
						return countKeys(t, rdb) <= keysATenant
					})
					m.expect(t, keys[:3])
					check(t, m.put(ctx, keys))
					m.expect(t, keys)
				}
			})
		})
	}
}

// Maintain drops empty shards even above maxmemory, which would be wrong for any other move.
func TestDroppingEmptyShardsTakesOverNoOtherMove(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	rdb := redistest.Start(t).Client()
	m := openMovable(t, rdb, roomy(layout.Map), briefGrace)
	check(t, m.Reshard(ctx, shard.Capacity(200_000)))
	swept := func() bool {
		check(t, m.Maintain(ctx))
		return !strings.Contains(rdb.Get(ctx, "map::meta:manifest").Val(), "retired")
	}
	eventually(t, "the sweep", swept)
	keys := ids(150, 1)
	check(t, m.put(ctx, keys))
	for _, id := range keys[3:] {
		check(t, m.remove(ctx, id))
	}

	// Maintain counts the partitions just before it announces its move.
	proxy := redistest.NewProxy(t)
	maintainer := openMovable(t, proxy.Client(rdb), roomy(layout.Map))
	counted := proxy.Hold(redistest.Named("ZCARD"))
	maintained := make(chan error, 1)
	go func() { maintained <- maintainer.Maintain(ctx) }()
	select {
	case <-counted.Applied():
	case err := <-maintained:
		t.Fatalf("Maintain ended with %v before it came to the empty shards", err)
	}
	abandoned, cancel := context.WithCancel(ctx)
	defer cancel()
	stop := shard.OnProgress(func(shard.Progress) { cancel() })
	wantError(t, "Reshard", m.Reshard(abandoned, shard.Capacity(400_000), stop), context.Canceled)
	counted.Release()

	check(t, <-maintained)
	if stats := m.expect(t, keys[:3]); !stats.Moving {
		t.Errorf("Maintain finished the other move as its own: %+v", stats)
	}
}
