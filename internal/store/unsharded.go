package store

import (
	"context"
	"time"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/format/keyspace"
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/wire"
)

// These methods serve engines that name Redis keys of their own. Such keys never move.

// Locate returns the generation whose tag those keys have, or nil for an absent partition.
func (s *Store) Locate(ctx context.Context, access Access) (*Generation, error) {
	if access != Reading {
		if err := s.Writable(); err != nil {
			return nil, err
		}
	}
	v, err := s.viewForLiveShards(ctx)
	if err == nil && v.Absent() && access != Reading {
		v, err = s.prepareAbsent(ctx, v, access)
	}
	if err != nil || v.Absent() {
		return nil, err
	}
	return v.Current, nil
}

// LocateKey returns the name of an entry's own Redis key, or [fault.ErrNotFound] in an absent partition.
func (s *Store) LocateKey(ctx context.Context, access Access, key keytype.Key) (*Generation, string, error) {
	if err := key.Check(); err != nil {
		return nil, "", err
	}
	g, err := s.Locate(ctx, access)
	switch {
	case err != nil:
		return nil, "", err
	case g == nil:
		return nil, "", fault.ErrNotFound
	}
	return g, s.Name.Key(g.Tag, keyspace.Escape(s.KeyType.Format(key))), nil
}

// Run runs a command on a key that never moves, so that another Redis type can only be damage.
func (s *Store) Run(ctx context.Context, key string, command *wire.Command) error {
	err := s.Client.Do(ctx, command)
	if wire.WrongType(err) {
		return Damaged(key, "is of another type")
	}
	return err
}

// Unlink deletes keys.
func (s *Store) Unlink(ctx context.Context, keys []string) error {
	commands := make([]*wire.Command, len(keys))
	for i, key := range keys {
		commands[i] = wire.Plain("unlink", key).Once()
	}
	return s.Client.Do(ctx, commands...)
}

// Grace is how long an engine keeps the keys that it has replaced.
func (s *Store) Grace() time.Duration {
	if s.options.Grace > 0 {
		return s.options.Grace
	}
	return s.Root().view.Load().grace()
}
