package store

import (
	"cmp"
	"context"
	"slices"

	"github.com/shardgen/shardgen/internal/format/route"
)

// During a move a walk goes by the new generation's shards. Where one is still absent, the walk takes
// that shard's range from the old shards.

// nextShards returns the first n or so shards of the current generation that hold any of a range, and
// that may exist or have a source that does.
func (s *Store) nextShards(ctx context.Context, v *View, over route.Range, n int) ([]uint64, error) {
	shards, err := s.listShards(ctx, v.Current, over, n)
	if err != nil || v.From == nil || !v.From.Ranged() {
		return shards, err
	}
	old, err := s.listShards(ctx, v.From, over, n)
	if err != nil {
		return nil, err
	}
	// Past the end of a full page, either list may have more.
	if len(shards) == n {
		over.Hi = min(over.Hi, endOf(v.Current, shards))
	}
	if len(old) == n {
		over.Hi = min(over.Hi, endOf(v.From, old))
	}
	shards = slices.DeleteFunc(shards, func(shard uint64) bool { return v.Current.Range(shard).Lo >= over.Hi })
	for _, shard := range old {
		shards = slices.AppendSeq(shards, v.Current.Covering(v.From.Range(shard).Intersect(over)))
	}
	slices.Sort(shards)
	return slices.Compact(shards), nil
}

// overlap is the positions that a new shard takes from one old shard.
type overlap struct {
	newShard, oldShard uint64
	positions          route.Range
}

// addOldSections adds, for each of the new shards that has no section, its parts of the old shards. It
// also lists the new shards whose sources have been buried, and which must therefore exist by now.
func (s *Store) addOldSections(ctx context.Context, v *View, over route.Range, shards []uint64, sections []*Section,
) (all []*Section, pulled []uint64, err error) {
	present := map[uint64]bool{}
	for _, section := range sections {
		present[section.Shard] = true
	}
	var overlaps []overlap
	var oldShards []uint64
	for _, shard := range shards {
		if present[shard] {
			continue
		}
		positions := v.Current.Range(shard).Intersect(over)
		for old := range v.From.Covering(positions) {
			overlaps = append(overlaps, overlap{shard, old, v.From.Range(old).Intersect(positions)})
			oldShards = append(oldShards, old)
		}
	}
	sources, err := s.peek(ctx, v, slices.Compact(oldShards))
	if err != nil {
		return nil, nil, err
	}

	whole := sources.byShard()
	var last *Section
	for _, o := range overlaps {
		switch {
		case sources.buried[o.oldShard] && !v.Current.Cleared:
			pulled = append(pulled, o.newShard)
		case whole[o.oldShard] == nil:
		case last != nil && last.Shard == o.oldShard && last.Range.Hi == o.positions.Lo:
			last.Range.Hi = o.positions.Hi
		default:
			section := *whole[o.oldShard]
			section.Range = o.positions
			last = &section
			sections = append(sections, last)
		}
	}
	slices.SortFunc(sections, func(a, b *Section) int { return cmp.Compare(a.Range.Lo, b.Range.Lo) })
	return sections, pulled, nil
}
