package gentest

import (
	"context"
	"testing"

	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/runtime/shard"
)

// Collection is what every generated repository and partition has.
type Collection interface {
	Clear(ctx context.Context) error
	Stats(ctx context.Context) (shard.Stats, error)
}

// Shrink sizes a hashed collection for a few shards until the test ends, so that visiting them all
// takes no longer for a greater capacity. It replaces the variable, so the test must not be parallel.
func Shrink(t testing.TB, spec **layout.Collection) {
	whole, small := *spec, **spec
	small.Capacity, small.ShardSize = min(whole.Capacity, 100), 0
	*spec = &small
	t.Cleanup(func() { *spec = whole })
}

func checkClear(t testing.TB, r Collection, entries int) {
	t.Helper()
	wantEntries(t, "before Clear", r, entries)
	must(t, "Clear", r.Clear(t.Context()))
	wantEntries(t, "after Clear", r, 0)
}

func wantEntries(t testing.TB, when string, r Collection, want int) {
	t.Helper()
	stats, err := r.Stats(t.Context())
	must(t, "Stats "+when, err)
	wantEqual(t, "Stats.Entries "+when, stats.Entries, int64(want))
}
