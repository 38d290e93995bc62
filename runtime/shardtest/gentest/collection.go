package gentest

import (
	"cmp"
	"context"
	"testing"
	"time"

	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/runtime/shard"
)

// anyRepo is what every generated repository and partition has.
type anyRepo interface {
	Clear(ctx context.Context) error
	Stats(ctx context.Context) (shard.Stats, error)
	Maintain(ctx context.Context, opts ...shard.MoveOption) error
}

// Shrink fits a collection to a test, until that ends. A hashed one gets a few shards and a blob a few
// short chunks, so that the test takes no longer for a greater capacity. A time to live becomes long
// enough for the slowest machine. It replaces the variable, so the test must not be parallel.
func Shrink(t testing.TB, spec **layout.Collection) {
	whole, small := *spec, **spec
	small.Capacity, small.ShardSize = min(whole.Capacity, 100), 0
	if whole.TTL > 0 {
		small.TTL = max(whole.TTL, time.Hour)
	}
	if whole.Layout.Kind == layout.Blob {
		small.ChunkSize, small.MaxSize = 1024, min(cmp.Or(whole.MaxSize, 2500), 2500)
	}
	*spec = &small
	t.Cleanup(func() { *spec = whole })
}

func checkClear(t testing.TB, r anyRepo, entries int) {
	t.Helper()
	must(t, "Maintain", r.Maintain(t.Context()))
	wantEntries(t, "before Clear", r, entries)
	must(t, "Clear", r.Clear(t.Context()))
	wantEntries(t, "after Clear", r, 0)
}

func wantEntries(t testing.TB, when string, r anyRepo, want int) {
	t.Helper()
	stats, err := r.Stats(t.Context())
	must(t, "Stats "+when, err)
	wantEqual(t, "Stats.Entries "+when, stats.Entries, int64(want))
}
