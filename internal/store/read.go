package store

import (
	"context"

	"github.com/shardgen/shardgen/internal/wire"
)

// Read runs op, which changes nothing and opens no shard.
func (s *Store) Read(ctx context.Context, op *Op) Failures {
	return s.drive(ctx, op, false, s.settleRead)
}

func (s *Store) settleRead(ctx context.Context, v *View, op *Op, left leftovers) (again []Batch, err error) {
	if v.From != nil && len(left.moved) == 0 {
		if again, left, err = s.readBehind(ctx, v, op, left.absent); err != nil {
			return append(again, left.absent...), err
		}
	}
	// A move leaves a trace of every hashed shard, but of no range shard that was never opened.
	if len(left.moved) == 0 && (len(left.absent) == 0 || !v.Current.Ranged()) {
		return again, nil
	}
	fresh, err := s.Refresh(ctx)
	if err != nil || !fresh.same(v) {
		return append(append(again, left.absent...), left.moved...), err
	}
	s.failMoved(op, left.moved)
	switch {
	case v.From != nil && len(left.moved) > 0:
		return append(again, left.absent...), nil
	case v.From != nil || !v.Current.Ranged():
		return again, nil
	}
	// A short read cannot tell an absent string from one that has been cut or overwritten.
	whole := &Op{
		Command: func(b Batch) *wire.Command { return s.family.Fetch(b.Key) },
		Reply: func(b Batch, reply *wire.Command) error {
			if reply.Nil() {
				return nil
			}
			p := s.piece(b.Gen, b.Shard)
			p.Content = reply.Texts()
			return op.Content(b, p)
		},
	}
	rest := s.send(ctx, v, whole, left.absent, false)
	for item, err := range whole.failures {
		op.Fail(item, err)
	}
	return append(rest.stale, rest.moved...), nil
}

// readBehind reads items whose new shard was absent from their old one, live or frozen. Either held
// the entry's value at some moment since. It pulls nothing, so it works on a replica and above
// maxmemory. It returns the batches to route again, and those that were found nowhere.
func (s *Store) readBehind(ctx context.Context, v *View, op *Op, absent []Batch) (again []Batch, left leftovers, err error) {
	batches, beyond := s.group(op, v.From, itemsOf(nil, absent...))
	old := s.send(ctx, v, op, batches, false)
	again, left.absent = old.stale, old.absent
	if len(beyond) > 0 {
		left.absent = append(left.absent, Batch{Items: beyond})
	}
	if len(old.moved) == 0 {
		return again, left, nil
	}
	pieces, buried, err := s.readOld(ctx, peekScript, v, shardsOf(old.moved))
	outlived := false
	if err == nil {
		outlived, err = s.outlived(ctx, v)
	}
	if err != nil || outlived {
		return append(again, old.moved...), left, err
	}
	frozen := map[uint64]*Section{}
	for _, p := range pieces {
		frozen[p.Shard] = p
	}
	var pulled []int
	for _, b := range old.moved {
		switch p := frozen[b.Shard]; {
		case p != nil:
			if err := op.Content(b, p); err != nil {
				op.failAll(b.Items, err)
			}
		case buried[b.Shard] && !v.Current.Cleared:
			pulled = append(pulled, b.Items...)
		default:
			left.absent = append(left.absent, b)
		}
	}
	// A tombstone says that the new shard exists by now.
	batches, _ = s.group(op, v.Current, pulled)
	rest := s.send(ctx, v, op, batches, false)
	for _, b := range rest.absent {
		op.failAll(b.Items, s.lostSuccessor(b.Gen, b.Shard))
	}
	return append(append(again, rest.stale...), rest.moved...), left, nil
}
