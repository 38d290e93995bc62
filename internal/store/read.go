package store

import (
	"context"
	"slices"

	"github.com/shardgen/shardgen/internal/wire"
)

// Read runs op, which changes nothing and creates no shard. It can run the same op again afterwards.
func (s *Store) Read(ctx context.Context, op *Op) Failures {
	op.failures = nil
	return s.run(ctx, op)
}

// settleRead returns the batches to route again. With an error, those are the batches that it concerns.
func (s *Store) settleRead(ctx context.Context, v *View, op *Op, left leftovers) (again []Batch, err error) {
	absent, moved := left.absent, left.moved
	if v.From != nil && len(moved) == 0 {
		again, absent, err = s.readDuringMove(ctx, v, op, absent)
		if err != nil {
			return append(again, absent...), err
		}
	}
	if len(moved) == 0 && len(absent) == 0 {
		return again, nil
	}
	switch {
	case len(moved) > 0:
		err = s.confirmWrongType(ctx, v, moved[0].Key)
	case v.Current.Ranged():
		// A move leaves no trace of a ranged shard that was never created, so only the manifest can tell.
		err = s.recheckView(ctx, v)
	default:
		err = s.checkAbsence(ctx, v)
	}
	if err != nil {
		return slices.Concat(again, absent, moved), err
	}
	s.failMoved(op, moved)
	switch {
	case v.From != nil && len(moved) > 0:
		return append(again, absent...), nil
	case v.From != nil || !v.Current.Ranged():
		return again, nil
	}
	return s.readWholeShards(ctx, v, op, absent), nil
}

// readWholeShards reads batches again by fetching their shards, because a short read cannot tell an
// absent string from one that has been cut or overwritten. It returns the batches to route again.
func (s *Store) readWholeShards(ctx context.Context, v *View, op *Op, batches []Batch) (again []Batch) {
	whole := &Op{
		Command: func(b Batch) *wire.Command { return s.FormOf(b.Gen).Fetch(b.Key) },
		Reply: func(b Batch, reply *wire.Command) error {
			if reply.Nil() {
				return nil
			}
			section := s.newSection(b.Gen, b.Shard)
			section.Content = reply.Texts()
			return op.Content(b, section)
		},
	}
	left := s.send(ctx, v, whole, batches)
	for item, err := range whole.failures {
		op.Fail(item, err)
	}
	return append(left.stale, left.moved...)
}

// readDuringMove reads from their old shards the items whose new shard was absent. It returns the
// batches to route again, and those that were found nowhere.
//
// The result is never stale. A live old shard is the entry's home. A frozen one was its home until the
// new shard was created, and the new shard was still absent after this read began.
//
// It pulls nothing, so it works on a replica and above maxmemory.
func (s *Store) readDuringMove(ctx context.Context, v *View, op *Op, batches []Batch) (again, absent []Batch, err error) {
	batches, unplaced := s.group(op, v.From, itemsOf(batches))
	old := s.send(ctx, v, op, batches)
	again, absent = old.stale, old.absent
	if len(unplaced) > 0 {
		absent = append(absent, Batch{Items: unplaced})
	}
	if len(old.moved) == 0 {
		return again, absent, nil
	}

	sources, err := s.peek(ctx, v, shardsOf(old.moved))
	if err == nil {
		err = s.checkReplies(ctx, v)
	}
	if err != nil {
		return append(again, old.moved...), absent, err
	}
	frozen := sources.byShard()
	var pulled []int
	for _, b := range old.moved {
		switch {
		case frozen[b.Shard] != nil:
			if err := op.Content(b, frozen[b.Shard]); err != nil {
				op.failAll(b.Items, err)
			}
		case sources.buried[b.Shard] && !v.Current.Cleared:
			pulled = append(pulled, b.Items...)
		default:
			absent = append(absent, b)
		}
	}

	// A tombstone says that the new shard exists by now.
	batches, _ = s.group(op, v.Current, pulled)
	left := s.send(ctx, v, op, batches)
	again = slices.Concat(again, left.stale, left.moved)
	if len(left.absent) == 0 {
		return again, absent, nil
	}
	lost, err := s.isLost(ctx, v, left.absent[0].Shard)
	if err != nil || !lost {
		return append(again, left.absent...), absent, err
	}
	for _, b := range left.absent {
		op.failAll(b.Items, s.lostSuccessor(b.Gen, b.Shard))
	}
	return again, absent, nil
}
