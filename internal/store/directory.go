package store

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/wire"
)

// A ranged generation has a directory, so that no scan visits an empty range. It is a ZSET with all
// scores 0, ordered by member: each shard's number in 16 hex digits, listed before the shard is
// created. The marker sorts before them and says that the list is complete. A move freezes the directory
// by adding "#frozen". Its scripts start with a removal, so that they work above maxmemory.
const (
	directoryLeaf   = "dir"
	directoryMarker = "#"
)

var (
	// enlistScript adds ARGV to a complete directory, and replies 0 if it is frozen.
	enlistScript = wire.NewScript(completeLua, `
if redis.call('ZSCORE', KEYS[1], '#frozen') then return 0 end
redis.call('ZREM', KEYS[1], '')
for i = 1, #ARGV do redis.call('ZADD', KEYS[1], 0, ARGV[i]) end
return 1`)

	// fillScript adds members to a directory, complete or not, after its deadline.
	fillScript = wire.NewScript(DeadlineLua, `
redis.call('ZREM', KEYS[1], '')
for i = 2, #ARGV do redis.call('ZADD', KEYS[1], 0, ARGV[i]) end
expire(KEYS[1])
return 1`)

	// listScript returns up to ARGV[3] members from ARGV[1] to ARGV[2], of a complete directory.
	// freezeListScript freezes it first.
	listScript       = wire.NewReadScript(completeLua, pageLua)
	freezeListScript = wire.NewScript(completeLua, `
redis.call('ZREM', KEYS[1], '')
redis.call('ZADD', KEYS[1], 0, '#frozen')`, pageLua)
)

const (
	completeLua = `if not redis.call('ZSCORE', KEYS[1], '#') then return false end`
	pageLua     = `return redis.call('ZRANGEBYLEX', KEYS[1], '[' .. ARGV[1], '[' .. ARGV[2], 'LIMIT', 0, ARGV[3])`
)

func (s *Store) directory(g *Generation) string { return s.Name.Key(g.Tag, directoryLeaf) }

func member(shard uint64) string { return fmt.Sprintf("%016x", shard) }

func (s *Store) createDirectory(ctx context.Context, g *Generation) error {
	if !g.Ranged() {
		return nil
	}
	return s.directoryDo(ctx, g, fillScript.On(s.directory(g), g.Deadline, directoryMarker))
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
			if add.Int() == 1 {
				break
			}
			if !add.Nil() {
				return s.frozenOut(ctx, g)
			}
			if _, err := s.rebuildDirectory(ctx, g); err != nil {
				return err
			}
		}
	}
	return nil
}

// frozenOut explains why a directory takes no new shard.
func (s *Store) frozenOut(ctx context.Context, g *Generation) error {
	v, err := s.Refresh(ctx)
	switch {
	case err != nil:
		return err
	case v.Current.Tag == g.Tag:
		return Damaged(s.directory(g), "is frozen although the manifest tells of no move")
	}
	return errStale
}

// list returns up to n shards of g that may exist, the first of those that hold any of over.
func (s *Store) list(ctx context.Context, g *Generation, over route.Range, n int) ([]uint64, error) {
	return s.listing(ctx, g, over, n, false)
}

func (s *Store) listing(ctx context.Context, g *Generation, over route.Range, n int, freeze bool) ([]uint64, error) {
	var shards []uint64
	if !g.Ranged() {
		for shard := range g.Covering(over) {
			if shards = append(shards, shard); len(shards) == n {
				break
			}
		}
		return shards, nil
	}
	if over = over.Intersect(g.All()); over.Lo >= over.Hi {
		return nil, nil
	}
	first, last := over.Lo/uint64(g.Span), (over.Hi-1)/uint64(g.Span)
	script := listScript
	if freeze {
		script = freezeListScript
	}
	bound := member(last)
	if over.Hi == g.All().Hi {
		bound = "g" // past every number, so that one too great is noticed
	}
	page := script.On(s.directory(g), member(first), bound, n)
	if err := s.directoryDo(ctx, g, page); err != nil {
		return nil, err
	}
	if page.Nil() {
		all, err := s.rebuildDirectory(ctx, g)
		if err == nil && freeze {
			return s.listing(ctx, g, over, n, freeze)
		}
		from, _ := slices.BinarySearch(all, first)
		to, _ := slices.BinarySearch(all, last+1)
		return all[from:min(from+n, to)], err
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
		_, _, leaf, ok := s.Name.Split(key)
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
	// One that is gone because its generation has been swept, or has expired, must stay gone.
	if v, err := s.Refresh(ctx); err != nil {
		return nil, err
	} else if v.Absent() || !slices.ContainsFunc(v.generations(), func(live *Generation) bool { return live.Tag == g.Tag }) {
		return shards, errStale
	}
	if _, err := s.each(ctx, shards, func(shard uint64) *wire.Command {
		return fillScript.On(s.directory(g), g.Deadline, member(shard))
	}); err != nil {
		return nil, err
	}
	return shards, s.createDirectory(ctx, g)
}
