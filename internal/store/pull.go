package store

import (
	"context"
	"maps"
	"math"
	"slices"
)

const (
	// buildLimit bounds the new shards that are in memory at once.
	buildLimit = 4096

	// allShards is a limit that no list of shards reaches.
	allShards = math.MaxInt32
)

// pull makes sure that some shards of the current generation exist, during a move. Anyone may pull any
// shard at any time. Its sources are frozen first, so all build the same, and only the first build is
// kept.
func (s *Store) pull(ctx context.Context, v *View, shards []uint64, limit memoryLimit) error {
	if err := s.checkConversion(v.From.Layout, v.Current.Layout); err != nil {
		return err
	}
	sources := map[uint64]bool{}
	for _, shard := range shards {
		old, err := s.listSources(ctx, v, v.Current.Range(shard), allShards)
		if err != nil {
			return err
		}
		for _, source := range old {
			sources[source] = true
		}
	}
	sorted := slices.Sorted(maps.Keys(sources))
	if v.Current.Cleared {
		if err := s.bury(ctx, v, sorted); err != nil {
			return err
		}
		if err := s.recheckView(ctx, v); err != nil { // as in buildAndCreate
			return err
		}
		return s.createEmpty(ctx, v.Current, shards, limit)
	}
	old, err := s.freeze(ctx, v, sorted)
	if err != nil {
		return err
	}
	_, err = s.createFrom(ctx, v, old, shards, limit)
	return err
}

// createFrom creates new shards from all their sources, which are frozen. It returns the number of
// entries moved.
func (s *Store) createFrom(ctx context.Context, v *View, old oldShards, shards []uint64, limit memoryLimit) (entries int64, err error) {
	shards, err = s.withoutPulled(ctx, v, shards, old.buried)
	if err != nil {
		return 0, err
	}
	// This runs at least once: old shards past a smaller capacity have no successor, but may have misfits.
	for {
		chunk := shards[:min(len(shards), buildLimit)]
		n, err := s.buildAndCreate(ctx, v, chunk, old.sections, limit)
		if err != nil {
			return 0, err
		}
		entries += n
		shards = shards[len(chunk):]
		if len(shards) == 0 {
			return entries, nil
		}
	}
}

func (s *Store) buildAndCreate(ctx context.Context, v *View, shards []uint64, frozen []*Section, limit memoryLimit) (entries int64, err error) {
	built, err := s.build(v.Current, shards, frozen)
	if err != nil {
		return 0, err
	}
	// The sources may have been frozen on a new master that lacks the announcement, which this puts back.
	if err := s.recheckView(ctx, v); err != nil {
		return 0, err
	}
	if err := s.setAside(ctx, v, built.Misfits); err != nil {
		return 0, err
	}
	return built.Entries, s.create(ctx, v.Current, shards, limit, func(i int) []string { return built.Commands[i] })
}

// withoutPulled drops the new shards that have a buried source, after checking that they exist.
func (s *Store) withoutPulled(ctx context.Context, v *View, shards []uint64, buried map[uint64]bool) (rest []uint64, err error) {
	if len(buried) == 0 {
		return shards, nil
	}
	var pulled []uint64
	for _, shard := range shards {
		sources := slices.Collect(v.From.Covering(v.Current.Range(shard)))
		if slices.ContainsFunc(sources, func(old uint64) bool { return buried[old] }) {
			pulled = append(pulled, shard)
		} else {
			rest = append(rest, shard)
		}
	}
	present, err := s.existing(ctx, v.Current, pulled)
	if err != nil || len(present) == len(pulled) {
		return rest, err
	}
	missing := pulled[slices.IndexFunc(pulled, func(shard uint64) bool { return !slices.Contains(present, shard) })]
	lost, err := s.isLost(ctx, v, missing)
	if err != nil || !lost { // The next round or pass pulls a shard that is only absent.
		return rest, err
	}
	return nil, s.lostSuccessor(v.Current, missing)
}

// successorsOf lists the new shards that take from some old ones, which are in the order of their positions.
func (v *View) successorsOf(old []uint64) (successors []uint64) {
	for _, shard := range old {
		successors = slices.AppendSeq(successors, v.Current.Covering(v.From.Range(shard)))
	}
	return slices.Compact(successors)
}
