package failures

import (
	"context"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/runtime/shard"
)

// A part is one partition of a collection of any kind.
type part struct {
	put   func(ctx context.Context, id uint64) error
	stats func(context.Context) (shard.Stats, error)
	clear func(context.Context) error
}

// A kind is a collection that is partitioned by site and day.
type kind struct {
	prefix string
	whole  shard.Partitioned
	in     func(at ...shard.Part) part
}

func (k kind) at(site string, day time.Time) part {
	return k.in(shard.Part{Text: site}, shard.Part{Time: day})
}

func (k kind) sites(t *testing.T) []string {
	t.Helper()
	sites, err := shard.Partitions(t.Context(), k.whole, func(at []shard.Part) string { return at[0].Text })
	check(t, err)
	return sites
}

// kindCapacity gives every kind that has shards several of them.
const kindCapacity = 1000

// fill puts n ids, spread over the capacity.
func (p part) fill(t *testing.T, n uint64) {
	t.Helper()
	for _, id := range ids(n, kindCapacity/n) {
		check(t, p.put(t.Context(), id))
	}
}

// expect wants n entries. So few are estimated exactly.
func (p part) expect(t *testing.T, what string, n int64) {
	t.Helper()
	if stats, err := p.stats(t.Context()); stats.Entries != n || err != nil {
		t.Errorf("%s has %d entries, %v, want %d", what, stats.Entries, err, n)
	}
}

type whole interface {
	Stats(context.Context) (shard.Stats, error)
	Clear(context.Context) error
}

func kindOf[C interface {
	shard.Partitioned
	whole
	In(...shard.Part) C
}](prefix string, c C, put func(C, context.Context, uint64) error,
) kind {
	return kind{prefix, c, func(at ...shard.Part) part {
		p := c.In(at...)
		return part{func(ctx context.Context, id uint64) error { return put(p, ctx, id) }, p.Stats, p.Clear}
	}}
}

func add[C interface {
	Add(context.Context, uint64) (bool, error)
}](c C, ctx context.Context, id uint64) error {
	return errOf(c.Add(ctx, id))
}

// openKinds opens a collection of every kind through the runtime, since no schema could spell a
// retention that ends a moment from now.
func openKinds(t *testing.T, rdb redis.UniversalClient, retention time.Duration, options ...shard.Option) []kind {
	t.Helper()
	spec := func(l layout.Layout) *layout.Collection {
		l.Version, l.Key = 1, "uint64"
		l.Partition = []layout.Part{{Name: "site", Type: "string"}, {Name: "day", Type: "day"}}
		name := string(l.Kind)
		return &layout.Collection{Name: name, Prefix: name, Layout: &l, Capacity: kindCapacity, ShardSize: 128, Retention: retention}
	}
	ctx := t.Context()
	keys := shard.IntKeys[uint64]()
	value := _Totals_spec.Layout.Value
	m, err := shard.OpenMap(ctx, rdb, spec(layout.Layout{Kind: layout.Map, Value: value}), keys, _Totals_codec, options...)
	check(t, err)
	array, err := shard.OpenArray(ctx, rdb, spec(layout.Layout{Kind: layout.Array, Value: value}), keys, _Totals_codec, options...)
	check(t, err)
	set, err := shard.OpenSet(ctx, rdb, spec(layout.Layout{Kind: layout.Set}), keys, options...)
	check(t, err)
	unique, err := shard.OpenUnique(ctx, rdb, spec(layout.Layout{Kind: layout.Unique, HashBits: 64}), keys, options...)
	check(t, err)
	hll, err := shard.OpenHLL(ctx, rdb, spec(layout.Layout{Kind: layout.HLL}), keys, options...)
	check(t, err)
	bitmap, err := shard.OpenBitmap(ctx, rdb, spec(layout.Layout{Kind: layout.Bitmap}), keys, options...)
	check(t, err)
	bloom, err := shard.OpenBloom(ctx, rdb, spec(layout.Layout{Kind: layout.Bloom, Capacity: kindCapacity, ErrorRate: 0.001}), keys, options...)
	check(t, err)
	return []kind{
		kindOf("map", m, func(c *shard.Map[uint64, int64], ctx context.Context, id uint64) error { return c.Set(ctx, id, 1) }),
		kindOf("array", array, func(c *shard.Array[uint64, int64], ctx context.Context, id uint64) error { return c.Set(ctx, id, 1) }),
		kindOf("set", set, add), kindOf("unique", unique, add), kindOf("bloom", bloom, add),
		kindOf("hll", hll, (*shard.HLL[uint64]).Add),
		kindOf("bitmap", bitmap, func(c *shard.Bitmap[uint64], ctx context.Context, id uint64) error { return c.Set(ctx, id, true) }),
	}
}
