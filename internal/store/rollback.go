package store

import (
	"context"
	"errors"
	"slices"
	"strconv"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/wire"
)

// A manifest goes back to an earlier generation in two ways. A failover loses the announcement of a move,
// and may leave the move's work on other masters, so the move must go on. A restored backup takes every
// key back, and must stay as it is. Only the keys tell the two apart.

// rolledBack reports whether the stored manifest is from before the announcement of the known generation.
func rolledBack(known, stored *Manifest) bool {
	if known == nil || known.Store != stored.Store || stored.From != nil {
		return false
	}
	return stored.Current.Number < known.Current.Number && (known.From == nil || known.From.Tag == stored.Current.Tag)
}

// announceAgain answers a rollback with the move under way again, which is right whichever of its shards
// survived. A move that has left no trace stays undone.
func (s *Store) announceAgain(ctx context.Context, known, stored *Manifest) (*Manifest, error) {
	if s.Partitioned() {
		followed, err := s.patternWasFollowed(ctx, known.Current, stored.Current)
		if err != nil || !followed {
			return stored, err
		}
		return known, nil
	}
	begun, err := s.moveHasBegun(ctx, stored.Current, known.Current)
	if err != nil || !begun {
		return stored, err
	}
	m := known.clone()
	m.From = stored.Current
	m.dropRetired(m.From.Tag)
	return m, nil
}

// patternWasFollowed reports whether any partition has what a collection's lost pattern would have given
// it, and its stored pattern would not.
func (s *Store) patternWasFollowed(ctx context.Context, lost, stored *Generation) (bool, error) {
	names, err := s.readIndex(ctx)
	if err != nil {
		return false, err
	}
	delete(names, indexComplete)
	for name := range names {
		m, err := ReadManifest(ctx, s.Client, s.Name.In(name))
		if err != nil && !errors.Is(err, fault.ErrCorrupt) {
			return false, err
		}
		if m == nil || m.Current.Layout != lost.Layout {
			continue
		}
		if lost.Layout != stored.Layout || m.Current.sameShards(lost) {
			return true, nil
		}
	}
	return false, nil
}

// moveHasBegun reports whether any key shows a move from one generation to another.
func (s *Store) moveHasBegun(ctx context.Context, from, to *Generation) (bool, error) {
	if s.FormOf(from) == nil {
		return false, Damaged(s.Name.Manifest(), "has the form of another kind")
	}
	old, err := s.findStates(ctx, from)
	if err != nil || old.moved {
		return old.moved, err
	}
	// A live old shard, with none that has moved, may have been restored beside new shards that were left over.
	// Going on would put those in its place.
	if old.live {
		return false, nil
	}
	next, err := s.findStates(ctx, to)
	return next.live || next.moved, err
}

// states tells which states occur among a generation's shards.
type states struct {
	live  bool
	moved bool // frozen or buried
}

// findStates looks at a generation's shards until it finds one that has moved. Its caller holds the lock,
// so it takes the directory as it is, complete or not.
func (s *Store) findStates(ctx context.Context, g *Generation) (found states, err error) {
	pages := hashedPages(g)
	if g.Ranged() {
		directory := wire.Plain("zrange", s.directoryKey(g), 0, -1)
		if err := s.runOnDirectory(ctx, g, directory); err != nil {
			return states{}, err
		}
		members := directory.Texts()
		if slices.Contains(members, DirectoryFrozen) {
			return states{moved: true}, nil
		}
		pages = slices.Chunk(shardsAmong(members), maxStep)
	}
	form := s.FormOf(g)
	for shards := range pages {
		byType, err := s.byRedisType(ctx, g, shards)
		if err != nil {
			return states{}, err
		}
		found.live = found.live || len(byType[form.Live]) > 0
		found.moved = len(byType[form.Frozen]) > 0 || len(byType[form.Buried]) > 0
		if found.moved {
			break
		}
	}
	return found, nil
}

// shardsAmong returns the numbers among a directory's members.
func shardsAmong(members []string) (shards []uint64) {
	for _, member := range members {
		if shard, err := strconv.ParseUint(member, 16, 64); err == nil {
			shards = append(shards, shard)
		}
	}
	return shards
}
