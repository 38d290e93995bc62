package store

import (
	"context"
	"errors"

	"github.com/shardgen/shardgen/internal/wire"
)

// maxRounds stops an operation that keeps finding its shards gone.
const maxRounds = 64

var errUnsettled = errors.New("the shards keep vanishing or moving; see whether the server evicts keys")

// Write applies each item of op at most once.
//
// A write script refuses a shard without its marker, and only then is the shard opened. Remembering
// which shards are open would lose writes after a flush, an expiry or a failover.
func (s *Store) Write(ctx context.Context, op *Op) Failures {
	if err := s.Writable(); err != nil {
		op.failAll(op.items(), err)
		return op.failures
	}
	return s.drive(ctx, op, true, s.settleWrite)
}

// drive sends op in rounds. After each, settle deals with the batches that found no live shard, and
// returns those to route again.
func (s *Store) drive(ctx context.Context, op *Op, write bool,
	settle func(context.Context, *View, *Op, leftovers) ([]Batch, error),
) Failures {
	pending := op.items()
	for round := 0; len(pending) > 0; round++ {
		v, err := s.View(ctx)
		if err == nil && v.Absent() && write {
			v, err = s.begin(ctx, v, op.Creates)
		}
		if err == nil && round == maxRounds {
			err = errUnsettled
		}
		if err != nil {
			op.failAll(pending, err)
			break
		}
		batches := s.group(op, v.Current, pending)
		if v.Absent() {
			break
		}
		left := s.send(ctx, v, op, batches, write)
		pending = itemsOf(nil, left.stale...)
		if len(left.absent)+len(left.moved) > 0 {
			again, err := settle(ctx, v, op, left)
			if err != nil {
				op.failAll(itemsOf(nil, again...), err)
			} else {
				pending = itemsOf(pending, again...)
			}
		}
	}
	return op.failures
}

func (s *Store) settleWrite(ctx context.Context, v *View, op *Op, left leftovers) ([]Batch, error) {
	fresh, err := s.Refresh(ctx)
	if err != nil || !fresh.same(v) {
		return append(left.absent, left.moved...), err
	}
	s.failMoved(op, left.moved)
	if !op.Creates {
		return nil, nil
	}
	return left.absent, s.open(ctx, v.Current, shardsOf(left.absent))
}

// failMoved fails batches whose key is of another type although the manifest tells of no move.
func (s *Store) failMoved(op *Op, moved []Batch) {
	for _, b := range moved {
		op.failAll(b.Items, s.wrongType(b.Key))
	}
}

func (s *Store) wrongType(key string) error { return Damaged(key, "is not a "+s.family.Type()) }

func shardsOf(batches []Batch) []uint64 {
	var shards []uint64
	seen := map[uint64]bool{}
	for _, b := range batches {
		if !seen[b.Shard] {
			seen[b.Shard], shards = true, append(shards, b.Shard)
		}
	}
	return shards
}

// createScript makes a shard unless its key exists. After the deadline it takes the command that
// fills the shard, without the key. Newer servers give up the compact encoding for a command with
// too many arguments, whatever they hold, so it is filled a little at a time.
var createScript = wire.NewScript(DeadlineLua, `
if redis.call('EXISTS', KEYS[1]) == 1 then return 0 end
for i = 3, math.max(3, #ARGV), 256 do
  redis.call(ARGV[2], KEYS[1], unpack(ARGV, i, math.min(i + 255, #ARGV)))
end
expire(KEYS[1])
return 1`)

func (s *Store) createCommand(g *Generation, shard uint64, args []string) *wire.Command {
	command := createScript.On(s.Name.Shard(g.Tag, shard), g.Deadline).Grow(len(args))
	for _, arg := range args {
		command.Add(arg)
	}
	return command
}

// open creates those of the shards that are absent.
func (s *Store) open(ctx context.Context, g *Generation, shards []uint64) error {
	if err := s.enlist(ctx, g, shards); err != nil {
		return err
	}
	_, err := s.each(ctx, shards, func(shard uint64) *wire.Command {
		return s.createCommand(g, shard, s.family.Empty(g, shard))
	})
	return err
}

// each runs a command for every shard, in pipelines of bounded length, and stops at an error.
func (s *Store) each(ctx context.Context, shards []uint64, command func(uint64) *wire.Command) ([]*wire.Command, error) {
	const pipeline = 1024
	commands := make([]*wire.Command, 0, len(shards))
	for sent, i := 0, 0; i < len(shards); i++ {
		if commands = append(commands, command(shards[i])); len(commands) == min(sent+pipeline, len(shards)) {
			if err := s.Client.Do(ctx, commands[sent:]...); err != nil {
				return nil, err
			}
			sent = len(commands)
		}
	}
	return commands, nil
}
