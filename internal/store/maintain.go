package store

import (
	"context"

	"github.com/shardgen/shardgen/internal/format/route"
)

// Maintain does the upkeep of every partition.
func (s *Store) Maintain(ctx context.Context, m Move) error {
	if err := s.Writable(); err != nil || m.DryRun {
		return err
	}
	return s.moveEachPartition(ctx, func(s *Store) (bool, error) {
		moved, err := s.resume(ctx, m)
		if err != nil {
			return moved, err
		}
		return moved, s.maintain(ctx, m)
	})
}

// resume finishes a move that was left, and reports whether there was one. A migration that stopped
// before it came to a partition has left that partition too.
func (s *Store) resume(ctx context.Context, m Move) (bool, error) {
	v, err := s.Refresh(ctx)
	if err != nil || v.Absent() {
		return false, err
	}
	wanted := s.Root().view.Load().Current.Layout
	if s.Chain.Before(v.Current.Layout, wanted) {
		if err := s.Chain.Runnable(v.Current.Layout, wanted); err != nil {
			return false, err
		}
		return s.moveTo(ctx, m, s.migration(wanted, Move{}))
	}
	if v.From == nil {
		return false, nil
	}
	_, err = s.finish(ctx, m, withinMaxmemory)
	return true, err
}

func (s *Store) maintain(ctx context.Context, m Move) error {
	v, err := s.View(ctx)
	if err != nil || v.Absent() {
		return err
	}
	if s.capabilities.Maintain != nil {
		if err := s.capabilities.Maintain(ctx, v.Current); err != nil {
			return err
		}
	}
	if v.Current.Bits > 0 {
		if err := s.compactOrGrow(ctx, v.Current, m); err != nil {
			return err
		}
	}
	return s.sweep(ctx)
}

// compactOrGrow makes the promoted shards of a hashed store compact again, and grows a store that
// needs more shards.
func (s *Store) compactOrGrow(ctx context.Context, g *Generation, m Move) error {
	entries, splits, err := s.compactAll(ctx)
	if err != nil {
		return err
	}
	overCapacity := entries > g.Capacity
	if !s.traits.Reshards || !overCapacity && splits == 0 {
		return nil
	}
	next := Generation{Layout: g.Layout, Geometry: g.Geometry, Form: g.Form}
	if overCapacity {
		next.Geometry = s.plan(g.Layout, 2*entries, schemaShardSize)
	}
	next.Bits = min(max(next.Bits, g.Bits+splits), route.MaxBitsFor(s.KeyType))
	_, err = s.moveTo(ctx, m, func(current *Generation) Generation {
		if current.Tag != g.Tag { // Another process got there first.
			return *current
		}
		return next
	})
	return err
}
