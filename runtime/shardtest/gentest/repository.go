package gentest

import (
	"context"
	"iter"
	"maps"
	"reflect"
	"testing"
	"time"

	"github.com/shardgen/shardgen/internal/format/sample"
	"github.com/shardgen/shardgen/runtime/shard"
)

// valueRepo is what generated maps, caches, arrays and objects have in common.
type valueRepo[K comparable, V any] interface {
	anyRepo
	Get(ctx context.Context, key K) (V, error)
	Set(ctx context.Context, key K, value V) error
	Delete(ctx context.Context, key K) (bool, error)
}

// tableRepo is what generated maps and arrays have in common.
type tableRepo[K comparable, V any] interface {
	valueRepo[K, V]
	Update(ctx context.Context, key K, change func(*V) error) (V, error)
	SetMany(ctx context.Context, entries iter.Seq2[K, V]) error
	All(ctx context.Context) iter.Seq2[shard.Entry[K, V], error]
}

// mapRepo is a generated repository of the kind map.
type mapRepo[K comparable, V any] interface {
	tableRepo[K, V]
	SetIfAbsent(ctx context.Context, key K, value V) (bool, error)
	Has(ctx context.Context, key K) (bool, error)
	GetMany(ctx context.Context, keys []K) (map[K]V, error)
	DeleteMany(ctx context.Context, keys []K) (int64, error)
	Len(ctx context.Context) (int64, error)
}

// arrayRepo is a generated repository of the kind array.
type arrayRepo[K comparable, V any] interface {
	tableRepo[K, V]
	GetMany(ctx context.Context, keys []K) ([]V, error)
	MaxID(ctx context.Context) (K, error)
}

// CheckMap exercises an empty map at distinct keys, and leaves it empty.
func CheckMap[K comparable, V any](t testing.TB, r mapRepo[K, V], c Codec[V], keys ...K) {
	t.Helper()
	ctx := t.Context()
	first := keys[0]
	_, err := r.Get(ctx, first)
	wantError(t, "Get of an absent key", err, shard.ErrNotFound)

	want := checkWrites(t, r, c, keys)
	expect(t, "GetMany", want)(r.GetMany(ctx, keys))
	expect(t, "All", want)(collect(r.All(ctx)))
	expect(t, "Len", int64(len(keys)))(r.Len(ctx))
	expect(t, "Has", true)(r.Has(ctx, first))
	expect(t, "SetIfAbsent of a present key", false)(r.SetIfAbsent(ctx, first, want[first]))
	expect(t, "DeleteMany", int64(len(keys)))(r.DeleteMany(ctx, keys))
	expect(t, "Has after DeleteMany", false)(r.Has(ctx, first))
	expect(t, "SetIfAbsent of an absent key", true)(r.SetIfAbsent(ctx, first, want[first]))
	checkClear(t, r, 1)
}

// CheckSetFor lets an entry of a map expire before the schema's time to live. It works at the zero key.
func CheckSetFor[K comparable, V any](t testing.TB, r mapRepo[K, V], c Codec[V], setFor func(context.Context, K, V, time.Duration) error) {
	t.Helper()
	checkSetFor(t, r, c, setFor)
	var key K
	expect(t, "Has after the entry's deadline", false)(r.Has(t.Context(), key))
}

func checkSetFor[K comparable, V any](t testing.TB, r valueRepo[K, V], c Codec[V], setFor func(context.Context, K, V, time.Duration) error) {
	t.Helper()
	var key K
	ctx := t.Context()
	full := c.Full()
	must(t, "SetFor an hour", setFor(ctx, key, full, time.Hour))
	wantError(t, "SetFor no time", setFor(ctx, key, full, 0), shard.ErrOutOfRange)
	expect(t, "Get after SetFor an hour", full)(r.Get(ctx, key))
	must(t, "SetFor a millisecond", setFor(ctx, key, full, time.Millisecond))
	time.Sleep(25 * time.Millisecond) // a deadline is rounded up to a hundredth of a second
	_, err := r.Get(ctx, key)
	wantError(t, "Get after the entry's deadline", err, shard.ErrNotFound)
}

// CheckArray exercises an empty array at ascending keys, and leaves it empty.
func CheckArray[K comparable, V any](t testing.TB, r arrayRepo[K, V], c Codec[V], keys ...K) {
	t.Helper()
	ctx := t.Context()
	last := keys[len(keys)-1]
	var zero V
	expect(t, "Get of a key never set", zero)(r.Get(ctx, last))

	want := checkWrites(t, r, c, keys)
	var inOrder []V
	for _, key := range keys {
		inOrder = append(inOrder, want[key])
	}
	expect(t, "GetMany", inOrder)(r.GetMany(ctx, keys))
	maps.DeleteFunc(want, func(_ K, v V) bool { return reflect.DeepEqual(v, zero) })
	expect(t, "All", want)(collect(r.All(ctx)))
	expect(t, "MaxID", last)(r.MaxID(ctx))
	checkClear(t, r, len(want))
}

// checkWrites leaves a value at each key, of which the last is not zero, and returns them.
func checkWrites[K comparable, V any](t testing.TB, r tableRepo[K, V], c Codec[V], keys []K) map[K]V {
	t.Helper()
	ctx := t.Context()
	last := keys[len(keys)-1]
	full := c.Full()
	checkOneValue(t, r, c, last)

	want := make(map[K]V)
	for i, in := range sample.Random(c.Record, len(keys)) {
		want[keys[i]] = c.Build(in)
	}
	must(t, "SetMany", r.SetMany(ctx, maps.All(want)))
	expect(t, "Update", full)(r.Update(ctx, last, func(v *V) error {
		wantEqual(t, "the value given to Update", *v, want[last])
		*v = full
		return nil
	}))
	want[last] = full
	return want
}

// checkOneValue leaves nothing at key.
func checkOneValue[K comparable, V any](t testing.TB, r valueRepo[K, V], c Codec[V], key K) {
	t.Helper()
	ctx := t.Context()
	full := c.Full()
	must(t, "Set", r.Set(ctx, key, full))
	for _, in := range sample.PastBounds(c.Record) {
		wantError(t, "Set of a value past a bound", r.Set(ctx, key, c.Build(in)), shard.ErrOutOfRange)
	}
	expect(t, "Get", full)(r.Get(ctx, key))
	expect(t, "Delete", true)(r.Delete(ctx, key))
	expect(t, "a second Delete", false)(r.Delete(ctx, key))
}

func collect[K comparable, V any](entries iter.Seq2[shard.Entry[K, V], error]) (map[K]V, error) {
	all := make(map[K]V)
	for entry, err := range entries {
		if err != nil {
			return nil, err
		}
		all[entry.Key] = entry.Value
	}
	return all, nil
}
