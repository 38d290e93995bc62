package store

import (
	"context"
	"errors"
	"iter"
	"math"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/wire"
)

// A walk fetches as many shards at a time as fit in about stepBytes, and at most maxStep.
const (
	maxStep   = 512
	stepBytes = 1 << 20
)

// Section is a shard, or the part of one, that a walk has reached.
type Section struct {
	Gen     *Generation
	Shard   uint64
	Key     string
	Content []string
	Range   route.Range // the positions that belong to this piece; the walk meets others elsewhere
	Probed  bool        // Content is the reply to the walk's probe, about the whole shard
	Now     int64       // the server's time in Unix milliseconds, where entries expire
}

// Partial reports whether some of the shard's entries may lie outside the piece.
func (p *Section) Partial() bool { return p.Range != p.Gen.Range(p.Shard) }

// Contains reports whether a key of the piece's shard belongs to the piece.
func (p *Section) Contains(t keytype.Type, key keytype.Key) bool {
	return !p.Partial() || p.Range.Contains(p.Gen.Position(t, key))
}

// Probe returns a command to send in place of fetching a whole shard, or nil. It must reply with
// nothing for an absent shard.
type Probe func(*Section) *wire.Command

// everywhere is every position of any geometry.
var everywhere = route.Range{Hi: math.MaxUint64}

// Walk yields the store's shards in the order of their positions, each position at most once.
// The probe, which may be nil, is used where that is possible. An error ends the walk.
func (s *Store) Walk(ctx context.Context, probe Probe) iter.Seq2[*Section, error] {
	return s.WalkOver(ctx, everywhere, probe)
}

// WalkOver is [Store.Walk] over some positions only.
func (s *Store) WalkOver(ctx context.Context, over route.Range, probe Probe) iter.Seq2[*Section, error] {
	return func(yield func(*Section, error) bool) {
		if err := s.catchUp(ctx); err != nil {
			yield(nil, err)
			return
		}
		// The cursor is a position, not a shard, so it stays true when the generation changes.
		for cursor, n, sparse := over.Lo, 1, true; cursor < over.Hi; {
			pieces, end, err := s.step(ctx, route.Range{Lo: cursor, Hi: over.Hi}, n, sparse, probe)
			if err != nil {
				yield(nil, err)
				return
			}
			size := 1
			for _, p := range pieces {
				for _, text := range p.Content {
					size += len(text) + 32
				}
				if !yield(p, nil) {
					return
				}
			}
			if end == cursor {
				return
			}
			sparse = 2*len(pieces) < n
			cursor, n = end, max(1, min(n*stepBytes/size, 8*n, maxStep))
		}
	}
}

// catchUp refreshes the view of a ranged store, where a move leaves no trace in the old generation of
// shards that only the new one has.
func (s *Store) catchUp(ctx context.Context) (err error) {
	if v := s.view.Load(); v != nil && v.Current.Ranged() {
		_, err = s.Refresh(ctx)
	}
	return err
}

// Ranges returns, in order, the stretch of each shard that may exist.
func (s *Store) Ranges(ctx context.Context) ([]route.Range, error) {
	if err := s.catchUp(ctx); err != nil {
		return nil, err
	}
	var stretches []route.Range
	for cursor := uint64(0); ; cursor = stretches[len(stretches)-1].Hi {
		v, err := s.View(ctx)
		if err != nil || v.Absent() {
			return nil, err
		}
		shards, err := s.ahead(ctx, v, route.Range{Lo: cursor, Hi: everywhere.Hi}, maxStep)
		if errors.Is(err, errStale) {
			return s.Ranges(ctx)
		}
		if err != nil || len(shards) == 0 {
			return stretches, err
		}
		for _, shard := range shards {
			stretches = append(stretches, v.Current.Range(shard))
		}
	}
}

// Entries yields what decode finds in each piece of a walk.
func Entries[E any](ctx context.Context, s *Store, decode func(p *Section, yield func(E) bool) error) iter.Seq2[E, error] {
	return func(yield func(E, error) bool) {
		more := true
		for p, err := range s.Walk(ctx, nil) {
			if err == nil {
				err = decode(p, func(e E) bool { more = yield(e, nil); return more })
			}
			if err != nil && more {
				yield(*new(E), err)
			}
			if err != nil || !more {
				return
			}
		}
	}
}
