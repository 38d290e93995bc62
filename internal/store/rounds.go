package store

import (
	"context"
	"errors"
)

// maxRounds stops an operation that keeps finding its shards gone.
const maxRounds = 64

var errUnsettled = errors.New("the shards keep vanishing or moving; see whether the server evicts keys")

// run sends op in rounds, until every item has succeeded or failed.
func (s *Store) run(ctx context.Context, op *Op) Failures {
	pending := op.items()
	capacityRechecked := false
	for round := 0; len(pending) > 0; round++ {
		v, err := s.viewForRound(ctx, op, round)
		if err != nil {
			op.failAll(pending, err)
			break
		}
		batches, unplaced := s.group(op, v.Current, pending)
		// An id may lie past the capacity only because this client has not seen the capacity raised.
		if len(unplaced) > 0 && v.Current.Ranged() && !capacityRechecked {
			capacityRechecked = true
			if s.refreshIfRanged(ctx) == nil {
				continue
			}
		}
		for _, item := range unplaced {
			_, err := v.Current.Shard(s.KeyType, op.Keys[item])
			op.Fail(item, err)
		}
		if v.Absent() {
			break
		}
		left := s.send(ctx, v, op, batches)
		pending = append(itemsOf(left.stale), s.settle(ctx, v, op, left)...)
	}
	return op.failures
}

// viewForRound returns the view to send a round by, or the reason why op cannot go on.
func (s *Store) viewForRound(ctx context.Context, op *Op, round int) (*View, error) {
	v, err := s.viewForLiveShards(ctx)
	if err != nil {
		return nil, err
	}
	if v.Absent() && op.write {
		v, err = s.prepareAbsent(ctx, v, op.access())
	}
	switch {
	case err != nil:
		return nil, err
	case round == maxRounds:
		return nil, errUnsettled
	case op.Layout != "" && op.Layout != v.Current.Layout:
		return nil, ErrOtherLayout
	case op.Tag != "" && (op.Tag != v.Current.Tag || v.From != nil):
		return nil, ErrOtherGeneration
	}
	return v, nil
}

func (op *Op) access() Access {
	switch {
	case !op.write:
		return Reading
	case op.Creates:
		return Adding
	}
	return Removing
}

// settle deals with the batches that found no live shard, and returns the items to route again.
func (s *Store) settle(ctx context.Context, v *View, op *Op, left leftovers) []int {
	if len(left.absent) == 0 && len(left.moved) == 0 {
		return nil
	}
	settle := s.settleRead
	if op.write {
		settle = s.settleWrite
	}
	again, err := settle(ctx, v, op, left)
	if err != nil && !errors.Is(err, errStale) {
		op.failAll(itemsOf(again), err)
		return nil
	}
	return itemsOf(again)
}

// failMoved fails batches whose key is of another type although the manifest tells of no move.
func (s *Store) failMoved(op *Op, moved []Batch) {
	for _, b := range moved {
		op.failAll(b.Items, s.wrongType(b.Gen, b.Key))
	}
}
