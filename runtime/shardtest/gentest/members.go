package gentest

import (
	"context"
	"iter"
	"maps"
	"slices"
	"testing"
)

// memberRepo is what generated sets, unique counters and Bloom filters have in common.
type memberRepo[K comparable] interface {
	anyRepo
	Add(ctx context.Context, key K) (bool, error)
	Has(ctx context.Context, key K) (bool, error)
	AddMany(ctx context.Context, keys []K) ([]bool, error)
	HasMany(ctx context.Context, keys []K) ([]bool, error)
}

// idLister is anything whose keys can be counted and listed.
type idLister[K comparable] interface {
	Len(ctx context.Context) (int64, error)
	All(ctx context.Context) iter.Seq2[K, error]
}

// CheckSet exercises an empty set at distinct keys, and leaves it empty.
func CheckSet[K comparable](t testing.TB, r interface {
	memberRepo[K]
	idLister[K]
	Remove(ctx context.Context, key K) (bool, error)
	RemoveMany(ctx context.Context, keys []K) ([]bool, error)
}, keys ...K,
) {
	t.Helper()
	ctx := t.Context()
	checkAdds(t, r, keys)
	checkIDs(t, "the set", r, keys...)
	expect(t, "Remove", true)(r.Remove(ctx, keys[0]))
	expect(t, "RemoveMany", allExceptFirst(len(keys)))(r.RemoveMany(ctx, keys))
	expect(t, "Add after Remove", true)(r.Add(ctx, keys[0]))
	checkClear(t, r, 1)
}

// CheckUnique exercises an empty unique counter at distinct keys, and leaves it empty.
func CheckUnique[K comparable](t testing.TB, r interface {
	memberRepo[K]
	Len(ctx context.Context) (int64, error)
	EstimateLen(ctx context.Context) (int64, error)
}, keys ...K,
) {
	t.Helper()
	checkAdds(t, r, keys)
	expect(t, "Len", int64(len(keys)))(r.Len(t.Context()))
	expect(t, "EstimateLen", int64(len(keys)))(r.EstimateLen(t.Context()))
	checkClear(t, r, len(keys))
}

// CheckBloom exercises an empty Bloom filter at a few distinct keys, and leaves it empty.
func CheckBloom[K comparable](t testing.TB, r interface {
	memberRepo[K]
	EstimateLen(ctx context.Context) (int64, error)
}, keys ...K,
) {
	t.Helper()
	checkAdds(t, r, keys)
	expect(t, "EstimateLen", int64(len(keys)))(r.EstimateLen(t.Context()))
	checkClear(t, r, len(keys))
}

// CheckHLL exercises an empty HyperLogLog at a few distinct keys, and leaves it empty.
func CheckHLL[K comparable](t testing.TB, r interface {
	anyRepo
	Add(ctx context.Context, key K) error
	AddMany(ctx context.Context, keys []K) error
	Len(ctx context.Context) (int64, error)
}, keys ...K,
) {
	t.Helper()
	ctx := t.Context()
	must(t, "Add", r.Add(ctx, keys[0]))
	expect(t, "Len after Add", int64(1))(r.Len(ctx))
	must(t, "AddMany", r.AddMany(ctx, keys))
	expect(t, "Len after AddMany", int64(len(keys)))(r.Len(ctx))
	checkClear(t, r, len(keys))
}

// CheckBitmap exercises an empty bitmap at distinct keys, and leaves it empty.
func CheckBitmap[K comparable](t testing.TB, r interface {
	anyRepo
	idLister[K]
	Set(ctx context.Context, key K, value bool) error
	Get(ctx context.Context, key K) (bool, error)
	SetMany(ctx context.Context, entries iter.Seq2[K, bool]) error
	GetMany(ctx context.Context, keys []K) ([]bool, error)
}, keys ...K,
) {
	t.Helper()
	ctx := t.Context()
	expect(t, "Get of a key never set", false)(r.Get(ctx, keys[0]))
	must(t, "SetMany", r.SetMany(ctx, maps.All(setOf(keys))))
	expect(t, "Get", true)(r.Get(ctx, keys[0]))
	checkIDs(t, "the bitmap", r, keys...)
	must(t, "Set", r.Set(ctx, keys[0], false))
	expect(t, "GetMany", allExceptFirst(len(keys)))(r.GetMany(ctx, keys))
	checkClear(t, r, len(keys)-1)
}

// checkAdds leaves every key added.
func checkAdds[K comparable](t testing.TB, r memberRepo[K], keys []K) {
	t.Helper()
	ctx := t.Context()
	expect(t, "Has of an absent key", false)(r.Has(ctx, keys[0]))
	expect(t, "Add", true)(r.Add(ctx, keys[0]))
	expect(t, "Has", true)(r.Has(ctx, keys[0]))
	expect(t, "HasMany", onlyFirst(len(keys)))(r.HasMany(ctx, keys))
	expect(t, "AddMany", allExceptFirst(len(keys)))(r.AddMany(ctx, keys))
	expect(t, "a second Add", false)(r.Add(ctx, keys[len(keys)-1]))
}

func checkIDs[K comparable](t testing.TB, what string, r idLister[K], want ...K) {
	t.Helper()
	expect(t, "Len of "+what, int64(len(want)))(r.Len(t.Context()))
	var got []K
	for key, err := range r.All(t.Context()) {
		must(t, "All of "+what, err)
		got = append(got, key)
	}
	wantSameKeys(t, "All of "+what, got, want)
}

func wantSameKeys[K comparable](t testing.TB, what string, got, want []K) {
	t.Helper()
	if len(got) != len(want) || !maps.Equal(setOf(got), setOf(want)) {
		t.Fatalf("%s gave %+v; want %+v in any order", what, got, want)
	}
}

func setOf[K comparable](keys []K) map[K]bool {
	set := make(map[K]bool)
	for _, key := range keys {
		set[key] = true
	}
	return set
}

// onlyFirst returns n flags, of which only the first is true.
func onlyFirst(n int) []bool {
	flags := make([]bool, n)
	flags[0] = true
	return flags
}

// allExceptFirst returns n flags, of which only the first is false.
func allExceptFirst(n int) []bool {
	flags := slices.Repeat([]bool{true}, n)
	flags[0] = false
	return flags
}
