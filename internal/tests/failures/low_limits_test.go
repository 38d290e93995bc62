package failures

import (
	"context"
	"slices"
	"strconv"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/runtime/shard"
)

// lowerLimit changes a setting of some servers until the test ends.
func lowerLimit(t *testing.T, addrs []string, name string, value int) {
	t.Helper()
	for _, addr := range addrs {
		node := redis.NewClient(&redis.Options{Addr: addr})
		stock := node.ConfigGet(t.Context(), name).Val()[name]
		check(t, node.ConfigSet(t.Context(), name, strconv.Itoa(value)).Err())
		t.Cleanup(func() {
			check(t, node.ConfigSet(context.Background(), name, stock).Err())
			check(t, node.Close())
		})
	}
}

// changesBy counts the changes that the servers make for a call.
func changesBy(t *testing.T, rdb redis.UniversalClient, call func() error) int {
	t.Helper()
	count := func() (total int) {
		for _, addr := range addresses(rdb) {
			n, err := strconv.Atoi(redistest.Info(t, addr, "Persistence", "rdb_changes_since_last_save"))
			check(t, err)
			total += n
		}
		return total
	}
	before := count()
	check(t, call())
	return count() - before
}

// maintainTwice runs Maintain from two new clients that lack CONFIG, and returns the changes of the second pass.
func maintainTwice(t *testing.T, rdb redis.UniversalClient, spec *layout.Collection) int {
	t.Helper()
	user := connectWithout(t, rdb, "config")
	check(t, openMovable(t, user, spec).Maintain(t.Context()))
	second := openMovable(t, user, spec)
	return changesBy(t, rdb, func() error { return second.Maintain(t.Context()) })
}

// fullShards describes 32 shards that are as full as the defaults make them.
func fullShards(kind layout.Kind) (*layout.Collection, []uint64) {
	spec := movableSpec(kind)
	spec.Capacity, spec.ShardSize = 32*192, 0
	if kind != layout.Map {
		spec.Capacity = 32 * 384
	}
	return spec, ids(uint64(spec.Capacity), 1)
}

func TestMaintainSplitsShardsOnceForALowerLimit(t *testing.T) {
	t.Parallel()
	for name, kind := range map[string]layout.Kind{"hash-max-listpack-entries": layout.Map, "set-max-intset-entries": layout.Set} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
				lowerLimit(t, addresses(rdb)[:1], name, 128) // Of a cluster, only one master has it.
				spec, keys := fullShards(kind)
				m := openMovable(t, rdb, spec)
				check(t, m.put(t.Context(), keys))
				if changes := maintainTwice(t, rdb, spec); changes != 0 {
					t.Errorf("the second pass made %d changes", changes)
				}
				if stats := m.expectFit(t, keys); stats.Shards > 8*32 {
					t.Errorf("the %s has too many shards: %+v", kind, stats)
				}
			})
		})
	}
}

func TestMaintainSplitsAnOverfullStoreOnceForALowerLimit(t *testing.T) {
	t.Parallel()
	rdb := redistest.Start(t, "--set-max-intset-entries", "64").Client()
	spec := movableSpec(layout.Set)
	spec.Capacity, spec.ShardSize = 100, 0
	keys := ids(3000, 1)
	m := openMovable(t, rdb, spec)
	check(t, m.put(t.Context(), keys))
	if changes := maintainTwice(t, rdb, spec); changes != 0 {
		t.Errorf("the second pass made %d changes", changes)
	}
	m.expectFit(t, keys)
}

func TestMaintainLeavesShardsThatCannotBeCompact(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		kind  layout.Kind
		limit string
		value int
	}{
		{layout.Map, "hash-max-listpack-value", 4},
		{layout.Map, "hash-max-listpack-entries", 0},
		{layout.Set, "set-max-intset-entries", 16},
	} {
		t.Run(c.limit+" "+strconv.Itoa(c.value), func(t *testing.T) {
			redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
				lowerLimit(t, addresses(rdb), c.limit, c.value)
				spec, keys := fullShards(c.kind)
				keys = keys[:len(keys)/4]
				m := openMovable(t, rdb, byTenant(spec))
				m.fillTenants(t, 3, keys)
				before := keysLike(t, rdb, "*")
				// That is what it takes to find the limit.
				if changes := maintainTwice(t, rdb, spec); changes > c.value+4 {
					t.Errorf("the second pass made %d changes", changes)
				}
				if after := keysLike(t, rdb, "*"); !slices.Equal(after, before) {
					t.Errorf("%d keys became %d", len(before), len(after))
				}
				m.in(tenant(2)).expect(t, keys)
			})
		})
	}
}

