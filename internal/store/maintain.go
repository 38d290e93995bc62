package store

import (
	"context"
	"fmt"

	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/wire"
)

// A store grows only if the servers have headroomPerEntry bytes free under their maxmemory for each of its
// entries, or maxHeadroom, which is about what a mover has in flight.
const (
	headroomPerEntry = 256
	maxHeadroom      = 1 << 20
)

// Maintain does the upkeep of every partition.
func (s *Store) Maintain(ctx context.Context, m Move) error {
	if err := s.Writable(); err != nil || m.DryRun {
		return err
	}
	if s.capabilities.Keys != nil {
		return s.maintainOwnKeys(ctx)
	}
	if s.traits.Evicts {
		return s.maintainCache(ctx)
	}
	if err := s.restoreCodebooks(ctx); err != nil {
		return err
	}
	m.limits = new(stockLimits)
	return s.workInTurns(ctx, m, func(ctx context.Context, s *Store, m Move) error { return s.maintain(ctx, m) })
}

// maintain does the upkeep of one store. What frees memory comes first, since the rest may need it.
func (s *Store) maintain(ctx context.Context, m Move) error {
	v, err := s.Refresh(ctx)
	if err != nil || v.Absent() {
		return err
	}
	if err := s.sweep(ctx); err != nil {
		return err
	}
	if err := s.purge(ctx, v); err != nil {
		return err
	}
	moved, err := s.resume(ctx, m)
	if err != nil {
		return err
	}
	if err := s.maintainShards(ctx, m); err != nil || !moved {
		return err
	}
	return s.reportAside(ctx)
}

// resume finishes a move that was left, and reports whether there was one. A migration that stopped
// before it came to a partition has left that partition too.
func (s *Store) resume(ctx context.Context, m Move) (bool, error) {
	v, err := s.View(ctx)
	if err != nil || v.Absent() {
		return false, err
	}
	wanted := s.Root().view.Load().Current.Layout
	if s.Chain.Before(v.Current.Layout, wanted) {
		if err := s.checkConversion(v.Current.Layout, wanted); err != nil {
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

// maintainShards does the engine's own upkeep, and then suits the shards of a hashed store to its entries.
func (s *Store) maintainShards(ctx context.Context, m Move) error {
	v, err := s.View(ctx)
	if err != nil || v.Absent() {
		return err
	}
	g := v.Current
	if s.capabilities.Maintain != nil {
		if err := s.capabilities.Maintain(ctx, g); err != nil {
			return err
		}
	}
	if g.Bits == 0 {
		return nil
	}
	found, err := s.compactAll(ctx, g, m.limits)
	switch {
	case err != nil || v.From != nil: // Another process has begun a move.
		return err
	case s.traits.Reshards && (found.entries > g.Capacity || found.splits > 0):
		return s.grow(ctx, g, found, m)
	}
	return s.dropEmpty(ctx, v, found, m)
}

// grow moves a store that is over its capacity, or whose shards are too full, to more shards.
func (s *Store) grow(ctx context.Context, g *Generation, found census, m Move) error {
	next := g.successor()
	if found.entries > g.Capacity {
		next.Geometry = s.plan(g, 2*found.entries, schemaShardSize)
	}
	next.Bits = min(max(next.Bits, g.Bits+found.splits), route.MaxBitsFor(s.KeyType))
	m.headroom = min(headroomPerEntry*found.entries, maxHeadroom)
	_, err := s.moveTo(ctx, m, func(current *Generation) Generation {
		if current.Tag != g.Tag { // Another process got there first.
			return *current
		}
		return next
	})
	if wire.OutOfMemory(err) {
		return fmt.Errorf("growing it for its %d entries needs at least %d KiB of free memory: %w", found.entries, m.headroom>>10, err)
	}
	return err
}
