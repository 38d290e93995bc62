package store

import (
	"cmp"
	"context"
	"slices"

	"github.com/shardgen/shardgen/internal/format/route"
)

// ahead returns the first n or so shards of the current generation that hold any of over, and may
// exist or have a source that does.
func (s *Store) ahead(ctx context.Context, v *View, over route.Range, n int) ([]uint64, error) {
	shards, err := s.list(ctx, v.Current, over, n)
	if err != nil || v.From == nil || !v.From.Ranged() {
		return shards, err
	}
	old, err := s.list(ctx, v.From, over, n)
	// Past the end of a full page, either list may have more.
	if len(shards) == n {
		over.Hi = min(over.Hi, v.Current.Range(shards[n-1]).Hi)
	}
	if len(old) == n {
		over.Hi = min(over.Hi, v.From.Range(old[n-1]).Hi)
	}
	shards = slices.DeleteFunc(shards, func(shard uint64) bool { return v.Current.Range(shard).Lo >= over.Hi })
	for _, shard := range old {
		shards = slices.AppendSeq(shards, v.Current.Covering(v.From.Range(shard).Intersect(over)))
	}
	slices.Sort(shards)
	return slices.Compact(shards), err
}

// behind adds to pieces, for each of the shards that they lack, its part of the old shards. It returns
// instead the shards that were pulled and buried meanwhile, if there are any.
func (s *Store) behind(ctx context.Context, v *View, over route.Range, shards []uint64, pieces []*Section) (all []*Section, pulled []uint64, err error) {
	present := map[uint64]bool{}
	for _, p := range pieces {
		present[p.Shard] = true
	}
	type part struct {
		shard, old uint64
		stretch    route.Range
	}
	var parts []part
	var sources []uint64
	for _, shard := range shards {
		if present[shard] {
			continue
		}
		stretch := v.Current.Range(shard).Intersect(over)
		for old := range v.From.Covering(stretch) {
			parts, sources = append(parts, part{shard, old, v.From.Range(old).Intersect(stretch)}), append(sources, old)
		}
	}
	found, buried, err := s.readOld(ctx, peekScript, v, slices.Compact(sources))
	if err != nil {
		return nil, nil, err
	}
	byShard := map[uint64]*Section{}
	for _, p := range found {
		byShard[p.Shard] = p
	}
	var last *Section
	for _, part := range parts {
		switch source := byShard[part.old]; {
		case buried[part.old] && !v.Current.Cleared:
			pulled = append(pulled, part.shard)
		case source == nil:
		case last != nil && last.Shard == part.old && last.Range.Hi == part.stretch.Lo:
			last.Range.Hi = part.stretch.Hi
		default:
			p := *source
			p.Range, last = part.stretch, &p
			pieces = append(pieces, last)
		}
	}
	slices.SortFunc(pieces, func(a, b *Section) int { return cmp.Compare(a.Range.Lo, b.Range.Lo) })
	return pieces, pulled, nil
}
