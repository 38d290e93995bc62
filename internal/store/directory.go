package store

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/shardgen/shardgen/internal/route"
	"github.com/shardgen/shardgen/internal/wire"
)

// A ranged generation has a directory, so that no scan visits an empty range. It is a ZSET with all
// scores 0, ordered by member: each shard's number in 16 hex digits, listed before the shard is
// created. The marker sorts before them and says that the list is complete.
const (
	directoryLeaf   = "dir"
	directoryMarker = "#"
)

var (
	// enlistScript adds ARGV to a complete directory.
	enlistScript = wire.NewScript(`
if not redis.call('ZSCORE', KEYS[1], '#') then return false end
for i = 1, #ARGV do redis.call('ZADD', KEYS[1], 0, ARGV[i]) end
return 1`)

	// listScript returns up to ARGV[2] members from ARGV[1] on, of a complete directory.
	listScript = wire.NewReadScript(`
if not redis.call('ZSCORE', KEYS[1], '#') then return false end
return redis.call('ZRANGEBYLEX', KEYS[1], '[' .. ARGV[1], '(g', 'LIMIT', 0, ARGV[2])`)
)

func (s *Store) directory(g *Generation) string { return s.Name.Key(g.Tag, directoryLeaf) }

func member(shard uint64) string { return fmt.Sprintf("%016x", shard) }

func (s *Store) createDirectory(ctx context.Context, g *Generation) error {
	return s.Client.Do(ctx, wire.Plain("zadd", s.directory(g), 0, directoryMarker))
}

// enlist records shards that are about to be created.
func (s *Store) enlist(ctx context.Context, g *Generation, shards []uint64) error {
	if !g.Ranged() {
		return nil
	}
	for chunk := range slices.Chunk(shards, 512) {
		for {
			add := enlistScript.On(s.directory(g))
			for _, shard := range chunk {
				add.Add(member(shard))
			}
			if err := s.directoryDo(ctx, g, add); err != nil {
				return err
			}
			if !add.Nil() {
				break
			}
			if _, err := s.rebuildDirectory(ctx, g); err != nil {
				return err
			}
		}
	}
	return nil
}

// list returns up to n shards of g that may exist, from the one that holds a position on.
func (s *Store) list(ctx context.Context, g *Generation, position uint64, n int) ([]uint64, error) {
	var shards []uint64
	if !g.Ranged() {
		for shard := range g.Covering(route.Stretch{Lo: position, Hi: g.All().Hi}) {
			if shards = append(shards, shard); len(shards) == n {
				break
			}
		}
		return shards, nil
	}
	if position >= g.All().Hi {
		return nil, nil
	}
	first := position / uint64(g.Span)
	page := listScript.On(s.directory(g), member(first), n)
	if err := s.directoryDo(ctx, g, page); err != nil {
		return nil, err
	}
	if page.Nil() {
		all, err := s.rebuildDirectory(ctx, g)
		from, _ := slices.BinarySearch(all, first)
		return all[from:min(from+n, len(all))], err
	}
	for _, text := range page.Texts() {
		shard, err := strconv.ParseUint(text, 16, 64)
		if err != nil || shard >= g.Shards() {
			return nil, Damaged(s.directory(g), "lists a shard that cannot exist")
		}
		shards = append(shards, shard)
	}
	return shards, nil
}

func (s *Store) directoryDo(ctx context.Context, g *Generation, command *wire.Command) error {
	err := s.Client.Do(ctx, command)
	if wire.WrongType(err) {
		return Damaged(s.directory(g), "is not a sorted set")
	}
	return err
}

// rebuildDirectory finds the shards of g by SCAN and, unless the store is read-only, lists them.
func (s *Store) rebuildDirectory(ctx context.Context, g *Generation) ([]uint64, error) {
	var shards []uint64
	err := s.Client.Scan(ctx, s.Name.Key(g.Tag, "*"), 0, func(key string) bool {
		_, leaf, ok := s.Name.Split(key)
		if shard, err := strconv.ParseUint(leaf, 10, 64); ok && err == nil && shard < g.Shards() {
			shards = append(shards, shard)
		}
		return true
	})
	slices.Sort(shards)
	shards = slices.Compact(shards)
	if err != nil || s.options.ReadOnly {
		return shards, err
	}
	if _, err := s.each(ctx, shards, func(shard uint64) *wire.Command {
		return wire.Plain("zadd", s.directory(g), 0, member(shard))
	}); err != nil {
		return nil, err
	}
	return shards, s.createDirectory(ctx, g)
}
