package doctor

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/shardgen/shardgen/internal/engine/blob"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/runtime/layout"
)

// examine looks at one collection without partitions, or at one partition.
func (p patient) examine(ctx context.Context, s *store.Store) error {
	v, err := s.Refresh(ctx)
	if err != nil || v.Absent() {
		return err
	}
	if err := p.moves(ctx, s, v); err != nil {
		return err
	}
	stats, err := s.Stats(ctx)
	if err != nil {
		return err
	}
	p.Stores = append(p.Stores, Summary{p.name, stats.Entries, stats.Capacity, stats.Shards, stats.LargestShard, stats.Bytes})
	p.fill(s.Spec.Layout.Kind, v, stats)
	if stats.SetAside > 0 {
		p.find("set-aside", fmt.Sprintf("a move could not take along %d entries", stats.SetAside),
			"read them with redis-cli HGETALL "+quote(s.AsideKey())+", write them again, then delete that key")
	}
	if s.Spec.Layout.Kind != layout.Blob {
		return nil
	}
	orphans, err := blob.New(s).CountOrphans(ctx, v.Current)
	if orphans > 0 {
		p.find("orphaned-chunks", fmt.Sprintf("%d chunks belong to no value", orphans), p.command("maintain"))
	}
	return err
}

func (p patient) moves(ctx context.Context, s *store.Store, v *store.View) error {
	oldest := v.Current
	if v.From != nil {
		oldest = v.From
	}
	remedy := p.command("maintain")
	if s.Chain.Runnable(oldest.Layout, s.LayoutID) != nil {
		remedy = "call Migrate in the application"
	}
	switch {
	case oldest.Layout != s.LayoutID:
		p.find("unfinished-migration", fmt.Sprintf("some entries still have layout v%d", s.LayoutOf(oldest).Version), remedy)
	case v.From != nil:
		p.find("unfinished-move", "a move is under way, or was left unfinished", remedy)
	}
	due, err := s.Sweepable(ctx, v)
	if len(due) > 0 {
		p.find("tombstones", "a finished move has left tombstones that are no longer needed", p.command("maintain"))
	}
	return err
}

func (p patient) fill(kind layout.Kind, v *store.View, stats store.Stats) {
	if stats.OverCapacity {
		remedy := p.command("reshard", fmt.Sprintf("--capacity=%d", 2*stats.Entries))
		if slices.Contains([]layout.Kind{layout.Bloom, layout.Ranking}, kind) {
			remedy = fmt.Sprintf("a %s cannot be resharded: fill a new collection with a capacity of %d", kind, 2*stats.Entries)
		}
		// A Bloom filter's count is an estimate.
		if kind != layout.Bloom || float64(stats.Entries) > 1.05*float64(stats.Capacity) {
			p.find("over-capacity", fmt.Sprintf("it holds %d entries, and is sized for %d", stats.Entries, stats.Capacity), remedy)
		}
	}
	if v.Current.Bits == 0 {
		return
	}
	if stats.Promoted > 0 {
		p.find("promoted", fmt.Sprintf("%d of %d shards have left their compact encoding, and take several times the memory",
			stats.Promoted, stats.Shards), p.command("maintain"))
	}
	// Keys that spread by chance stay well within this, in any number of shards.
	mean := float64(stats.Entries) / float64(v.Current.Shards())
	if v.From == nil && float64(stats.LargestShard) > mean+8*math.Sqrt(mean)+16 {
		p.find("skew", fmt.Sprintf("the largest shard holds %d entries, and the mean is %.0f; were the keys chosen to collide, or shards lost?",
			stats.LargestShard, mean), p.command("reshard", fmt.Sprintf("--capacity=%d", 4*max(stats.Capacity, stats.Entries))))
	}
}

func (p patient) strays(ctx context.Context, c *dynamic.Collection) error {
	count, example := 0, ""
	err := c.Strays(ctx, func(keys []string) error {
		count, example = count+len(keys), keys[0]
		return nil
	})
	if count > 0 {
		p.find("orphans", fmt.Sprintf("%d keys, such as %q, belong to no generation that the manifest knows", count, example),
			p.command("drop", "--orphans"))
	}
	return err
}
