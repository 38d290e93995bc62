package gentest

import (
	"cmp"
	"context"
	"testing"
	"time"

	"github.com/shardgen/shardgen/internal/format/kind"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/runtime/shard"
)

// anyRepo is what every generated repository and partition has.
type anyRepo interface {
	Clear(ctx context.Context) error
	Stats(ctx context.Context) (shard.Stats, error)
	Maintain(ctx context.Context, opts ...shard.MoveOption) error
}

// Shrink fits a collection to a test, until the test ends. A hashed one gets a few shards and a blob a few
// short chunks, so that the test takes no longer for a greater capacity. A time to live becomes long
// enough for the slowest machine. It replaces the variable, so the test must not be parallel.
func Shrink(t testing.TB, spec **layout.Collection) {
	original := *spec
	small := **spec
	small.Capacity = min(original.Capacity, 100)
	small.ShardSize = 0
	if original.TTL > 0 {
		small.TTL = max(original.TTL, time.Hour)
	}
	if kind.Of(original.Layout.Kind).Value == kind.Bytes {
		small.ChunkSize = 1024
		small.MaxSize = min(cmp.Or(original.MaxSize, 2500), 2500)
	}
	if original.MaxMemory > 0 { // A few shards, which evict none of the test's entries.
		small.MaxMemory = 256<<10 + 40*route.LongestRecord(original.Layout)
	}
	*spec = &small
	t.Cleanup(func() { *spec = original })
}

// checkClear expects that many entries, and leaves none.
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
