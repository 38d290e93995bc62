package store

import (
	"context"
	"fmt"
	"time"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/format/keyspace"
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/wire"
)

// A [Family] may also be any of these.
type (
	// Founder has keys that must exist before its manifest does.
	Founder interface {
		Found(context.Context, *Generation) error
	}
	// Clearer deletes its own keys.
	Clearer interface {
		Clear(context.Context, *Generation) error
	}
	// Inspector takes its own stats, and adds them to those given.
	Inspector interface {
		Inspect(context.Context, *Generation, *Stats) error
	}
	// Estimator has shards that count something other than entries.
	Estimator interface {
		// Estimate turns the sum of the shards' counts into entries, and gives the capacity in entries.
		Estimate(g *Generation, count int64) (entries, capacity int64)
	}
	// Maintainer has upkeep of its own.
	Maintainer interface {
		Maintain(context.Context, *Generation) error
	}
)

// Unsharded is embedded by a kind that names its own keys, and so is a [Clearer] and an [Inspector].
// The store never routes or walks such a kind, and never calls these methods.
type Unsharded struct{ Family }

func (s *Store) found(ctx context.Context, g *Generation) error {
	if f, ok := s.family.(Founder); ok {
		return f.Found(ctx, g)
	}
	return s.createDirectory(ctx, g)
}

// Access is what an unsharded kind is about to do.
type Access int

// Removing differs from adding in that it does not begin a partition.
const (
	Reading Access = iota
	Removing
	Adding
)

// Locate returns the generation whose keys an unsharded kind should use, or nil for an absent
// partition.
func (s *Store) Locate(ctx context.Context, access Access) (*Generation, error) {
	if access != Reading {
		if err := s.Writable(); err != nil {
			return nil, err
		}
	}
	v, err := s.View(ctx)
	if err == nil && v.Absent() && access != Reading {
		v, err = s.begin(ctx, v, access == Adding)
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

// Run runs a command on a key of an unsharded kind, where another type can only be damage.
func (s *Store) Run(ctx context.Context, key string, command *wire.Command) error {
	err := s.Client.Do(ctx, command)
	if wire.WrongType(err) {
		return Damaged(key, "is of another type")
	}
	return err
}

// ScanKeys shows visit the keys of a generation, some hundreds at a time. It scans the whole
// keyspace, and shows a key twice only if the server resizes its table meanwhile.
func (s *Store) ScanKeys(ctx context.Context, g *Generation, visit func(keys []string) error) error {
	var keys []string
	var failure error
	err := s.Client.Scan(ctx, s.Name.Key(g.Tag, "*"), 0, func(key string) bool {
		if _, _, _, ok := s.Name.Split(key); ok {
			if keys = append(keys, key); len(keys) == maxStep {
				keys, failure = nil, visit(keys)
			}
		}
		return failure == nil
	})
	switch {
	case failure != nil:
		return failure
	case err != nil:
		return fmt.Errorf("scan the keys: %w", err)
	}
	return visit(keys)
}

// Unlink deletes keys.
func (s *Store) Unlink(ctx context.Context, keys []string) error {
	commands := make([]*wire.Command, len(keys))
	for i, key := range keys {
		commands[i] = wire.Plain("unlink", key).Once()
	}
	return s.Client.Do(ctx, commands...)
}

// Grace is how long an unsharded kind keeps what it has replaced.
func (s *Store) Grace() time.Duration {
	if s.options.Grace > 0 {
		return s.options.Grace
	}
	return s.Root().view.Load().grace()
}

// Milliseconds rounds up, so that a short time does not become none.
func Milliseconds(d time.Duration) int64 {
	ms := d.Milliseconds()
	if d%time.Millisecond > 0 {
		ms++
	}
	return ms
}
