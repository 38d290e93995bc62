package store

import (
	"context"

	"github.com/shardgen/shardgen/internal/wire"
)

// Sweepable returns the generations that were retired more than a grace period ago.
func (s *Store) Sweepable(ctx context.Context, v *View) (due []Retired, err error) {
	if len(v.Retired) == 0 {
		return nil, nil
	}
	now, err := s.Now(ctx)
	if err != nil {
		return nil, err
	}
	for _, old := range v.Retired {
		if now-old.Since > Milliseconds(v.grace()) {
			due = append(due, old)
		}
	}
	return due, nil
}

// sweep deletes the tombstones and the directory of each generation that is sweepable.
func (s *Store) sweep(ctx context.Context) error {
	v, err := s.View(ctx)
	if err != nil {
		return err
	}
	due, err := s.Sweepable(ctx, v)
	if err != nil {
		return err
	}
	return s.deleteRetired(ctx, due)
}

// deleteRetired deletes the keys of some retired generations, and drops those from the manifest.
func (s *Store) deleteRetired(ctx context.Context, retired []Retired) error {
	for _, old := range retired {
		if err := s.DeleteShards(ctx, &old.Generation); err != nil {
			return err
		}
		if err := s.Client.Do(ctx, wire.Plain("unlink", s.directoryKey(&old.Generation))); err != nil {
			return err
		}
		_, err := s.updateManifest(ctx, func(m *Manifest) bool { return m.dropRetired(old.Tag) })
		if err != nil {
			return err
		}
	}
	return nil
}
