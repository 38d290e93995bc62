package gentest

import (
	"context"
	"testing"
	"time"

	"github.com/shardgen/shardgen/runtime/shard"
)

// Period returns the start in UTC of the "hour", "day" or "month" that comes n after the current one.
// No retention has expired it.
func Period(unit string, n int) time.Time {
	now := time.Now().UTC()
	year, month, day := now.Date()
	switch unit {
	case "hour":
		return time.Date(year, month, day, now.Hour()+n, 0, 0, 0, time.UTC)
	case "day":
		return time.Date(year, month, day+n, 0, 0, 0, 0, time.UTC)
	}
	return time.Date(year, month+time.Month(n), 1, 0, 0, 0, 0, time.UTC)
}

// CheckPartitions checks that two partitions of a new collection are listed and stay apart, and
// leaves them empty. The function write stores one entry.
func CheckPartitions[K comparable, P anyRepo](t testing.TB, r interface {
	anyRepo
	Partition(key K) P
	Partitions(ctx context.Context) ([]K, error)
}, a, b K, write func(P) error,
) {
	t.Helper()
	ctx := t.Context()
	wantListed := func(want ...K) {
		t.Helper()
		got, err := r.Partitions(ctx)
		must(t, "Partitions", err)
		wantSameKeys(t, "Partitions", got, want)
	}
	must(t, "writing to a partition", write(r.Partition(a)))
	wantEntries(t, "of another partition", r.Partition(b), 0)
	wantListed(a)
	must(t, "writing to another partition", write(r.Partition(b)))
	wantListed(a, b)
	wantEntries(t, "of both partitions", r, 2)
	checkClear(t, r.Partition(a), 1)
	checkClear(t, r, 1)
}

// CheckUnion counts two distinct keys across two empty partitions of an hll.
func CheckUnion[K comparable, P interface {
	AddMany(ctx context.Context, keys []K) error
}](t testing.TB, union func(...P) shard.HLLUnion, a, b P, first, second K) {
	t.Helper()
	must(t, "AddMany", a.AddMany(t.Context(), []K{first}))
	must(t, "AddMany", b.AddMany(t.Context(), []K{first, second}))
	expect(t, "Len of a union", int64(2))(union(a, b).Len(t.Context()))
}

// CheckCombinations combines two empty partitions of a bitmap, after it sets the zero key in one.
func CheckCombinations[K comparable, P interface {
	Set(ctx context.Context, key K, value bool) error
}](t testing.TB, union, intersect, difference func(...P) shard.IDSet[K], a, b P) {
	t.Helper()
	var key K
	must(t, "Set", a.Set(t.Context(), key, true))
	checkIDs(t, "a union", union(b, a), key)
	checkIDs(t, "an intersection with itself", intersect(a, a), key)
	checkIDs[K](t, "an intersection with an empty partition", intersect(a, b))
	checkIDs(t, "a difference from an empty partition", difference(a, b), key)
	checkIDs[K](t, "a difference from itself", difference(a, a))
}
