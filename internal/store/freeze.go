package store

import (
	"context"
	"time"

	"github.com/shardgen/shardgen/internal/wire"
)

// oldShards is what was read from some shards of the generation that a move is leaving. A shard that
// has never held anything is in neither member.
type oldShards struct {
	sections []*Section // of those that are live or frozen
	buried   map[uint64]bool
}

func (o oldShards) byShard() map[uint64]*Section {
	sections := make(map[uint64]*Section, len(o.sections))
	for _, section := range o.sections {
		sections[section.Shard] = section
	}
	return sections
}

// peek reads old shards, and changes nothing.
func (s *Store) peek(ctx context.Context, v *View, shards []uint64) (oldShards, error) {
	form := s.FormOf(v.From)
	return s.readOld(ctx, v, shards, func(_ int, key string) *wire.Command {
		return peekScript.On(key, form.Live, form.Frozen, v.Current.Tag)
	})
}

// freeze reads old shards, and freezes those that are live or absent.
func (s *Store) freeze(ctx context.Context, v *View, shards []uint64) (oldShards, error) {
	form := s.FormOf(v.From)
	return s.readOld(ctx, v, shards, func(_ int, key string) *wire.Command {
		return freezeScript.On(key, form.Live, form.Frozen, v.Current.Tag, v.From.Deadline)
	})
}

func (s *Store) readOld(ctx context.Context, v *View, shards []uint64, read func(int, string) *wire.Command) (oldShards, error) {
	const tombstone = "0"
	replies, err := s.forEachShard(ctx, v.From, shards, read)
	if err != nil {
		return oldShards{}, err
	}
	old := oldShards{buried: map[uint64]bool{}}
	for i, shard := range shards {
		switch {
		case replies[i].Text() == tombstone:
			old.buried[shard] = true
		case replies[i].Len() > 0:
			section := s.newSection(v.From, shard)
			section.Content = replies[i].Texts()
			old.sections = append(old.sections, section)
		}
	}
	return old, s.setNow(ctx, old.sections)
}

// bury makes tombstones of old shards in any state. It is for a Clear, which needs no content.
func (s *Store) bury(ctx context.Context, v *View, shards []uint64) error {
	form := s.FormOf(v.From)
	if form.Buried == RedisString && v.From.Deadline == 0 {
		// Most of a large, nearly empty store is cleared several times faster without scripts.
		_, err := s.forEachShard(ctx, v.From, shards, func(_ int, key string) *wire.Command {
			return wire.Plain("set", key, v.Current.Tag)
		})
		if !wire.OutOfMemory(err) {
			return err
		}
	}
	_, err := s.forEachShard(ctx, v.From, shards, func(_ int, key string) *wire.Command {
		return buryScript.On(key, form.Buried, v.Current.Tag, v.From.Deadline)
	})
	return err
}

// buryFrozen makes tombstones of those old shards that are frozen.
func (s *Store) buryFrozen(ctx context.Context, v *View, shards []uint64) error {
	form := s.FormOf(v.From)
	_, err := s.forEachShard(ctx, v.From, shards, func(_ int, key string) *wire.Command {
		return buryFrozenScript.On(key, form.Buried, v.Current.Tag, v.From.Deadline, form.Frozen)
	})
	return err
}

// burialDelay gives a successor time to reach its replica before its source is dropped on another
// master. One master replicates in order, and needs no delay.
func (s *Store) burialDelay(ctx context.Context, v *View) time.Duration {
	if one, _ := s.OneMaster(ctx); one { // After an error the delay is the safe choice.
		return 0
	}
	return min(2*time.Second, v.grace()/8)
}
