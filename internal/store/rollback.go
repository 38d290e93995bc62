package store

import (
	"context"
	"slices"

	"github.com/shardgen/shardgen/internal/wire"
)

// rolledBack reports whether a failover has lost the announcement of the known generation.
func rolledBack(known, stored *Manifest) bool {
	return known != nil && known.Store == stored.Store && stored.Current.Number < known.Current.Number &&
		stored.From == nil && (known.From == nil || known.From.Tag == stored.Current.Tag)
}

// reopen answers a rollback with the move under way again, which is right whichever of its shards
// survived. Only a Clear that has left no trace stays undone, since that is a restored backup.
func (s *Store) reopen(ctx context.Context, known, stored *Manifest) (*Manifest, error) {
	if s.Partitioned() {
		return known, nil
	}
	if known.Current.Cleared {
		if begun, err := s.begun(ctx, stored.Current); err != nil || !begun {
			return stored, err
		}
	}
	// A backup may hold ids past a capacity that was lowered since, and has no shard of that move.
	if known.Current.All().Hi < stored.Current.All().Hi {
		if own, _, err := s.survey(ctx, known); err != nil || !own && known.From == nil {
			return stored, err
		}
	}
	m := known.clone()
	m.From = stored.Current
	m.Retired = slices.DeleteFunc(m.Retired, func(r Retired) bool { return r.Tag == m.From.Tag })
	return m, nil
}

// begun reports whether a mover has touched a generation where it starts.
func (s *Store) begun(ctx context.Context, g *Generation) (bool, error) {
	if g.Ranged() {
		frozen := wire.Plain("zscore", s.directory(g), "#frozen")
		err := s.Client.Do(ctx, frozen)
		return !frozen.Nil(), err
	}
	shards, _ := s.list(ctx, g, everywhere, 64) // Hashed shards are listed without the server.
	types, err := s.each(ctx, shards, func(shard uint64) *wire.Command { return wire.Plain("type", s.Name.Shard(g.Tag, shard)) })
	return slices.ContainsFunc(types, func(t *wire.Command) bool { return t.Text() != "none" && t.Text() != s.family.Type() }), err
}