func TestMaintainDoesNotGrowWithoutBoundForKeysThatCollide(t *testing.T) {
	t.Parallel()
	rdb := redistest.Start(t, "--hash-max-listpack-entries", "64").Client()
	spec, _ := fullShards(layout.Map)
	m := openMovable(t, rdb, spec, briefGrace)
	keys := collidingIDs(spec, 100)
	check(t, m.put(t.Context(), keys))
	for range 3 {
		check(t, m.Maintain(t.Context()))
	}
	m.expect(t, keys)
	if tags := generations(t, rdb, spec.Prefix); len(tags) != 1 || len(shardKeys(t, rdb, spec.Prefix)) != 1 {
		t.Errorf("the map has moved, and has the generations %q", tags)
	}
}

// collidingIDs returns n ids that are in one shard of any geometry of up to 4,096 shards.
func collidingIDs(spec *layout.Collection, n int) (keys []uint64) {
	g := route.Geometry{Bits: 12}
	for id := uint64(0); len(keys) < n; id++ {
		if number, _ := g.Shard(keytype.Of(spec.Layout.Key), keytype.Key{Int: id}); number == 0 {
			keys = append(keys, id)
		}
	}
	return keys
}

func TestMaintainCompactsOnceTheLimitIsRaised(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	rdb := redistest.Start(t, "--hash-max-listpack-entries", "128").Client()
	spec := *_Podium_spec
	spec.Capacity = 16 * 192
	league, err := shard.OpenRanking(ctx, rdb, &spec, idKeys)
	check(t, err)
	check(t, league.SetMany(ctx, recordsOf(ids(uint64(spec.Capacity), 1))))
	check(t, league.Maintain(ctx))

	// A ranking cannot be split, and rewriting its shards would take a change for each entry.
	if changes := changesBy(t, rdb, func() error { return league.Maintain(ctx) }); changes > int(spec.Capacity)/8 {
		t.Errorf("the second pass made %d changes", changes)
	}
	everywhere(t, rdb, "config", "set", "hash-max-listpack-entries", 512)
	check(t, league.Maintain(ctx))
	if stats, err := league.Stats(ctx); stats.Promoted != 0 || stats.Entries != spec.Capacity || err != nil {
		t.Errorf("Stats gave %+v, %v", stats, err)
	}
}

func TestMaintainCompactsAboveMaxmemory(t *testing.T) {
	t.Parallel()
	rdb := redistest.Start(t, "--hash-max-listpack-entries", "0").Client()
	m := openMovable(t, rdb, movableSpec(layout.Map))
	check(t, m.put(t.Context(), evens))
	everywhere(t, rdb, "config", "set", "hash-max-listpack-entries", 512)
	exhaust(t, rdb)
	check(t, m.Maintain(t.Context()))
	m.expectFit(t, evens)
}

func TestMaintainCompactsAShardWhoseSlotIsMigrating(t *testing.T) {
	t.Parallel()
	cluster := redistest.StartCluster(t, "--hash-max-listpack-entries", "0")
	rdb := cluster.Client()
	m := openMovable(t, rdb, movableSpec(layout.Map))
	check(t, m.put(t.Context(), evens))
	everywhere(t, rdb, "config", "set", "hash-max-listpack-entries", 512)
	var nodes []*redis.Client
	for _, master := range cluster.Masters() {
		nodes = append(nodes, master.Client())
	}
	finish := moveKey(t, nodes, shardKeys(t, nodes[0], "map")[0])
	check(t, m.Maintain(t.Context()))
	finish()
	m.expectFit(t, evens)
}
