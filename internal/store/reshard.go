package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/wire"
)

const (
	maxSpanBytes    = 1 << 20
	maxHashCapacity = 1 << 36

	// schemaShardSize asks for the shard size that the schema has.
	schemaShardSize = 0
)

// Reshard moves every partition to shards sized for another capacity, or of another form. Partitions
// that begin later get at least that capacity.
func (s *Store) Reshard(ctx context.Context, m Move) error {
	if s.traits.Evicts {
		return s.reshardCache(ctx, m)
	}
	// A change of form alone must not undo what Maintain or an earlier Reshard has grown.
	keepsCapacity := m.Form != "" && m.Capacity == 0
	if !keepsCapacity {
		m.Capacity = cmp.Or(m.Capacity, s.Spec.Capacity)
	}
	return s.moveAll(ctx, m, func(g *Generation) Generation {
		next := Generation{Layout: g.Layout, Form: s.formAfter(g, m)}
		capacity := m.Capacity
		if keepsCapacity {
			capacity = max(g.Capacity, s.Spec.Capacity)
		}
		next.Geometry = s.plan(&next, capacity, m.ShardSize)
		return next
	})
}

// Migrate moves every partition to the program's layout, after converting all of it on trial.
func (s *Store) Migrate(ctx context.Context, m Move) error {
	if s.partition != nil {
		return errors.New("a migration is of a whole collection, not of one partition")
	}
	if s.traits.Evicts {
		return fmt.Errorf("a cache needs no migration, since each version reads only its own entries: %w", errors.ErrUnsupported)
	}
	return s.moveAll(ctx, m, s.migration(s.LayoutID, m))
}

// migration is the target of a move to a layout. It never leads back to an older layout.
func (s *Store) migration(layoutID string, m Move) target {
	return func(g *Generation) Generation {
		next := Generation{Layout: layoutID, Form: s.formAfter(g, m)}
		sameSize := m.Capacity == 0 && next.Form == g.Form
		if sameSize && !s.Chain.Before(g.Layout, layoutID) {
			return *g
		}
		next.Geometry = s.plan(&next, cmp.Or(m.Capacity, g.Capacity), m.ShardSize)
		// A store keeps the shards that it has grown, unless a new codebook makes its entries another size.
		if sameSize && s.LayoutOf(&next).CodebookHash() == s.LayoutOf(g).CodebookHash() {
			next.Bits = max(next.Bits, g.Bits)
		}
		return next
	}
}

// formAfter is the form that a move gives a generation's successor.
func (s *Store) formAfter(g *Generation, m Move) string {
	if m.Form == "" {
		return g.Form
	}
	form, _ := s.findForm(m.Form) // checkMove has refused any other.
	return form
}

// moveAll brings every partition to a target. Nothing is announced unless the trial passes for all.
func (s *Store) moveAll(ctx context.Context, m Move, to target) error {
	if err := s.checkMove(m); err != nil {
		return err
	}
	err := s.checkPattern(ctx, to)
	if err != nil {
		return err
	}
	err = s.ForEachPartition(ctx, func(s *Store) error { return s.trial(ctx, m, to) })
	if err != nil || m.DryRun {
		return err
	}
	move := func(ctx context.Context, s *Store, m Move) error {
		moved, err := s.moveTo(ctx, m, to)
		if err != nil || !moved {
			return err
		}
		return s.reportAside(ctx)
	}
	if !s.Partitioned() {
		return s.workInTurns(ctx, m, move)
	}
	for {
		pattern, err := s.changePattern(ctx, m, to)
		if err != nil {
			return err
		}
		if err := s.workInTurns(ctx, m, move); err != nil {
			return err
		}
		v, err := s.Refresh(ctx)
		if err != nil || v.Current.Number >= pattern.Number { // Otherwise a failover has lost the pattern.
			return err
		}
	}
}

func (s *Store) checkMove(m Move) error {
	if !s.traits.Reshards {
		return fmt.Errorf("a %s cannot be moved; use a new prefix: %w", s.Spec.Layout.Kind, errors.ErrUnsupported)
	}
	if m.MaxMemory != 0 {
		return fmt.Errorf("only a cache has a max_memory; give the %s a capacity: %w", s.Spec.Layout.Kind, errors.ErrUnsupported)
	}
	if m.Form != "" {
		if _, err := s.findForm(m.Form); err != nil {
			return err
		}
	}
	maxCapacity := int64(maxHashCapacity)
	if route.Plan(s.Spec.Layout, 1, m.ShardSize).Ranged() {
		maxCapacity = s.KeyType.IDs()
	}
	switch {
	case m.Capacity < 0 || m.Capacity > maxCapacity:
		return fmt.Errorf("%w: the capacity must be from 1 to %d", fault.ErrOutOfRange, maxCapacity)
	case m.ShardSize < 0 || m.ShardSize > 8*maxSpanBytes || m.ShardSize*int64(s.Spec.Layout.Value.Size()) > maxSpanBytes:
		return fmt.Errorf("%w: the shard size must be positive, and make shards of at most 1 MiB", fault.ErrOutOfRange)
	case m.Rate < 0:
		return fmt.Errorf("%w: the rate limit must be positive", fault.ErrOutOfRange)
	case m.DryRun:
		return nil
	}
	return s.Writable()
}

// changePattern changes what new partitions start from, waits until every client has heard, and returns
// the pattern.
func (s *Store) changePattern(ctx context.Context, m Move, to target) (*Generation, error) {
	if _, err := s.moveTo(ctx, m, to); err != nil {
		return nil, err
	}
	v, err := s.updateManifest(ctx, func(manifest *Manifest) bool {
		if m.Capacity == 0 || manifest.Floor == m.Capacity {
			return false
		}
		manifest.Floor = m.Capacity
		return true
	})
	if err != nil {
		return nil, err
	}
	return v.Current, wire.Sleep(ctx, v.freshFor())
}
