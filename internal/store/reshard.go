package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/wire"
)

const (
	// maxShardEntries is the most that a move puts in one shard: more would stall the server.
	maxShardEntries = 100_000
	maxSpanBytes    = 1 << 20
	maxHashCapacity = 1 << 36
)

// Reshard moves every partition to shards sized for another capacity. Partitions that begin later get
// at least that capacity.
func (s *Store) Reshard(ctx context.Context, m Move) error {
	m.Capacity = cmp.Or(m.Capacity, s.Spec.Capacity)
	return s.relocate(ctx, m, func(g *Generation) Generation {
		return Generation{Layout: g.Layout, Geometry: s.plan(g.Layout, m)}
	})
}

// Migrate moves every partition to the program's layout, after converting all of it on trial.
func (s *Store) Migrate(ctx context.Context, m Move) error {
	if s.partition != nil {
		return errors.New("a migration is of a whole collection, not of one partition")
	}
	return s.relocate(ctx, m, s.migration(s.LayoutID, m))
}

// migration is the target of a move to a layout. It never leads back to an older one.
func (s *Store) migration(layoutID string, m Move) func(*Generation) Generation {
	return func(g *Generation) Generation {
		if m.Capacity == 0 && !s.Chain.Before(g.Layout, layoutID) {
			return *g
		}
		next := Generation{Layout: layoutID, Geometry: s.plan(layoutID, Move{Capacity: cmp.Or(m.Capacity, g.Capacity), ShardSize: m.ShardSize})}
		if m.Capacity == 0 {
			next.Bits = max(next.Bits, g.Bits)
		}
		return next
	}
}

func (s *Store) plan(layoutID string, m Move) route.Geometry {
	return route.Plan(s.Chain.Layout(layoutID), m.Capacity, cmp.Or(m.ShardSize, s.Spec.ShardSize))
}

// relocate brings every partition to the generation that target makes of its present one. Nothing is
// announced unless the trial passes for all.
func (s *Store) relocate(ctx context.Context, m Move, target func(*Generation) Generation) error {
	if err := s.checkMove(m); err != nil {
		return err
	}
	if err := s.Each(ctx, func(s *Store) error { return s.trial(ctx, m, target) }); err != nil || m.DryRun {
		return err
	}
	if s.Partitioned() {
		if err := s.repattern(ctx, m, target); err != nil {
			return err
		}
	}
	return s.moveEach(ctx, func(s *Store) (bool, error) { return s.reach(ctx, m, target) })
}

// moveEach runs move on every partition, and then reports what those that moved have set aside.
func (s *Store) moveEach(ctx context.Context, move func(*Store) (moved bool, err error)) error {
	var misfits error
	err := s.Each(ctx, func(s *Store) error {
		moved, err := move(s)
		if err == nil && moved {
			misfits = errors.Join(misfits, s.reportAside(ctx))
		}
		return ignoreExpiry(err)
	})
	return cmp.Or(err, misfits)
}

// ignoreExpiry lets work on a partition end with the partition.
func ignoreExpiry(err error) error {
	if errors.Is(err, fault.ErrExpired) {
		return nil
	}
	return err
}

func (s *Store) checkMove(m Move) error {
	if s.movable() == nil {
		return fmt.Errorf("a %s cannot be moved; use a new prefix: %w", s.Spec.Layout.Kind, errors.ErrUnsupported)
	}
	least, limit := route.Plan(s.Spec.Layout, 1, m.ShardSize), int64(maxHashCapacity)
	if least.Ranged() {
		limit = s.KeyType.IDs()
	}
	switch {
	case m.Capacity < 0 || m.Capacity > limit:
		return fmt.Errorf("%w: the capacity must be from 1 to %d", fault.ErrOutOfRange, limit)
	case m.ShardSize < 0 || m.ShardSize > 8*maxSpanBytes || m.ShardSize*int64(s.Spec.Layout.Value.Size()) > maxSpanBytes:
		return fmt.Errorf("%w: the shard size must be positive, and make shards of at most 1 MiB", fault.ErrOutOfRange)
	case m.Rate < 0:
		return fmt.Errorf("%w: the rate limit must be positive", fault.ErrOutOfRange)
	case m.DryRun:
		return nil
	}
	return s.Writable()
}

