package compat

import (
	"context"
	"errors"
	"iter"
	"maps"
	"slices"
	"testing"

	"github.com/shardgen/shardgen/runtime/shard"
)

// A table is a generated map or array.
type table[K comparable, V any] interface {
	Get(ctx context.Context, key K) (V, error)
	Set(ctx context.Context, key K, value V) error
	All(ctx context.Context) iter.Seq2[shard.Entry[K, V], error]
}

type movable[K comparable, V any] interface {
	table[K, V]
	Stats(ctx context.Context) (shard.Stats, error)
	Migrate(ctx context.Context, opts ...shard.MoveOption) error
	Maintain(ctx context.Context, opts ...shard.MoveOption) error
}

// members is a generated set, unique counter or Bloom filter.
type members[K any] interface {
	Add(ctx context.Context, key K) (bool, error)
	HasMany(ctx context.Context, keys []K) ([]bool, error)
}

type set[K any] interface {
	members[K]
	All(ctx context.Context) iter.Seq2[K, error]
}

// checkTable reads every entry in both ways, before and after a write, and returns the entries.
func checkTable[K comparable, V any](t *testing.T, r table[K, V], want map[K]V, key K, value V) map[K]V {
	t.Helper()
	read := func() {
		t.Helper()
		same(t, entries(t, r.All(t.Context())), want)
		for k, v := range want {
			got(r.Get(t.Context(), k)).want(t, v)
		}
	}
	read()
	must(t, r.Set(t.Context(), key, value))
	want = maps.Clone(want)
	want[key] = value
	read()
	return want
}

func checkSet[K comparable](t *testing.T, r set[K], want []K, absent K) {
	t.Helper()
	all := collect(t, r.All(t.Context()))
	if len(all) != len(want) || slices.ContainsFunc(want, func(k K) bool { return !slices.Contains(all, k) }) {
		t.Errorf("the members are %v, want %v", all, want)
	}
	checkAdd(t, r, want, absent)
}

func checkAdd[K any](t *testing.T, r members[K], present []K, absent K) {
	t.Helper()
	got(r.HasMany(t.Context(), present)).want(t, slices.Repeat([]bool{true}, len(present)))
	got(r.Add(t.Context(), present[0])).want(t, false)
	got(r.Add(t.Context(), absent)).want(t, true)
	got(r.HasMany(t.Context(), []K{absent})).want(t, []bool{true})
}

func entries[K comparable, V any](t *testing.T, all iter.Seq2[shard.Entry[K, V], error]) map[K]V {
	t.Helper()
	byKey := map[K]V{}
	for _, e := range collect(t, all) {
		if _, twice := byKey[e.Key]; twice {
			t.Errorf("key %v came twice", e.Key)
		}
		byKey[e.Key] = e.Value
	}
	return byKey
}

func wantError(t *testing.T, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Errorf("got the error %v, want %v", err, want)
	}
}
