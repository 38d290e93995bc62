package store

import (
	"context"
	"errors"
	"slices"

	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/wire"
)

// step fetches the first n shards of over, and returns where they end: over.Lo when there are none.
func (s *Store) step(ctx context.Context, over route.Range, n int, sparse bool, probe Probe) ([]*Section, uint64, error) {
	var pulled []uint64 // absent although buried, in the round before
	var previous *Generation
	for range maxRounds {
		v, err := s.View(ctx)
		if err != nil || v.Absent() {
			return nil, over.Lo, err
		}
		shards, err := s.ahead(ctx, v, over, n)
		var pieces []*Section
		if err == nil {
			pieces, err = s.fetch(ctx, v, shards, over, sparse, probe)
		}
		missed := pulled
		if pulled = nil; err == nil && v.From != nil {
			pieces, pulled, err = s.behind(ctx, v, over, shards, pieces)
		}
		outlived := errors.Is(err, errStale)
		if err == nil {
			outlived, err = s.outlived(ctx, v)
		}
		switch {
		case outlived && (err == nil || errors.Is(err, errStale)):
			pulled = nil
		case err != nil:
			return nil, 0, err
		case len(pulled) > 0 && slices.Contains(missed, pulled[0]) && v.Current == previous:
			return nil, 0, s.lostSuccessor(v.Current, pulled[0])
		case len(shards) == 0:
			return nil, over.Lo, nil
		case len(pulled) == 0:
			return pieces, v.Current.Range(shards[len(shards)-1]).Hi, nil
		}
		previous = v.Current
	}
	return nil, 0, errUnsettled
}

func (s *Store) piece(g *Generation, shard uint64) *Section {
	return &Section{Gen: g, Shard: shard, Key: s.Name.Shard(g.Tag, shard), Range: g.Range(shard)}
}

// date tells pieces the time if their entries expire, or will once they are migrated.
func (s *Store) date(ctx context.Context, pieces []*Section) (err error) {
	var now int64
	for _, p := range pieces {
		if now == 0 && (s.LayoutOf(p.Gen).Expires || s.Spec.Layout.Expires) {
			if now, err = s.Now(ctx); err != nil {
				return err
			}
		}
		p.Now = now
	}
	return nil
}

// existing drops the absent shards. In a nearly empty store that is far cheaper than a script for each.
func (s *Store) existing(ctx context.Context, g *Generation, shards []uint64) (present []uint64, err error) {
	exists, err := s.each(ctx, shards, func(shard uint64) *wire.Command { return wire.Plain("exists", s.Name.Shard(g.Tag, shard)) })
	for i, reply := range exists {
		if reply.Int() == 1 {
			present = append(present, shards[i])
		}
	}
	return present, err
}

// fetch returns a piece for each of the current generation's shards that exists.
func (s *Store) fetch(ctx context.Context, v *View, shards []uint64, over route.Range, sparse bool, probe Probe) (pieces []*Section, err error) {
	if sparse && probe != nil {
		if shards, err = s.existing(ctx, v.Current, shards); err != nil {
			return nil, err
		}
	}
	all, commands := make([]*Section, len(shards)), make([]*wire.Command, len(shards))
	for i, shard := range shards {
		p := s.piece(v.Current, shard)
		if all[i], p.Range = p, p.Range.Intersect(over); probe != nil && !p.Partial() {
			commands[i] = probe(p)
		}
		if p.Probed = commands[i] != nil; !p.Probed {
			commands[i] = s.family.Fetch(p.Key)
		}
	}
	_ = s.Client.Do(ctx, commands...) // Each is looked at below.
	for i, command := range commands {
		if wire.WrongType(command.Err) {
			if fresh, err := s.Refresh(ctx); err != nil {
				return nil, err
			} else if fresh.same(v) {
				return nil, s.wrongType(all[i].Key)
			}
			return nil, errStale
		}
		if command.Err != nil {
			return nil, command.Err
		}
		if all[i].Content = command.Texts(); len(all[i].Content) > 0 {
			pieces = append(pieces, all[i])
		}
	}
	return pieces, s.date(ctx, pieces)
}
