package failures

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/internal/testkit/slow"
	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/runtime/shard"
)

// bucketMap stands among the kinds for a map in buckets, where layout.Map is one in hashes.
const bucketMap layout.Kind = "buckets"

var movableKinds = []layout.Kind{layout.Map, bucketMap, layout.Array, layout.Set, layout.Unique, layout.Bitmap}

var (
	// evens is what the tests of moves store.
	evens = ids(kindCapacity/2, 2)

	// larger gives an array shards whose bounds are not the old ones.
	larger = []shard.MoveOption{shard.Capacity(4 * kindCapacity), shard.ShardSize(24)}

	// briefGrace shortens the waits of a move on a cluster, and for a sweep.
	briefGrace = shard.WithGracePeriod(200 * time.Millisecond)
)

// smallSteps makes a move take about four shards at a time.
var smallSteps = shard.RateLimit(64_000)

type upkept interface {
	whole
	Reshard(context.Context, ...shard.MoveOption) error
	Maintain(context.Context, ...shard.MoveOption) error
}

// A movable is a collection of any kind that reshards, seen as a set of ids.
type movable struct {
	upkept
	kind   layout.Kind
	put    func(context.Context, []uint64) error
	has    func(context.Context, []uint64) ([]bool, error)
	remove func(context.Context, uint64) error // nil for a unique
	in     func(...shard.Part) movable
}

// movableSpec has about 64 shards, under the name of its kind.
func movableSpec(kind layout.Kind) *layout.Collection {
	if kind == bucketMap {
		spec := movableSpec(layout.Map)
		spec.Name, spec.Prefix, spec.Storage = string(kind), string(kind), layout.Buckets
		return spec
	}
	l := &layout.Layout{Kind: kind, Version: 1, Key: "uint64"}
	if kind == layout.Map || kind == layout.Array {
		l.Value = _Totals_spec.Layout.Value
	}
	if kind == layout.Unique {
		l.HashBits = 64
	}
	return &layout.Collection{Name: string(kind), Prefix: string(kind), Layout: l, Capacity: kindCapacity, ShardSize: 16}
}

func openMovable(t *testing.T, rdb redis.UniversalClient, spec *layout.Collection, options ...shard.Option) movable {
	t.Helper()
	m, err := tryMovable(t.Context(), rdb, spec, options...)
	check(t, err)
	return m
}

func tryMovable(ctx context.Context, rdb redis.UniversalClient, spec *layout.Collection, options ...shard.Option) (movable, error) {
	keys := shard.IntKeys[uint64]()
	switch spec.Layout.Kind { //nolint:exhaustive // Only movableKinds reshard, and any other is an error.
	case layout.Map:
		c, err := shard.OpenMap(ctx, rdb, spec, keys, _Totals_codec, options...)
		if spec.Storage == layout.Buckets {
			return movableMap(c, bucketMap), err
		}
		return movableMap(c, layout.Map), err
	case layout.Array:
		c, err := shard.OpenArray(ctx, rdb, spec, keys, _Totals_codec, options...)
		return movableArray(c), err
	case layout.Set:
		c, err := shard.OpenSet(ctx, rdb, spec, keys, options...)
		return movableSet(c), err
	case layout.Unique:
		c, err := shard.OpenUnique(ctx, rdb, spec, keys, options...)
		return movableUnique(c), err
	case layout.Bitmap:
		c, err := shard.OpenBitmap(ctx, rdb, spec, keys, options...)
		return movableBitmap(c), err
	}
	return movable{}, fmt.Errorf("these tests cannot move a %s", spec.Layout.Kind)
}

// recordOf differs for each id, and is never zero.
func recordOf(id uint64) int64 { return int64(id+1) << 32 }

func recordsOf(keys []uint64) func(func(uint64, int64) bool) {
	return func(yield func(uint64, int64) bool) {
		for i := 0; i < len(keys) && yield(keys[i], recordOf(keys[i])); {
			i++
		}
	}
}

// held tells which keys have their own record, and refuses any other.
func held(keys []uint64, record func(i int) int64) ([]bool, error) {
	found := make([]bool, len(keys))
	for i, key := range keys {
		found[i] = record(i) != 0
		if found[i] && record(i)>>32 != recordOf(key)>>32 {
			return nil, fmt.Errorf("id %d has the wrong record %#x", key, record(i))
		}
	}
	return found, nil
}

func movableMap(c *shard.Map[uint64, int64], kind layout.Kind) movable {
	return movable{
		upkept: c, kind: kind, in: func(at ...shard.Part) movable { return movableMap(c.In(at...), kind) },
		put:    func(ctx context.Context, keys []uint64) error { return c.SetMany(ctx, recordsOf(keys)) },
		remove: func(ctx context.Context, id uint64) error { return errOf(c.Delete(ctx, id)) },
		has: func(ctx context.Context, keys []uint64) ([]bool, error) {
			records, err := c.GetMany(ctx, keys)
			if err != nil {
				return nil, err
			}
			return held(keys, func(i int) int64 { return records[keys[i]] })
		},
	}
}

