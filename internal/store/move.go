package store

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/wire"
	"github.com/shardgen/shardgen/runtime/layout"
)

// Resharding, migrating and clearing are one mechanism. A move announces a new generation in the
// manifest, pulls its shards from the old one, buries the old shards, and retires the old generation,
// whose tombstones are swept a grace period later. Every step is safe to repeat and to run twice at
// once, so a mover that dies holds up no one.

const (
	// stepEntries is about how many entries a mover without a rate limit takes at a time.
	stepEntries = 8192
	movers      = 2
)

// Move is how to run a move. The zero value runs at full speed, toward the schema's capacity.
type Move struct {
	Capacity  int64
	ShardSize int64
	Rate      int64 // entries a second
	DryRun    bool
	Progress  func(Progress)
}

// Progress is documented as shard.Progress.
type Progress struct {
	Partition string
	Trial     bool
	Done      float64
	Entries   int64
}

func moves(kind layout.Kind) bool {
	return slices.Contains([]layout.Kind{layout.Map, layout.Array, layout.Set, layout.Unique, layout.Bitmap}, kind)
}

// announce starts a move from the generation that v has, which must be at rest. It reports false if
// the manifest has moved on. A partitioned collection only takes next as its pattern.
func (s *Store) announce(ctx context.Context, v *View, next Generation) (bool, error) {
	next.Tag, next.Number, next.Deadline = randomText(tagLength), v.Current.Number+1, v.Current.Deadline
	if !s.Partitioned() {
		if err := s.createDirectory(ctx, &next); err != nil {
			return false, err
		}
	}
	proposed := false
	after, err := s.amend(ctx, func(m *Manifest) bool {
		if m.Current.Tag != v.Current.Tag || m.From != nil {
			return false
		}
		proposed = true
		if m.Current, m.From = &next, m.Current; s.Partitioned() {
			m.From = nil
		}
		if s.partition == nil && m.layoutIndex(next.Layout) < 0 {
			m.Layouts = append(m.Layouts, s.Chain.Layout(next.Layout))
			if s.Chain.ByHand(v.Current.Layout, next.Layout) {
				m.ByHand = append(m.ByHand, next.Layout)
			}
		}
		return true
	})
	if err != nil || after.Knows(next.Tag) {
		return err == nil, err
	}
	err = s.Client.Do(ctx, wire.Plain("unlink", s.directory(&next)))
	// The generation that was swept may have been this one, and a Clear must not run twice.
	if proposed && next.Cleared && after.swept(next.Number) {
		err = fmt.Errorf("%w: Clear was held up for longer than the grace period, and the data moved meanwhile", fault.ErrOutcomeUnknown)
	}
	return false, err
}

// finish completes the move that is under way, if there is one, and returns the view after it.
func (s *Store) finish(ctx context.Context, m Move, force bool) (*View, error) {
	v, err := s.Refresh(ctx)
	if err != nil || v.From == nil {
		return v, err
	}
	if err := s.Chain.Runnable(v.From.Layout, v.Current.Layout); err != nil {
		return nil, err
	}
	run := &mover{Store: s, Move: m, v: v, force: force, began: time.Now(), perShard: stepEntries}
	if err := run.all(ctx); errors.Is(err, errStale) {
		return s.Refresh(ctx)
	} else if err != nil {
		return nil, err
	}
	now, err := s.Now(ctx)
	if err != nil {
		return nil, err
	}
	return s.amend(ctx, func(m *Manifest) bool {
		if m.From == nil || m.From.Tag != v.From.Tag {
			return false
		}
		m.Retired, m.From = append(m.Retired, Retired{Generation: *m.From, Since: now}), nil
		return true
	})
}
