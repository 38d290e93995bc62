package gentest

import (
	"context"
	"encoding/hex"
	"fmt"
	"slices"
	"testing"

	"github.com/shardgen/shardgen/internal/format/convert"
	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/runtime/shard"
)

// CheckReshard moves an empty collection or partition, opened after [Shrink], to smaller shards and a
// greater capacity. The function write stores one entry under key, and read is Get or Has.
func CheckReshard[K, V any](t testing.TB, r interface {
	anyRepo
	Reshard(ctx context.Context, opts ...shard.MoveOption) error
}, key K, write func() error, read func(context.Context, K) (V, error),
) {
	t.Helper()
	const capacity = 120 // which any key type can index
	ctx := t.Context()
	must(t, "writing", write())
	want, err := read(ctx, key)
	must(t, "reading", err)

	must(t, "Reshard", r.Reshard(ctx, shard.Capacity(capacity), shard.ShardSize(32)))
	expect(t, "reading after Reshard", want)(read(ctx, key))
	stats, err := r.Stats(ctx)
	must(t, "Stats after Reshard", err)
	wantEqual(t, "Stats.Capacity after Reshard", stats.Capacity, capacity)
	wantEqual(t, "Stats.Moving after Reshard", stats.Moving, false)
	checkClear(t, r, 1)
}

// CheckConversion takes the samples of an earlier layout through the generated conversion to the next,
// and back, which gives the same bytes only if every field that is kept came through whole.
func CheckConversion(t testing.TB, spec *layout.Collection, from *layout.Layout, samples []Sample) {
	t.Helper()
	i := slices.IndexFunc(spec.Earlier, func(e layout.Earlier) bool { return e.Layout == from })
	if i < 0 {
		t.Fatalf("layout v%d is not among the earlier layouts of %s", from.Version, spec.Name)
	}
	step := layout.Collection{Layout: spec.Layout, Earlier: spec.Earlier[i : i+1]}
	if i+1 < len(spec.Earlier) {
		step.Layout = spec.Earlier[i+1].Layout
	}
	chain, err := convert.NewChain(&step)
	must(t, "the descriptor", err)
	for _, s := range samples {
		what := fmt.Sprintf("converting %q", s.Fields)
		stored, err := hex.DecodeString(s.Hex)
		must(t, "reading a sample", err)
		next, err := chain.Up(stored, convert.ID(from), chain.Latest())
		must(t, what, err)
		back, err := chain.Down(next, convert.ID(from), stored)
		must(t, what+" back", err)
		wantEqual(t, "the result of "+what+" and back", hex.EncodeToString(back), s.Hex)
	}
}