// trial finds what would stop a move, and changes nothing.
func (s *Store) trial(ctx context.Context, m Move, target func(*Generation) Generation) error {
	v, err := s.Refresh(ctx)
	if err != nil || v.Absent() {
		return err
	}
	next := target(v.Current)
	if err := s.Chain.Runnable(cmp.Or(v.From, v.Current).Layout, next.Layout); err != nil {
		return err
	}
	if next.Bits < v.Current.Bits {
		if n, _, err := s.Sample(ctx, countedBits); err != nil {
			return err
		} else if n>>next.Bits > maxShardEntries {
			return fmt.Errorf("%w: %s holds about %d entries, far too many for a capacity of %d", fault.ErrOutOfRange, s.Name, n, next.Capacity)
		}
	}
	over := v.Current.All()
	if next.Layout == v.Current.Layout {
		over.Lo = next.All().Hi
	}
	began, entries := time.Now(), int64(0)
	for p, err := range s.WalkOver(ctx, over, nil) {
		var built Built
		if err == nil {
			built, err = s.movable().Build(&next, slices.Collect(next.Covering(p.Range)), []*Section{p})
		}
		if err != nil {
			return err
		}
		for _, misfit := range built.Misfits {
			return fmt.Errorf("%s: key %s: %w; nothing was changed", s.Name, s.KeyType.Quote(misfit.Key), misfit.Err)
		}
		if entries += built.Entries; m.Progress != nil {
			m.Progress(Progress{Partition: s.Name.Partition(), Trial: true, Done: float64(p.Range.Hi) / float64(over.Hi), Entries: entries})
		}
		if err := m.pace(ctx, began, entries); err != nil {
			return err
		}
	}
	// The last ranges may have no shard.
	if m.Progress != nil && next.Ranged() && over.Lo < over.Hi {
		m.Progress(Progress{Partition: s.Name.Partition(), Trial: true, Done: 1, Entries: entries})
	}
	return nil
}

// repattern changes what new partitions start from, and waits until every client has heard.
func (s *Store) repattern(ctx context.Context, m Move, target func(*Generation) Generation) error {
	if _, err := s.reach(ctx, m, target); err != nil {
		return err
	}
	v, err := s.amend(ctx, func(manifest *Manifest) bool {
		changed := m.Capacity != 0 && manifest.Floor != m.Capacity
		manifest.Floor = m.Capacity
		return changed
	})
	if err != nil {
		return err
	}
	return wire.Sleep(ctx, v.fresh())
}

// reach finishes any move under way and then makes one to the target, unless the store is there. It
// reports whether data moved.
func (s *Store) reach(ctx context.Context, m Move, target func(*Generation) Generation) (moved bool, err error) {
	for announced := false; ; {
		v, err := s.Refresh(ctx)
		if err == nil && v.From != nil {
			moved = true
			v, err = s.finish(ctx, m, false)
		}
		switch {
		case err != nil || v.Absent():
			return moved, err
		case announced:
			return moved, s.sweep(ctx)
		case v.From != nil:
			continue
		}
		next := target(v.Current)
		if next.Layout == v.Current.Layout && next.Bits == v.Current.Bits && (!next.Ranged() || next.Geometry == v.Current.Geometry) {
			return moved, s.resize(ctx, v.Current.Tag, next.Capacity)
		}
		if announced, err = s.announce(ctx, v, next); err != nil {
			return moved, err
		}
	}
}

// resize notes a capacity for which the shards are right as they are.
func (s *Store) resize(ctx context.Context, tag string, capacity int64) error {
	_, err := s.amend(ctx, func(m *Manifest) bool {
		g := *m.Current
		g.Capacity = capacity
		changed := g.Tag == tag && g != *m.Current
		m.Current = &g
		return changed
	})
	return err
}
