package store

import (
	"context"
	"iter"
	"math"

	"github.com/shardgen/shardgen/internal/route"
	"github.com/shardgen/shardgen/internal/wire"
)

// A walk fetches as many shards at a time as fit in about stepBytes, and at most maxStep.
const (
	maxStep   = 512
	stepBytes = 1 << 20
)

// Piece is a shard, or the part of one, that a walk has reached.
type Piece struct {
	Gen     *Generation
	Shard   uint64
	Key     string
	Content []string
	Stretch route.Stretch // the positions that belong to this piece; the walk meets others elsewhere
	Probed  bool          // Content is the reply to the walk's probe, about the whole shard
}

// Partial reports whether some of the shard's entries may lie outside the piece.
func (p *Piece) Partial() bool { return p.Stretch != p.Gen.Stretch(p.Shard) }

// Walk yields the store's shards in the order of their positions, each position at most once.
// A probe, if given, is sent in place of fetching a whole shard where that is possible; it must
// reply with nothing for an absent one. An error ends the walk.
func (s *Store) Walk(ctx context.Context, probe func(key string) *wire.Command) iter.Seq2[*Piece, error] {
	return s.WalkOver(ctx, route.Stretch{Hi: math.MaxUint64}, probe)
}

// WalkOver is [Store.Walk] from the start of a stretch until it has passed the end.
func (s *Store) WalkOver(ctx context.Context, over route.Stretch, probe func(string) *wire.Command) iter.Seq2[*Piece, error] {
	return func(yield func(*Piece, error) bool) {
		// The cursor is a position, not a shard, so it stays true when the generation changes.
		for cursor, n := over.Lo, 1; cursor < over.Hi; {
			pieces, end, err := s.step(ctx, cursor, n, probe)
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
			cursor, n = end, max(1, min(n*stepBytes/size, 8*n, maxStep))
		}
	}
}

// Stretches returns, in order, the stretch of each shard that may exist.
func (s *Store) Stretches(ctx context.Context) ([]route.Stretch, error) {
	var stretches []route.Stretch
	for cursor := uint64(0); ; cursor = stretches[len(stretches)-1].Hi {
		v, err := s.View(ctx)
		if err != nil {
			return nil, err
		}
		shards, err := s.list(ctx, v.Current, cursor, maxStep)
		if err != nil || len(shards) == 0 {
			return stretches, err
		}
		for _, shard := range shards {
			stretches = append(stretches, v.Current.Stretch(shard))
		}
	}
}

// step fetches up to n shards from the cursor on. It returns the cursor itself when none is left.
func (s *Store) step(ctx context.Context, cursor uint64, n int, probe func(string) *wire.Command) ([]*Piece, uint64, error) {
	for range maxRounds {
		v, err := s.View(ctx)
		if err != nil {
			return nil, 0, err
		}
		shards, err := s.list(ctx, v.Current, cursor, n)
		if err != nil || len(shards) == 0 {
			return nil, cursor, err
		}
		pieces, moved, err := s.fetch(ctx, v.Current, shards, cursor, probe)
		if err != nil {
			return nil, 0, err
		}
		if moved != "" {
			if fresh, err := s.Refresh(ctx); err != nil {
				return nil, 0, err
			} else if fresh.same(v) {
				return nil, 0, s.wrongType(moved)
			}
			continue
		}
		if outlived, err := s.outlived(ctx, v); !outlived || err != nil {
			return pieces, v.Current.Stretch(shards[len(shards)-1]).Hi, err
		}
	}
	return nil, 0, errUnsettled
}

// fetch returns a piece for each of the shards that exists, or names a key of another type.
func (s *Store) fetch(ctx context.Context, g *Generation, shards []uint64, cursor uint64,
	probe func(string) *wire.Command,
) (pieces []*Piece, moved string, err error) {
	all, commands := make([]Piece, len(shards)), make([]*wire.Command, len(shards))
	for i, shard := range shards {
		p := &all[i]
		*p = Piece{Gen: g, Shard: shard, Key: s.Name.Shard(g.Tag, shard), Stretch: g.Stretch(shard)}
		p.Stretch.Lo = max(p.Stretch.Lo, cursor)
		if p.Probed = probe != nil && !p.Partial(); p.Probed {
			commands[i] = probe(p.Key)
		} else {
			commands[i] = s.family.Fetch(p.Key)
		}
	}
	_ = s.Client.Do(ctx, commands...) // Each is looked at below.
	for i, command := range commands {
		switch {
		case wire.WrongType(command.Err):
			return nil, all[i].Key, nil
		case command.Err != nil:
			return nil, "", command.Err
		}
		if all[i].Content = command.Texts(); len(all[i].Content) > 0 {
			pieces = append(pieces, &all[i])
		}
	}
	return pieces, "", nil
}

// Entries yields what decode finds in each piece of a walk.
func (s *Store) Entries(ctx context.Context, decode func(*Piece) ([]Entry, error)) iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		for p, err := range s.Walk(ctx, nil) {
			var entries []Entry
			if err == nil {
				entries, err = decode(p)
			}
			if err != nil {
				yield(Entry{}, err)
				return
			}
			for _, e := range entries {
				if !yield(e, nil) {
					return
				}
			}
		}
	}
}
