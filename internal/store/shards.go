package store

import (
	"context"
	"errors"
	"iter"
	"slices"

	"github.com/shardgen/shardgen/internal/wire"
)

// memoryLimit says whether shards are created even on a server that is above its maxmemory.
type memoryLimit int

const (
	withinMaxmemory memoryLimit = iota
	aboveMaxmemory
)

// forEachShard runs a command on each of a generation's shards, in pipelines of bounded length, and
// stops at an error. The command gets the shard's index in the list, and its key.
func (s *Store) forEachShard(ctx context.Context, g *Generation, shards []uint64,
	command func(i int, key string) *wire.Command,
) ([]*wire.Command, error) {
	const pipeline = 1024
	commands := make([]*wire.Command, 0, len(shards))
	for chunk := range slices.Chunk(shards, pipeline) {
		sent := len(commands)
		for _, shard := range chunk {
			commands = append(commands, command(len(commands), s.Name.Shard(g.Tag, shard)))
		}
		if err := s.Client.Do(ctx, commands[sent:]...); err != nil {
			return nil, err
		}
	}
	return commands, nil
}

// existing drops the absent shards. In a nearly empty store that is far cheaper than a script for each.
func (s *Store) existing(ctx context.Context, g *Generation, shards []uint64) (present []uint64, err error) {
	replies, err := s.forEachShard(ctx, g, shards, func(_ int, key string) *wire.Command { return wire.Plain("exists", key) })
	for i, reply := range replies {
		if reply.Int() == 1 {
			present = append(present, shards[i])
		}
	}
	return present, err
}

// byRedisType groups shards by their Redis type, which shows their state.
func (s *Store) byRedisType(ctx context.Context, g *Generation, shards []uint64) (map[string][]uint64, error) {
	replies, err := s.forEachShard(ctx, g, shards, func(_ int, key string) *wire.Command { return wire.Plain("type", key) })
	byType := map[string][]uint64{}
	for i, reply := range replies {
		byType[reply.Text()] = append(byType[reply.Text()], shards[i])
	}
	return byType, err
}

// create makes those of the shards that are absent, each by the command that fill gives for its index.
func (s *Store) create(ctx context.Context, g *Generation, shards []uint64, limit memoryLimit, fill func(i int) []string) error {
	if err := s.addToDirectory(ctx, g, shards); err != nil {
		return err
	}
	_, err := s.forEachShard(ctx, g, shards, func(i int, key string) *wire.Command {
		return createKey(key, g.Deadline, limit).AddTexts(fill(i))
	})
	if err != nil {
		return err
	}
	// The replies do not tell which shards this client created, since a command whose reply is lost is sent again.
	return s.withdrawIfLate(ctx, g, shards)
}

// createKey starts the script that creates a key unless it exists. The command that fills the key must follow.
func createKey(key string, deadline int64, limit memoryLimit) *wire.Command {
	return createScript.On(key, deadline, limit == aboveMaxmemory)
}

// createEmpty makes those of the shards that are absent, with nothing in them.
func (s *Store) createEmpty(ctx context.Context, g *Generation, shards []uint64, limit memoryLimit) error {
	form := s.FormOf(g)
	return s.create(ctx, g, shards, limit, func(i int) []string { return form.Empty(g, shards[i]) })
}

// DeleteShards deletes the numbered shards of a generation.
func (s *Store) DeleteShards(ctx context.Context, g *Generation) error {
	unlink := func(_ int, key string) *wire.Command {
		if s.traits.Reshards {
			return wire.Plain("unlink", key) // Such a kind deletes only retired generations, or is a cache.
		}
		return wire.Plain("unlink", key).Once() // Repeating it could delete a later write.
	}
	over := g.All()
	for {
		shards, err := s.listShards(ctx, g, over, maxStep)
		// With errStale the directory is gone, and the shards were found by SCAN.
		if err != nil && !errors.Is(err, errStale) {
			return err
		}
		if len(shards) == 0 {
			return nil
		}
		if _, err := s.forEachShard(ctx, g, shards, unlink); err != nil {
			return err
		}
		over.Lo = endOf(g, shards)
	}
}

// hashedPages yields the numbers of all the shards of a hashed generation, some hundreds at a time.
func hashedPages(g *Generation) iter.Seq[[]uint64] {
	return func(yield func([]uint64) bool) {
		rest := g.All()
		for {
			shards := hashedShards(g, rest, maxStep)
			if len(shards) == 0 || !yield(shards) {
				return
			}
			rest.Lo = endOf(g, shards)
		}
	}
}

// endOf is the position after the last of some shards, which are in the order of their positions.
func endOf(g *Generation, shards []uint64) uint64 { return g.Range(shards[len(shards)-1]).Hi }
