package store

import (
	"context"
	"slices"
)

// Write applies each item of op at most once.
//
// A write script refuses a shard without its marker, and only then is the shard created. Remembering
// which shards exist would lose writes after a flush, an expiry or a failover.
func (s *Store) Write(ctx context.Context, op *Op) Failures {
	if err := s.Writable(); err != nil {
		op.failAll(op.items(), err)
		return op.failures
	}
	op.write = true
	return s.run(ctx, op)
}

// settleWrite returns the batches to route again. With an error, those are the batches that it concerns.
func (s *Store) settleWrite(ctx context.Context, v *View, op *Op, left leftovers) (again []Batch, err error) {
	if v.From != nil && len(left.moved) == 0 {
		return s.writeDuringMove(ctx, v, op, left.absent)
	}
	if len(left.moved) > 0 {
		err = s.confirmWrongType(ctx, v, left.moved[0].Key)
	} else {
		err = s.recheckView(ctx, v)
	}
	if err != nil {
		return slices.Concat(left.absent, left.moved), err
	}
	s.failMoved(op, left.moved)
	switch {
	case v.From != nil:
		return left.absent, nil
	case !op.Creates:
		return nil, nil
	}
	return left.absent, s.createEmpty(ctx, v.Current, shardsOf(left.absent), withinMaxmemory)
}

// writeDuringMove deals with writes whose new shard is absent. An old shard that is still live has no
// successor yet. If records keep their layout in the move, that shard takes the write, which is far
// quicker than pulling. For the other writes the new shard is pulled, and they are returned.
func (s *Store) writeDuringMove(ctx context.Context, v *View, op *Op, absent []Batch) (again []Batch, err error) {
	if v.From.Layout == v.Current.Layout && !v.Current.Cleared {
		batches, unplaced := s.group(op, v.From, itemsOf(absent))
		old := s.send(ctx, v, op, batches)
		again = old.stale
		unwritten := slices.Concat(unplaced, itemsOf(old.absent), itemsOf(old.moved))
		absent, _ = s.group(op, v.Current, unwritten)
	}
	if len(absent) == 0 {
		return again, nil
	}
	// A backup may have been restored since the last check, and a pull would start the move again there.
	if err := s.recheckView(ctx, v); err != nil {
		return append(again, absent...), err
	}
	limit := withinMaxmemory
	if !op.Creates {
		limit = aboveMaxmemory // A removal may be what gets the server back under its maxmemory.
	}
	return append(again, absent...), s.pull(ctx, v, shardsOf(absent), limit)
}
