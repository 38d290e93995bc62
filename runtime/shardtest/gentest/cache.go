package gentest

import (
	"context"
	"iter"
	"maps"
	"testing"
	"time"

	"github.com/shardgen/shardgen/internal/format/sample"
	"github.com/shardgen/shardgen/runtime/shard"
)

// cacheRepo is a generated repository of the kind cache.
type cacheRepo[K comparable, V any] interface {
	valueRepo[K, V]
	GetOrLoad(ctx context.Context, key K, load func(context.Context, K) (V, error)) (V, error)
	GetOrLoadMany(ctx context.Context, keys []K, load func(context.Context, []K) (map[K]V, error)) (map[K]V, error)
	GetMany(ctx context.Context, keys []K) (map[K]V, error)
	SetMany(ctx context.Context, entries iter.Seq2[K, V]) error
	SetFor(ctx context.Context, key K, value V, ttl time.Duration) error
	DeleteMany(ctx context.Context, keys []K) (int64, error)
	Reshard(ctx context.Context, opts ...shard.MoveOption) error
}

// CheckCache exercises an empty cache, opened after [Shrink], at distinct keys. It leaves the cache empty.
func CheckCache[K comparable, V any](t testing.TB, r cacheRepo[K, V], c Codec[V], keys ...K) {
	t.Helper()
	ctx := t.Context()
	first := keys[0]
	full := c.Full()
	_, err := r.Get(ctx, first)
	wantError(t, "Get of an absent key", err, shard.ErrNotFound)
	must(t, "Set", r.Set(ctx, first, full))
	expect(t, "Get", full)(r.Get(ctx, first))
	expect(t, "Delete", true)(r.Delete(ctx, first))
	for _, in := range sample.PastBounds(c.Record) {
		wantError(t, "Set of a value past a bound", r.Set(ctx, first, c.Build(in)), shard.ErrOutOfRange)
	}

	want := make(map[K]V)
	for i, in := range sample.Random(c.Record, len(keys)) {
		want[keys[i]] = c.Build(in)
	}
	checkLoads(t, r, keys, want)
	expect(t, "DeleteMany", int64(len(keys)))(r.DeleteMany(ctx, keys))
	must(t, "SetMany", r.SetMany(ctx, maps.All(want)))
	expect(t, "GetMany", want)(r.GetMany(ctx, keys))
	must(t, "Reshard to the same max_memory", r.Reshard(ctx))
	checkClear(t, r, len(keys))
	checkSetFor(t, r, c, r.SetFor)
}

// checkLoads fills an empty cache, and expects each key to be loaded once.
func checkLoads[K comparable, V any](t testing.TB, r cacheRepo[K, V], keys []K, want map[K]V) {
	t.Helper()
	ctx := t.Context()
	first := keys[0]
	loaded := 0
	loadOne := func(_ context.Context, key K) (V, error) {
		loaded++
		return want[key], nil
	}
	loadMany := func(_ context.Context, missing []K) (map[K]V, error) {
		loaded += len(missing)
		return want, nil
	}
	for range 2 {
		expect(t, "GetOrLoad", want[first])(r.GetOrLoad(ctx, first, loadOne))
		expect(t, "GetOrLoadMany", want)(r.GetOrLoadMany(ctx, keys, loadMany))
	}
	wantEqual(t, "the number of keys that were loaded", loaded, len(keys))
}
