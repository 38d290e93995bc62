package store

import (
	"cmp"
	"context"
	"fmt"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/wire"
)

// noHeadroomCheck is the headroom of a move that runs above maxmemory.
const noHeadroomCheck = -1

// announce starts a move from the generation that v has, which must be at rest, provided that the servers
// have some bytes of headroom. It returns the new generation, or nil if the manifest has moved on. A
// partitioned collection only takes next as the pattern for new partitions.
func (s *Store) announce(ctx context.Context, v *View, next Generation, headroom int64) (*Generation, error) {
	next.Tag = randomText(tagLength)
	next.Number = v.Current.Number + 1
	next.Deadline = v.Current.Deadline
	if err := s.checkServers(ctx, &next, headroom); err != nil {
		return nil, fmt.Errorf("no move of %s was started: %w", s.Name, err)
	}
	if err := s.prepareAnnouncement(ctx, &next); err != nil {
		return nil, err
	}

	// This write of the manifest is the commit point. Before it there is no move, and after it any process
	// can finish the move.
	proposed := false
	var refusal error
	after, err := s.updateManifest(ctx, func(m *Manifest) bool {
		if m.Current.Tag != v.Current.Tag || m.From != nil {
			return false
		}
		refusal = s.checkAddedFields(m, v.Current.Layout, next.Layout)
		if refusal != nil {
			return false
		}
		proposed = true
		s.advance(m, &next)
		return true
	})
	if err != nil {
		return nil, err
	}
	if after.Knows(next.Tag) {
		return &next, nil
	}

	err = s.Client.Do(ctx, wire.Plain("unlink", s.directoryKey(&next)))
	// The generation that was swept may have been this one, and a Clear must not run twice.
	if proposed && next.Cleared && after.swept(next.Number) {
		err = fmt.Errorf("%w: Clear was held up for longer than the grace period, and the data moved meanwhile", fault.ErrOutcomeUnknown)
	}
	return nil, cmp.Or(refusal, err)
}

// checkServers finds what would keep a move from finishing: a server that does not tell the time, or that
// lacks the headroom under its maxmemory.
//
// A server counts a command's arguments toward its memory, and refuses SET at maxmemory even if the
// command would store nothing. So a SET XX of an absent key asks for headroom without INFO.
func (s *Store) checkServers(ctx context.Context, next *Generation, headroom int64) error {
	if _, err := s.Now(ctx); err != nil || headroom == noHeadroomCheck {
		return err
	}
	oneMaster, err := s.OneMaster(ctx)
	if err != nil {
		return err
	}
	sample := []uint64{0}
	if !oneMaster {
		sample = []uint64{0, 1, 2, 3, 4, 5, 6, 7}
	}
	padding := make([]byte, headroom)
	_, err = s.forEachShard(ctx, next, sample, func(_ int, key string) *wire.Command {
		return wire.Plain("set", key, padding, "xx")
	})
	return err
}

// prepareAnnouncement writes what must be in place before a manifest names a generation.
func (s *Store) prepareAnnouncement(ctx context.Context, next *Generation) error {
	if s.Root().view.Load().layoutIndex(next.Layout) < 0 {
		if err := s.keepCodebook(ctx, s.LayoutOf(next)); err != nil {
			return err
		}
	}
	if s.Partitioned() {
		return nil
	}
	// A collection gets a feature before any of its partitions does. A program that lacks the feature is
	// then refused when it opens the collection, and not partition by partition.
	if features := s.featuresOf(next); s.partition != nil && len(features) > 0 {
		_, err := s.Root().updateManifest(ctx, func(m *Manifest) bool { return m.require(features) })
		if err != nil {
			return err
		}
	}
	return s.createDirectory(ctx, next)
}

// advance makes next the current generation of m.
func (s *Store) advance(m *Manifest, next *Generation) {
	previous := m.Current
	m.Current = next
	if !s.Partitioned() {
		m.From = previous
	}
	m.require(s.featuresOf(next))
	if s.partition == nil && m.layoutIndex(next.Layout) < 0 {
		m.Layouts = append(m.Layouts, s.Chain.Layout(next.Layout))
		if s.Chain.ByHand(previous.Layout, next.Layout) {
			m.ByHand = append(m.ByHand, next.Layout)
		}
	}
}
