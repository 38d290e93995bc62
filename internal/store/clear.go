package store

import (
	"context"

	"github.com/shardgen/shardgen/internal/wire"
)

// Clear deletes every entry of every partition, each entry atomically. It works above maxmemory.
func (s *Store) Clear(ctx context.Context) error {
	if err := s.Writable(); err != nil {
		return err
	}
	return s.ForEachPartition(ctx, func(s *Store) error { return ignoreExpiry(s.clear(ctx)) })
}

func (s *Store) clear(ctx context.Context) error {
	if s.capabilities.Clear == nil && s.traits.Reshards {
		return s.clearByMove(ctx)
	}
	v, err := s.Refresh(ctx)
	switch {
	case err != nil || v.Absent():
		return err
	case s.capabilities.Clear != nil:
		return s.capabilities.Clear(ctx, v.Current)
	}
	return s.DeleteShards(ctx, v.Current)
}

// clearByMove moves to a generation that takes nothing from the present one.
func (s *Store) clearByMove(ctx context.Context) error {
	announced := false
	for {
		v, err := s.finish(ctx, Move{}, aboveMaxmemory)
		switch {
		case err != nil || v.Absent():
			return err
		case announced:
			if err := s.Client.Do(ctx, wire.Plain("unlink", s.AsideKey())); err != nil {
				return err
			}
			return s.sweep(ctx)
		case v.From != nil: // Another process has announced a further move.
			continue
		}
		next := Generation{Layout: v.Current.Layout, Geometry: v.Current.Geometry, Form: v.Current.Form, Cleared: true}
		announced, err = s.announce(ctx, v, next)
		if err != nil {
			return err
		}
	}
}
