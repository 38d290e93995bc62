package store

import (
	"context"

	"github.com/shardgen/shardgen/internal/wire"
)

// Clear deletes every entry of every partition, each at one instant. It works above maxmemory.
func (s *Store) Clear(ctx context.Context) error {
	if err := s.Writable(); err != nil {
		return err
	}
	return s.Each(ctx, func(s *Store) error { return ignoreExpiry(s.clear(ctx)) })
}

func (s *Store) clear(ctx context.Context) error {
	for announced := false; ; {
		v, err := s.finish(ctx, Move{}, true)
		clearer, custom := s.family.(Clearer)
		switch {
		case err != nil || v.Absent():
			return err
		case custom:
			return clearer.Clear(ctx, v.Current)
		case s.movable() == nil:
			return s.DeleteShards(ctx, v.Current)
		case announced:
			if err := s.Client.Do(ctx, wire.Plain("unlink", s.AsideKey())); err != nil {
				return err
			}
			return s.sweep(ctx)
		case v.From == nil:
			next := Generation{Layout: v.Current.Layout, Geometry: v.Current.Geometry, Cleared: true}
			if announced, err = s.announce(ctx, v, next); err != nil {
				return err
			}
		}
	}
}
