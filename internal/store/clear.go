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
	if s.capabilities.Keys != nil {
		return s.clearOwnKeys(ctx)
	}
	if s.traits.Evicts {
		return s.clearCache(ctx)
	}
	return s.workInTurns(ctx, Move{}, func(ctx context.Context, s *Store, m Move) error { return s.clear(ctx, m) })
}

func (s *Store) clear(ctx context.Context, m Move) error {
	if s.capabilities.Clear == nil && s.traits.Reshards {
		return s.clearByMove(ctx, m)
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
func (s *Store) clearByMove(ctx context.Context, m Move) error {
	var announced *Generation
	for {
		v, err := s.finish(ctx, m, aboveMaxmemory)
		switch {
		case err != nil || v.Absent():
			return err
		case announced != nil && !v.undid(announced):
			if err := s.Client.Do(ctx, wire.Plain("unlink", s.AsideKey())); err != nil {
				return err
			}
			return s.sweep(ctx)
		case v.From != nil: // Another process has announced a further move.
			continue
		}
		next := v.Current.successor()
		next.Cleared = true
		announced, err = s.announce(ctx, v, next, noHeadroomCheck)
		if err != nil {
			return err
		}
	}
}
