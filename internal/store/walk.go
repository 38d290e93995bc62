package store

import (
	"context"
	"errors"
	"iter"
	"math"

	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/wire"
)

// A walk fetches as many shards at a time as fit in about stepBytes, and at most maxStep.
const (
	maxStep   = 512
	stepBytes = 1 << 20
)

// Probe returns a command to send in place of fetching a whole shard, or nil. The command must reply
// with nothing for an absent shard.
type Probe func(*Section) *wire.Command

// everywhere is every position of any geometry.
var everywhere = route.Range{Hi: math.MaxUint64}

// Walk yields the store's shards in the order of their positions, each position at most once. An error
// ends the walk.
func (s *Store) Walk(ctx context.Context) iter.Seq2[*Section, error] {
	return s.WalkRange(ctx, everywhere)
}

// WalkRange is [Store.Walk] over some positions only.
func (s *Store) WalkRange(ctx context.Context, over route.Range) iter.Seq2[*Section, error] {
	return s.walk(ctx, step{over: over})
}

// walk takes steps from a first one, of which only the range and the probe are set.
func (s *Store) walk(ctx context.Context, first step) iter.Seq2[*Section, error] {
	return func(yield func(*Section, error) bool) {
		if err := s.refreshIfRanged(ctx); err != nil {
			yield(nil, err)
			return
		}
		next := step{over: first.over, probe: first.probe, shards: 1, sparse: true}
		for next.over.Lo < next.over.Hi {
			sections, end, err := s.takeStep(ctx, next)
			if err != nil {
				yield(nil, err)
				return
			}
			size := 1
			for _, section := range sections {
				size += approximateBytes(section)
				if !yield(section, nil) {
					return
				}
			}
			if end == next.over.Lo {
				return
			}
			// The cursor is a position, not a shard, so it stays true when the generation changes.
			next.over.Lo = end
			next.sparse = 2*len(sections) < next.shards
			next.shards = max(1, min(next.shards*stepBytes/size, 8*next.shards, maxStep))
		}
	}
}

func approximateBytes(section *Section) (n int) {
	const overhead = 32
	for _, text := range section.Content {
		n += len(text) + overhead
	}
	return n
}

// Ranges returns, in order, the range of each shard that may exist.
func (s *Store) Ranges(ctx context.Context) ([]route.Range, error) {
	if err := s.refreshIfRanged(ctx); err != nil {
		return nil, err
	}
	var ranges []route.Range
	rest := everywhere
	for {
		v, err := s.View(ctx)
		if err != nil || v.Absent() {
			return nil, err
		}
		shards, err := s.nextShards(ctx, v, rest, maxStep)
		if errors.Is(err, errStale) {
			return s.Ranges(ctx)
		}
		if err != nil || len(shards) == 0 {
			return ranges, err
		}
		for _, shard := range shards {
			ranges = append(ranges, v.Current.Range(shard))
		}
		rest.Lo = endOf(v.Current, shards)
	}
}

// Decoded yields what decode finds in each section of a walk.
func Decoded[T any](ctx context.Context, s *Store, decode func(section *Section, yield func(T) bool) error) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		more := true
		yieldItem := func(item T) bool {
			more = yield(item, nil)
			return more
		}
		for section, err := range s.Walk(ctx) {
			if err == nil {
				err = decode(section, yieldItem)
			}
			if !more {
				return
			}
			if err != nil {
				var none T
				yield(none, err)
				return
			}
		}
	}
}