func movableArray(c *shard.Array[uint64, int64]) movable {
	return movable{
		upkept: c, kind: layout.Array, in: func(at ...shard.Part) movable { return movableArray(c.In(at...)) },
		put:    func(ctx context.Context, keys []uint64) error { return c.SetMany(ctx, recordsOf(keys)) },
		remove: func(ctx context.Context, id uint64) error { return errOf(c.Delete(ctx, id)) },
		has: func(ctx context.Context, keys []uint64) ([]bool, error) {
			records, err := c.GetMany(ctx, keys)
			if err != nil {
				return nil, err
			}
			return held(keys, func(i int) int64 { return records[i] })
		},
	}
}

func movableSet(c *shard.Set[uint64]) movable {
	return movable{
		upkept: c, kind: layout.Set, has: c.HasMany, in: func(at ...shard.Part) movable { return movableSet(c.In(at...)) },
		put:    func(ctx context.Context, keys []uint64) error { return errOf(c.AddMany(ctx, keys)) },
		remove: func(ctx context.Context, id uint64) error { return errOf(c.Remove(ctx, id)) },
	}
}

func movableUnique(c *shard.Unique[uint64]) movable {
	return movable{
		upkept: c, kind: layout.Unique, has: c.HasMany, in: func(at ...shard.Part) movable { return movableUnique(c.In(at...)) },
		put: func(ctx context.Context, keys []uint64) error { return errOf(c.AddMany(ctx, keys)) },
	}
}

func movableBitmap(c *shard.Bitmap[uint64]) movable {
	return movable{
		upkept: c, kind: layout.Bitmap, has: c.GetMany, in: func(at ...shard.Part) movable { return movableBitmap(c.In(at...)) },
		put:    func(ctx context.Context, keys []uint64) error { return c.SetMany(ctx, each(keys, true)) },
		remove: func(ctx context.Context, id uint64) error { return c.Set(ctx, id, false) },
	}
}

// eachMovable runs test on every real server, for some kinds, each filled with evens.
func eachMovable(t *testing.T, kinds []layout.Kind, test func(*testing.T, redis.UniversalClient, movable)) {
	t.Helper()
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		for _, kind := range kinds {
			t.Run(string(kind), func(t *testing.T) {
				if _, cluster := rdb.(*redis.ClusterClient); cluster && kind == bucketMap {
					slow.Test(t)
				}
				everywhere(t, rdb, "flushall")
				m := openMovable(t, rdb, movableSpec(kind), briefGrace)
				check(t, m.put(t.Context(), evens))
				test(t, rdb, m)
			})
		}
	})
}

// expect checks, by scan and by key, that m holds these ids and no others.
func (m movable) expect(t *testing.T, keys []uint64) shard.Stats {
	t.Helper()
	stats, err := m.Stats(t.Context())
	check(t, err)
	found, err := m.has(t.Context(), keys)
	check(t, err)
	if want := int64(len(keys)); stats.Entries != want || trues(found) != want {
		t.Fatalf("the %s counts %d entries and finds %d, want %d", m.kind, stats.Entries, trues(found), want)
	}
	return stats
}

// expectLarger also wants a finished move to larger.
func (m movable) expectLarger(t *testing.T, keys []uint64) {
	t.Helper()
	if stats := m.expect(t, keys); stats.Moving || stats.Capacity != 4*kindCapacity {
		t.Fatalf("the %s has %+v, want it at rest with a capacity of %d", m.kind, stats, 4*kindCapacity)
	}
}

// reshardWatched moves to larger in small steps, and calls watch after each.
func reshardWatched(ctx context.Context, c upkept, watch func(shard.Progress)) error {
	return c.Reshard(ctx, slices.Concat(larger, []shard.MoveOption{smallSteps, shard.OnProgress(watch)})...)
}

// leaveHalfMoved starts a move to larger, and abandons it.
func (m movable) leaveHalfMoved(t *testing.T) {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	wantError(t, "the abandoned move", reshardWatched(ctx, m, func(p shard.Progress) {
		if p.Done >= 0.5 {
			cancel()
		}
	}), context.Canceled)
	if stats, err := m.Stats(t.Context()); !stats.Moving || err != nil {
		t.Fatalf("the abandoned move left %+v, %v", stats, err)
	}
}

// generations lists the tags that keys under a prefix have.
func generations(t *testing.T, rdb redis.UniversalClient, prefix string) (tags []string) {
	t.Helper()
	for _, key := range keysLike(t, rdb, prefix+"::??????:*") {
		tags = append(tags, strings.Split(key, ":")[2])
	}
	return slices.Compact(tags)
}

// sweep runs Maintain until one generation is left.
func sweep(t *testing.T, rdb redis.UniversalClient, prefix string, c upkept) {
	t.Helper()
	eventually(t, "the sweep", func() bool {
		time.Sleep(50 * time.Millisecond)
		check(t, c.Maintain(t.Context()))
		return len(generations(t, rdb, prefix)) == 1
	})
}

func wantText(t *testing.T, what string, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("%s gave %v, want an error with %q", what, err, text)
	}
}
