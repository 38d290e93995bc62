package store

import (
	"context"

	"github.com/shardgen/shardgen/internal/wire"
)

// rolledBack reports whether a failover has lost the announcement of the known generation.
func rolledBack(known, stored *Manifest) bool {
	if known == nil || known.Store != stored.Store || stored.From != nil {
		return false
	}
	return stored.Current.Number < known.Current.Number && (known.From == nil || known.From.Tag == stored.Current.Tag)
}

// announceAgain answers a rollback with the move under way again, which is right whichever of its shards
// survived. A Clear that has left no trace stays undone, since that is what a restored backup looks like.
func (s *Store) announceAgain(ctx context.Context, known, stored *Manifest) (*Manifest, error) {
	if s.Partitioned() {
		return known, nil
	}
	if known.Current.Cleared {
		begun, err := s.moveHasBegun(ctx, stored.Current)
		if err != nil || !begun {
			return stored, err
		}
	}
	// A backup may hold ids past a capacity that was lowered since, and has no shard of that move.
	if known.Current.All().Hi < stored.Current.All().Hi {
		keys, err := s.findKeys(ctx, known)
		if err != nil || !keys.own && known.From == nil {
			return stored, err
		}
	}
	m := known.clone()
	m.From = stored.Current
	m.dropRetired(m.From.Tag)
	return m, nil
}

// moveHasBegun reports whether a mover has touched the first shards of a generation.
func (s *Store) moveHasBegun(ctx context.Context, g *Generation) (bool, error) {
	if g.Ranged() {
		frozen := wire.Plain("zscore", s.directoryKey(g), DirectoryFrozen)
		err := s.Client.Do(ctx, frozen)
		return !frozen.Nil(), err
	}
	form := s.FormOf(g)
	if form == nil {
		return false, Damaged(s.Name.Manifest(), "has the form of another kind")
	}
	types, err := s.redisTypes(ctx, g, hashedShards(g, everywhere, 64))
	if err != nil {
		return false, err
	}
	for _, redisType := range types {
		if redisType != RedisNone && redisType != form.Live {
			return true, nil
		}
	}
	return false, nil
}
