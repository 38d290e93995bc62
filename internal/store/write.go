package store

import (
	"context"
	"errors"

	"github.com/shardgen/shardgen/internal/wire"
)

// maxRounds stops an operation that keeps finding its shards gone.
const maxRounds = 64

var errUnsettled = errors.New("the shards keep vanishing or moving; see whether the server evicts keys")

// Write applies each item of op at most once.
//
// A write script refuses a shard without its marker, and only then is the shard opened. Remembering
// which shards are open would lose writes after a flush, an expiry or a failover.
func (s *Store) Write(ctx context.Context, op *Op) Failures {
	if err := s.Writable(); err != nil {
		op.failAll(op.items(), err)
		return op.failures
	}
	return s.drive(ctx, op, true, s.settleWrite)
}

// drive sends op in rounds. After each, settle deals with the batches that found no live shard, and
// returns those to route again.
func (s *Store) drive(ctx context.Context, op *Op, write bool,
	settle func(context.Context, *View, *Op, leftovers) ([]Batch, error),
) Failures {
	pending, rechecked := op.items(), false
	for round := 0; len(pending) > 0; round++ {
		v, err := s.View(ctx)
		if err == nil && v.Absent() && write {
			v, err = s.begin(ctx, v, op.Creates)
		}
		if err == nil && round == maxRounds {
			err = errUnsettled
		}
		if err == nil && op.Layout != "" && op.Layout != v.Current.Layout {
			err = ErrOtherLayout
		}
		if err != nil {
			op.failAll(pending, err)
			break
		}
		batches, beyond := s.group(op, v.Current, pending)
		// The capacity may just have been raised.
		if len(beyond) > 0 && !rechecked && v.Current.Ranged() {
			if rechecked = true; s.catchUp(ctx) == nil {
				continue
			}
		}
		for _, item := range beyond {
			_, err := v.Current.Shard(s.KeyType, op.Keys[item])
			op.Fail(item, err)
		}
		if v.Absent() {
			break
		}
		left := s.send(ctx, v, op, batches, write)
		pending = itemsOf(nil, left.stale...)
		if len(left.absent)+len(left.moved) > 0 {
			again, err := settle(ctx, v, op, left)
			if err != nil && !errors.Is(err, errStale) {
				op.failAll(itemsOf(nil, again...), err)
			} else {
				pending = itemsOf(pending, again...)
			}
		}
	}
	return op.failures
}

func (s *Store) settleWrite(ctx context.Context, v *View, op *Op, left leftovers) ([]Batch, error) {
	if v.From != nil && len(left.moved) == 0 {
		return s.writeBehind(ctx, v, op, left.absent)
	}
	fresh, err := s.Refresh(ctx)
	if err != nil || !fresh.same(v) {
		return append(left.absent, left.moved...), err
	}
	s.failMoved(op, left.moved)
	switch {
	case v.From != nil:
		return left.absent, nil
	case !op.Creates:
		return nil, nil
	}
	return left.absent, s.open(ctx, v.Current, shardsOf(left.absent), false)
}

// writeBehind deals with writes whose new shard is absent during a move. An old shard that is still
// live has no successor yet, so where records keep their form it takes the write, which is far
// quicker than pulling. The others have their shard pulled, and are returned.
func (s *Store) writeBehind(ctx context.Context, v *View, op *Op, absent []Batch) ([]Batch, error) {
	var stale []Batch
	if v.From.Layout == v.Current.Layout && !v.Current.Cleared {
		batches, beyond := s.group(op, v.From, itemsOf(nil, absent...))
		old := s.send(ctx, v, op, batches, true)
		stale = old.stale
		absent, _ = s.group(op, v.Current, itemsOf(itemsOf(beyond, old.absent...), old.moved...))
	}
	// A removal may be what gets the server back under its maxmemory.
	return append(stale, absent...), s.pull(ctx, v, shardsOf(absent), !op.Creates)
}

// failMoved fails batches whose key is of another type although the manifest tells of no move.
func (s *Store) failMoved(op *Op, moved []Batch) {
	for _, b := range moved {
		op.failAll(b.Items, s.wrongType(b.Key))
	}
}

func (s *Store) wrongType(key string) error { return Damaged(key, "is not a "+s.family.Type()) }

func shardsOf(batches []Batch) []uint64 {
	var shards []uint64
	seen := map[uint64]bool{}
	for _, b := range batches {
		if !seen[b.Shard] {
			seen[b.Shard], shards = true, append(shards, b.Shard)
		}
	}
	return shards
}

// each runs a command for every shard, in pipelines of bounded length, and stops at an error.
func (s *Store) each(ctx context.Context, shards []uint64, command func(uint64) *wire.Command) ([]*wire.Command, error) {
	const pipeline = 1024
	commands := make([]*wire.Command, 0, len(shards))
	for sent, i := 0, 0; i < len(shards); i++ {
		if commands = append(commands, command(shards[i])); len(commands) == min(sent+pipeline, len(shards)) {
			if err := s.Client.Do(ctx, commands[sent:]...); err != nil {
				return nil, err
			}
			sent = len(commands)
		}
	}
	return commands, nil
}
