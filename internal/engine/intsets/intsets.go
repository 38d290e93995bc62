// Package intsets keeps integer keys in small Redis SETs, each of which stays an intset.
//
// A member is a key less the low bits that its shard's number stands for. The marker is -1, and
// negative members are stored less one to make room for it.
package intsets

import (
	"context"
	"iter"
	"slices"
	"strconv"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
)

const (
	marker = "-1"

	// batchLimit keeps a command below the number of arguments at which newer servers give up an intset.
	batchLimit = 256
)

// guard asks for the marker and the members in ARGV, and replies nil for an absent shard.
const guard = `
local key = KEYS[1]
local had = redis.call('SMISMEMBER', key, unpack(ARGV))
if had[1] == 0 then
  if redis.call('EXISTS', key) == 1 then return redis.error_reply('CORRUPT ' .. key .. ' has no marker') end
  return false
end`

// Each script takes the marker, and then members.
var (
	addScript    = wire.NewScript(guard, `redis.call('SADD', key, unpack(ARGV, 2)) return had`)
	removeScript = wire.NewScript(guard, `redis.call('SREM', key, unpack(ARGV, 2)) return had`)
	lenScript    = wire.NewReadScript(guard, `return redis.call('SCARD', key) - 1`)
)

// Set reads and writes a store of intset shards.
type Set struct{ *store.Store }

// Family tells a store about intset shards.
func Family(s *store.Store) store.Family { return Set{s} }

// Type implements [store.Family].
func (Set) Type() string { return "set" }

// Fetch implements [store.Family].
func (Set) Fetch(key string) *wire.Command { return wire.Plain("smembers", key) }

// Empty implements [store.Family].
func (Set) Empty(*store.Generation, uint64) []string { return []string{"SADD", marker} }

// Probe implements [store.Family].
func (Set) Probe(p *store.Section) *wire.Command { return lenScript.On(p.Key, marker) }

// Count implements [store.Family].
func (s Set) Count(p *store.Section) (n int64, err error) {
	err = s.keys(p, func(keytype.Key) bool { n++; return true })
	return n, err
}

func (s Set) member(g *store.Generation, key keytype.Key) int64 {
	rest := int64(route.Rest(s.KeyType, key.Int, g.Bits))
	if rest < 0 {
		rest--
	}
	return rest
}

// op sends the marker and the members, and sets each item's flag to whether the reply for it is want.
func (s Set) op(keys []keytype.Key, flags []bool, want int64, start func(key string) *wire.Command) *store.Op {
	return &store.Op{
		Keys: keys, Limit: batchLimit,
		Command: func(b store.Batch) *wire.Command {
			command := start(b.Key).Grow(len(b.Items))
			for _, item := range b.Items {
				command.Add(s.member(b.Gen, keys[item]))
			}
			return command
		},
		Reply: func(b store.Batch, reply *wire.Command) error {
			for i := range b.Items {
				if reply.IntAt(0) == 0 && reply.IntAt(i+1) == 1 {
					return store.Damaged(b.Key, "has no marker")
				}
			}
			if reply.IntAt(0) == 0 {
				return store.ErrAbsent
			}
			for i, item := range b.Items {
				flags[item] = reply.IntAt(i+1) == want
			}
			return nil
		},
		Content: func(b store.Batch, p *store.Section) error {
			members := make(map[keytype.Key]bool, len(p.Content))
			err := s.keys(p, func(key keytype.Key) bool { members[key] = true; return true })
			for _, item := range b.Items {
				flags[item] = err == nil && members[keys[item]]
			}
			return err
		},
	}
}

// Build implements [store.Movable].
func (s Set) Build(to *store.Generation, shards []uint64, pieces []*store.Section) (store.Built, error) {
	built, places := store.NewBuilt(s, to, shards)
	for _, p := range pieces {
		if err := s.keys(p, func(key keytype.Key) bool {
			shard, _ := to.Shard(s.KeyType, key)
			if i, wanted := places[shard]; wanted {
				built.Commands[i] = append(built.Commands[i], strconv.FormatInt(s.member(to, key), 10))
				built.Entries++
			}
			return true
		}); err != nil {
			return built, err
		}
	}
	return built, nil
}

// Has reports for each key whether it is a member.
func (s Set) Has(ctx context.Context, keys []keytype.Key) ([]bool, store.Failures) {
	has := make([]bool, len(keys))
	return has, s.Read(ctx, s.op(keys, has, 1, func(key string) *wire.Command { return wire.Plain("smismember", key, marker) }))
}

// Insert adds keys, and reports for each whether it was new.
func (s Set) Insert(ctx context.Context, keys []keytype.Key) ([]bool, store.Failures) {
	added := make([]bool, len(keys))
	op := s.op(keys, added, 0, func(key string) *wire.Command { return addScript.On(key, marker) })
	op.Items, op.Creates = route.FirstOfEach(keys), true
	return added, s.Write(ctx, op)
}

// Delete removes keys, and reports for each whether it was a member.
func (s Set) Delete(ctx context.Context, keys []keytype.Key) ([]bool, store.Failures) {
	removed := make([]bool, len(keys))
	op := s.op(keys, removed, 1, func(key string) *wire.Command { return removeScript.On(key, marker) })
	op.Items = route.FirstOfEach(keys)
	return removed, s.Write(ctx, op)
}

// Keys yields every member, in no useful order.
func (s Set) Keys(ctx context.Context) iter.Seq2[keytype.Key, error] {
	return store.Entries(ctx, s.Store, s.keys)
}

func (s Set) keys(p *store.Section, yield func(keytype.Key) bool) error {
	if !slices.Contains(p.Content, marker) {
		return store.Damaged(p.Key, "has no marker")
	}
	for _, member := range p.Content {
		if member == marker {
			continue
		}
		// Only the spelling that Redis takes for an integer is ours: "007" would repeat the key of "7".
		var digits [20]byte
		rest, err := strconv.ParseInt(member, 10, 64)
		canonical := err == nil && string(strconv.AppendInt(digits[:0], rest, 10)) == member
		if rest < 0 {
			rest++
		}
		id, ok := route.Join(s.KeyType, rest, p.Shard, p.Gen.Bits)
		if !canonical || !ok {
			return store.Damaged(p.Key, "holds the foreign member "+strconv.Quote(member))
		}
		if key := (keytype.Key{Int: id}); p.Contains(s.KeyType, key) && !yield(key) {
			break
		}
	}
	return nil
}
