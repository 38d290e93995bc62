package failures

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/runtime/shard"
)

var growingKinds = []layout.Kind{layout.Map, layout.Set, layout.Unique}

// overfull opens two shards, and puts some 1500 ids in each.
func overfull(t *testing.T, rdb redis.UniversalClient, kind layout.Kind, options ...shard.Option) (movable, []uint64) {
	t.Helper()
	spec := movableSpec(kind)
	keys := ids(3000, 1)
	spec.Capacity, spec.ShardSize = 100, 0
	m := openMovable(t, rdb, spec, options...)
	check(t, m.put(t.Context(), keys))
	if stats := m.expect(t, keys); stats.Promoted != 2 || !stats.OverCapacity {
		t.Fatalf("the %s is not overfull: %+v", kind, stats)
	}
	return m, keys
}

func (m movable) expectFit(t *testing.T, keys []uint64) shard.Stats {
	t.Helper()
	stats := m.expect(t, keys)
	if stats.Promoted > 0 || stats.OverCapacity || stats.Moving || stats.Capacity > 4*stats.Entries {
		t.Errorf("the %s does not fit its entries: %+v", m.kind, stats)
	}
	return stats
}

func TestMaintainGrowsAnOverfullCollection(t *testing.T) {
	t.Parallel()
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		for _, kind := range growingKinds {
			m, keys := overfull(t, rdb, kind, briefGrace)
			check(t, m.Maintain(t.Context()))
			grown := m.expectFit(t, keys)
			check(t, m.Maintain(t.Context()))
			if again := m.expectFit(t, keys); again != grown {
				t.Errorf("a second pass changed %+v to %+v", grown, again)
			}
		}
	})
}

func TestMaintainCompactsPromotedShardsInPlace(t *testing.T) {
	t.Parallel()
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		for _, kind := range []layout.Kind{layout.Map, layout.Set} {
			m, keys := overfull(t, rdb, kind)
			switch c := m.upkept.(type) {
			case *shard.Map[uint64, int64]:
				check(t, errOf(c.DeleteMany(t.Context(), keys[100:])))
			case *shard.Set[uint64]:
				check(t, errOf(c.RemoveMany(t.Context(), keys[100:])))
			}
			before := shardKeys(t, rdb, string(kind))
			if stats := m.expect(t, keys[:100]); stats.Promoted != 2 {
				t.Fatalf("the server compacted the %s by itself: %+v", kind, stats)
			}
			check(t, m.Maintain(t.Context()))
			m.expectFit(t, keys[:100])
			if after := shardKeys(t, rdb, string(kind)); !slices.Equal(after, before) {
				t.Errorf("the shards %q became %q", before, after)
			}
		}
	})
}

func TestMaintainFinishesAMoveAndSweeps(t *testing.T) {
	t.Parallel()
	eachMovable(t, movableKinds, func(t *testing.T, rdb redis.UniversalClient, m movable) {
		m.leaveHalfMoved(t)
		other := openMovable(t, rdb, movableSpec(m.kind))
		check(t, other.Maintain(t.Context()))
		m.expectLarger(t, evens)
		sweep(t, rdb, string(m.kind), other)
		m.expectLarger(t, evens)
	})
}

func TestMaintainKeepsTombstonesForTheGracePeriod(t *testing.T) {
	t.Parallel()
	rdb := redistest.Start(t).Client()
	m := openMovable(t, rdb, movableSpec(layout.Map), shard.WithGracePeriod(time.Hour))
	check(t, m.put(t.Context(), evens))
	check(t, m.Reshard(t.Context(), larger...))
	before := keysLike(t, rdb, "*")
	check(t, m.Maintain(t.Context()))
	if len(generations(t, rdb, "map")) != 2 || !slices.Equal(keysLike(t, rdb, "*"), before) {
		t.Error("tombstones were swept early")
	}
}

func TestMaintainDoesNotGrowForOneHugeEntry(t *testing.T) {
	t.Parallel()
	// Its pieces alone are more than a listpack holds, however the neighbours are spread.
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		ctx := t.Context()
		spec := *_Notes_spec
		l := *_Notes_spec.Layout
		l.Value.Fields = slices.Clone(l.Value.Fields)
		l.Value.Fields[0].Max = 60_000
		spec.Layout = &l
		spec.Capacity = 100
		codec := shard.Codec[string]{
			Append: func(v string, b []byte) ([]byte, error) { return append(b, v...), nil },
			Decode: func(b []byte) (string, error) { return string(b), nil },
		}
		notes, err := shard.OpenMap(ctx, rdb, &spec, shard.TextKeys[string](), codec, briefGrace)
		check(t, err)
		check(t, notes.Reshard(ctx, shard.Capacity(1)))
		huge := strings.Repeat("x", 50_000)
		check(t, notes.SetMany(ctx, each(tags(400), "short")))
		check(t, notes.Set(ctx, "huge", huge))
		var shards []int64
		for range 5 {
			check(t, notes.Maintain(ctx))
			stats, err := notes.Stats(ctx)
			check(t, err)
			shards = append(shards, stats.Shards)
		}
		if got, err := notes.Get(ctx, "huge"); got != huge || err != nil || shards[2] != shards[4] {
			t.Errorf("the passes left %v shards, and %d bytes, %v", shards, len(got), err)
		}
	})
}

// maintainAt names the variable that makes the test binary a process which maintains those servers.
const maintainAt = "SHARDGEN_TEST_MAINTAIN"

func maintainAll(addrs string) error {
	ctx := context.Background()
	rdb := redis.NewUniversalClient(&redis.UniversalOptions{Addrs: strings.Split(addrs, ",")})
	defer rdb.Close()
	for _, kind := range slices.Repeat(growingKinds, 3) {
		m, err := tryMovable(ctx, rdb, movableSpec(kind))
		if err == nil {
			err = m.Maintain(ctx, smallSteps)
		}
		if err != nil {
			return fmt.Errorf("maintaining: %w", err)
		}
	}
	return nil
}

func TestFourProcessesMaintainAtOnce(t *testing.T) {
	t.Parallel()
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		var all []movable
		var keys []uint64
		for _, kind := range growingKinds {
			m, put := overfull(t, rdb, kind, shard.WithGracePeriod(time.Second))
			all = append(all, m)
			keys = put
		}
		var processes sync.WaitGroup
		for range 4 {
			process := exec.CommandContext(t.Context(), os.Args[0])
			process.Env = append(os.Environ(), maintainAt+"="+strings.Join(addresses(rdb), ","))
			processes.Go(func() {
				if out, err := process.CombinedOutput(); err != nil {
					t.Errorf("%v: %s", err, out)
				}
			})
		}
		processes.Wait()
		for _, m := range all {
			if stats := m.expectFit(t, keys); stats.Shards > 512 {
				t.Errorf("the %s grew more than once: %+v", m.kind, stats)
			}
			sweep(t, rdb, string(m.kind), m)
		}
	})
}
