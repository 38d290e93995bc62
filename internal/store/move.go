package store

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/shardgen/shardgen/internal/wire"
)

// Move is how to run a move. The zero value runs at full speed, toward the schema's capacity.
type Move struct {
	Capacity  int64
	ShardSize int64
	MaxMemory int64  // of a cache
	Form      string // the name of the [Form] to move to; empty to keep the store's
	Rate      int64  // entries a second
	DryRun    bool
	Progress  func(Progress)

	headroom     int64       // the bytes that must be free under maxmemory for a move to start
	dropsEmptyOf string      // the tag of a generation whose empty shards are not moved
	limits       *shardSize  // the largest shard that the servers may keep compact, as far as Maintain has learned
	turn         *sync.Mutex // held while a partition works; see [Store.workInTurns]
}

// Progress is documented as shard.Progress.
type Progress struct {
	Partition string
	Trial     bool
	Done      float64
	Entries   int64
	Wait      time.Duration
}

func (m Move) report(p Progress) {
	if m.Progress != nil {
		m.Progress(p)
	}
}

// pace waits until the rate limit allows for so many entries.
func (m Move) pace(ctx context.Context, began time.Time, entries int64) error {
	if m.Rate <= 0 {
		return nil
	}
	due := time.Duration(float64(entries) / float64(m.Rate) * float64(time.Second))
	return wire.Sleep(ctx, due-time.Since(began))
}

// target gives the generation that a store should have, from the one that it has. Only the result's
// layout, geometry and form count.
type target func(current *Generation) Generation

// moveTo finishes any move under way, and then makes one to the target unless the store is there. It
// reports whether data moved.
func (s *Store) moveTo(ctx context.Context, m Move, to target) (moved bool, err error) {
	var announced *Generation
	for {
		v, err := s.Refresh(ctx)
		if err == nil && v.From != nil {
			moved = true
			v, err = s.finish(ctx, m, withinMaxmemory)
		}
		switch {
		case err != nil || v.Absent():
			return moved, err
		case announced != nil && !v.undid(announced):
			return moved, s.sweep(ctx)
		case v.From != nil: // Another process has announced a further move.
			continue
		}
		next := to(v.Current)
		if v.Current.sameShards(&next) {
			return moved, s.setCapacity(ctx, v.Current.Tag, next.Capacity)
		}
		announced, err = s.announce(ctx, v, next, m.headroom)
		if err != nil {
			return moved, err
		}
	}
}

// setCapacity notes a capacity for which the shards are right as they are.
func (s *Store) setCapacity(ctx context.Context, tag string, capacity int64) error {
	_, err := s.updateManifest(ctx, func(m *Manifest) bool {
		if m.Current.Tag != tag || m.Current.Capacity == capacity {
			return false
		}
		resized := *m.Current
		resized.Capacity = capacity
		m.Current = &resized
		return true
	})
	return err
}

// finish completes the move that is under way, if there is one, and returns the view after it.
func (s *Store) finish(ctx context.Context, m Move, limit memoryLimit) (*View, error) {
	v, err := s.Refresh(ctx)
	if err != nil || v.From == nil {
		return v, err
	}
	if err := s.checkConversion(v.From.Layout, v.Current.Layout); err != nil {
		return nil, err
	}
	err = newMover(s, v, m, limit).run(ctx)
	if errors.Is(err, errStale) {
		return s.Refresh(ctx)
	}
	if err != nil {
		return nil, err
	}
	return s.retire(ctx, v.From)
}

// retire records that the generation which a move was leaving is no longer the home of any entry.
func (s *Store) retire(ctx context.Context, old *Generation) (*View, error) {
	now, err := s.Now(ctx)
	if err != nil {
		return nil, err
	}
	return s.updateManifest(ctx, func(m *Manifest) bool {
		if m.From == nil || m.From.Tag != old.Tag {
			return false
		}
		m.Retired = append(m.Retired, Retired{Generation: *m.From, Since: now})
		m.From = nil
		return true
	})
}
