package store

import (
	"context"

	"github.com/shardgen/shardgen/internal/route"
	"github.com/shardgen/shardgen/internal/wire"
)

// Clear deletes the shards one by one, in every partition.
func (s *Store) Clear(ctx context.Context) error {
	if err := s.Writable(); err != nil {
		return err
	}
	return s.Each(ctx, func(s *Store) error { return s.clear(ctx) })
}

func (s *Store) clear(ctx context.Context) error {
	v, err := s.Refresh(ctx)
	if err != nil || v.Absent() {
		return err
	}
	if c, ok := s.family.(Clearer); ok {
		return c.Clear(ctx, v.Current)
	}
	return s.DeleteShards(ctx, v.Current)
}

// DeleteShards deletes the numbered shards of a generation.
func (s *Store) DeleteShards(ctx context.Context, g *Generation) error {
	for cursor := uint64(0); ; {
		shards, err := s.list(ctx, g, route.Stretch{Lo: cursor, Hi: everywhere.Hi}, maxStep)
		if err != nil || len(shards) == 0 {
			return err
		}
		if _, err := s.each(ctx, shards, func(shard uint64) *wire.Command {
			return wire.Plain("unlink", s.Name.Shard(g.Tag, shard)).Once()
		}); err != nil {
			return err
		}
		cursor = g.Stretch(shards[len(shards)-1]).Hi
	}
}
