package store

import (
	"context"

	"github.com/shardgen/shardgen/internal/wire"
)

// Read runs op, which changes nothing and opens no shard.
func (s *Store) Read(ctx context.Context, op *Op) Failures {
	return s.drive(ctx, op, false, s.settleRead)
}

func (s *Store) settleRead(ctx context.Context, v *View, op *Op, left leftovers) ([]Batch, error) {
	// A move leaves a trace of every hashed shard, but of no range shard that was never opened.
	if len(left.moved) == 0 && !v.Current.Ranged() {
		return nil, nil
	}
	fresh, err := s.Refresh(ctx)
	if err != nil || !fresh.same(v) {
		return append(left.absent, left.moved...), err
	}
	s.failMoved(op, left.moved)
	if !v.Current.Ranged() {
		return nil, nil
	}
	// A short read cannot tell an absent string from one that has been cut or overwritten.
	whole := &Op{
		Command: func(b Batch) *wire.Command { return s.family.Fetch(b.Key) },
		Reply: func(b Batch, reply *wire.Command) error {
			if reply.Nil() {
				return nil
			}
			return op.Content(b, reply.Texts())
		},
	}
	again := s.send(ctx, v, whole, left.absent, false)
	for item, err := range whole.failures {
		op.Fail(item, err)
	}
	return append(again.stale, again.moved...), nil
}
