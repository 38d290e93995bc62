package store

import (
	"context"

	"github.com/shardgen/shardgen/internal/wire"
)

// purge frees the expired entries of each generation that holds data. It works above maxmemory, where
// that may be the only way to make room for a move that has stopped.
func (s *Store) purge(ctx context.Context, v *View) error {
	for _, g := range v.generations() {
		if !s.LayoutOf(g).Expires || s.FormOf(g) == nil || s.FormOf(g).Purge == nil {
			continue
		}
		for shards := range hashedPages(g) {
			if err := s.purgeShards(ctx, v, g, shards); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *Store) purgeShards(ctx context.Context, v *View, g *Generation, shards []uint64) error {
	form := s.FormOf(g)
	byType, err := s.byRedisType(ctx, g, shards)
	if err != nil {
		return err
	}
	err = s.purgeLive(ctx, g, byType[form.Live], func(_ uint64, key string, cursor int64) *wire.Command { return form.Purge(g, key, cursor) })
	if err != nil && !wire.WrongType(err) { // A move drops the expired entries of the shards that it takes.
		return err
	}
	if g != v.From {
		return nil
	}
	return s.purgeFrozen(ctx, v, byType[form.Frozen])
}

// Purger starts a purge of a shard from a cursor, which replies as [Form.Purge] does.
type Purger func(shard uint64, key string, cursor int64) *wire.Command

// PurgeAll purges every shard of a hashed generation that has no form.
func (s *Store) PurgeAll(ctx context.Context, g *Generation, purge Purger) error {
	for shards := range hashedPages(g) {
		present, err := s.existing(ctx, g, shards)
		if err != nil {
			return err
		}
		if err := s.purgeLive(ctx, g, present, purge); err != nil {
			return err
		}
	}
	return nil
}

// purgeLive purges each of some shards, in as many commands as it takes.
func (s *Store) purgeLive(ctx context.Context, g *Generation, shards []uint64, purge Purger) error {
	cursors := make([]int64, len(shards))
	for len(shards) > 0 {
		replies, err := s.forEachShard(ctx, g, shards, func(i int, key string) *wire.Command {
			return purge(shards[i], key, cursors[i])
		})
		if err != nil {
			return err
		}
		var unfinished []uint64
		var nextCursors []int64
		for i, reply := range replies {
			if reply.Int() > 0 {
				unfinished = append(unfinished, shards[i])
				nextCursors = append(nextCursors, reply.Int())
			}
		}
		shards = unfinished
		cursors = nextCursors
	}
	return nil
}

// purgeFrozen empties the frozen shards whose entries have all expired. A pull builds the same from such
// a shard before and after.
func (s *Store) purgeFrozen(ctx context.Context, v *View, shards []uint64) error {
	form := s.FormOf(v.From)
	old, err := s.peek(ctx, v, shards)
	if err != nil {
		return err
	}
	var expired []uint64
	for _, section := range old.sections {
		entries, err := form.CountInClient(section)
		if err != nil {
			return err
		}
		if entries == 0 {
			expired = append(expired, section.Shard)
		}
	}
	_, err = s.forEachShard(ctx, v.From, expired, func(_ int, key string) *wire.Command {
		return emptyFrozenScript.On(key, form.Frozen, v.Current.Tag, v.From.Deadline)
	})
	return err
}
