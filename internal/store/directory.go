package store

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/wire"
)

// A ranged generation has a directory, so that no walk visits an empty range. It is a ZSET whose scores
// are all 0, and so is ordered by member. Each shard's number is listed, in 16 hex digits, before the
// shard is created. Two flags sort before the numbers. The directory's scripts work above maxmemory.
const (
	DirectoryLeaf     = "dir"
	DirectoryComplete = "#"       // every shard is listed
	DirectoryFrozen   = "#frozen" // a move has begun, and no new shard may be listed
)

func (s *Store) directoryKey(g *Generation) string { return s.Name.Key(g.Tag, DirectoryLeaf) }

func directoryMember(shard uint64) string { return fmt.Sprintf("%016x", shard) }

func (s *Store) runOnDirectory(ctx context.Context, g *Generation, command *wire.Command) error {
	err := s.Client.Do(ctx, command)
	if wire.WrongType(err) {
		return Damaged(s.directoryKey(g), "is not a sorted set")
	}
	return err
}

// createDirectory marks the directory of a ranged generation as complete, and creates it if need be.
func (s *Store) createDirectory(ctx context.Context, g *Generation) error {
	if !g.Ranged() {
		return nil
	}
	return s.runOnDirectory(ctx, g, fillDirectoryScript.On(s.directoryKey(g), g.Deadline, DirectoryComplete))
}

// addToDirectory lists shards that are about to be created.
func (s *Store) addToDirectory(ctx context.Context, g *Generation, shards []uint64) error {
	if !g.Ranged() {
		return nil
	}
	for len(shards) > 0 {
		chunk := shards[:min(len(shards), 512)]
		add := addToDirectoryScript.On(s.directoryKey(g))
		for _, shard := range chunk {
			add.Add(directoryMember(shard))
		}
		err := s.runOnDirectory(ctx, g, add)
		switch {
		case err != nil:
			return err
		case add.Nil():
			if _, err := s.rebuildDirectory(ctx, g); err != nil {
				return err
			}
		case add.Int() == 0:
			return s.explainFrozenDirectory(ctx, g)
		default:
			shards = shards[len(chunk):]
		}
	}
	return nil
}

// listShards returns up to n shards of g that may exist: the first of those that hold any of a range.
func (s *Store) listShards(ctx context.Context, g *Generation, over route.Range, n int) ([]uint64, error) {
	if !g.Ranged() {
		return hashedShards(g, over, n), nil
	}
	return s.readDirectory(ctx, listDirectoryScript, g, over, n)
}

// listSources is like listShards for the generation that a move is leaving. It first freezes the
// directory, if there is one, so that there will never be more shards.
func (s *Store) listSources(ctx context.Context, v *View, over route.Range, n int) ([]uint64, error) {
	if !v.From.Ranged() {
		return hashedShards(v.From, over, n), nil
	}
	return s.readDirectory(ctx, freezeDirectoryScript, v.From, over, n)
}

// hashedShards needs no directory, since any hashed shard may exist.
func hashedShards(g *Generation, over route.Range, n int) (shards []uint64) {
	for shard := range g.Covering(over) {
		shards = append(shards, shard)
		if len(shards) == n {
			break
		}
	}
	return shards
}

// readDirectory runs a script that replies with a page of the directory.
func (s *Store) readDirectory(ctx context.Context, script *wire.Script, g *Generation, over route.Range, n int) ([]uint64, error) {
	over = over.Intersect(g.All())
	if over.Lo >= over.Hi {
		return nil, nil
	}
	first := over.Lo / uint64(g.Span)
	last := (over.Hi - 1) / uint64(g.Span)
	bound := directoryMember(last)
	if over.Hi == g.All().Hi {
		bound = "g" // This is past every number, so that a number which is too great is noticed.
	}
	page := script.On(s.directoryKey(g), directoryMember(first), bound, n)
	if err := s.runOnDirectory(ctx, g, page); err != nil {
		return nil, err
	}
	if page.Nil() {
		all, err := s.rebuildDirectory(ctx, g)
		if err == nil && script == freezeDirectoryScript { // The rebuilt directory must be frozen too.
			return s.readDirectory(ctx, script, g, over, n)
		}
		from, _ := slices.BinarySearch(all, first)
		to, _ := slices.BinarySearch(all, last+1)
		return all[from:min(from+n, to)], err
	}
	var shards []uint64
	for _, text := range page.Texts() {
		shard, err := strconv.ParseUint(text, 16, 64)
		if err != nil || shard >= g.Shards() {
			return nil, Damaged(s.directoryKey(g), "lists a shard that cannot exist")
		}
		shards = append(shards, shard)
	}
	return shards, nil
}

// rebuildDirectory finds the shards of g by SCAN and, unless the store is read-only, lists them.
func (s *Store) rebuildDirectory(ctx context.Context, g *Generation) ([]uint64, error) {
	var shards []uint64
	err := s.Client.Scan(ctx, s.Name.Key(g.Tag, "*"), func(key string) bool {
		_, _, leaf, ok := s.Name.Split(key)
		shard, err := strconv.ParseUint(leaf, 10, 64)
		if ok && err == nil && shard < g.Shards() {
			shards = append(shards, shard)
		}
		return true
	})
	slices.Sort(shards)
	shards = slices.Compact(shards)
	if err != nil || s.options.ReadOnly {
		return shards, err
	}

	// A directory that is gone because its generation has been swept, or has expired, must stay gone.
	v, err := s.Refresh(ctx)
	if err != nil {
		return nil, err
	}
	if v.Absent() || !v.holdsData(g.Tag) {
		return shards, errStale
	}
	_, err = s.forEachShard(ctx, g, shards, func(i int, _ string) *wire.Command {
		return fillDirectoryScript.On(s.directoryKey(g), g.Deadline, directoryMember(shards[i]))
	})
	if err != nil {
		return nil, err
	}
	return shards, s.createDirectory(ctx, g)
}
