// Package hll keeps a HyperLogLog as a store of one shard, in Redis's own format. An element is its
// key as a person would write it, so a counter that was filled by hand can be merged in.
package hll

import (
	"context"
	"errors"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
)

// batchLimit keeps a command under a millisecond while the server's encoding is still sparse.
const batchLimit = 256

var addScript = wire.NewScript(`
if redis.call('EXISTS', KEYS[1]) == 0 then return false end
return redis.call('PFADD', KEYS[1], unpack(ARGV))`)

// Counter reads and writes a HyperLogLog.
type Counter struct{ *store.Store }

// Family tells a store about a HyperLogLog.
func Family(s *store.Store) store.Family { return Counter{s} }

// Type implements [store.Family].
func (Counter) Type() string { return "string" }

// Fetch implements [store.Family].
func (Counter) Fetch(key string) *wire.Command { return wire.Plain("get", key) }

// Empty implements [store.Family].
func (Counter) Empty(*store.Generation, uint64) []string { return []string{"PFADD"} }

// Probe implements [store.Family]. PFCOUNT caches its result in the key, so Redis 7.0 refuses it in a
// read-only script. It replies 0 for an absent key, but a walk checks that its first shard exists.
func (Counter) Probe(p *store.Section) *wire.Command { return wire.Plain("pfcount", p.Key) }

// Count implements [store.Family]. The one shard is always whole, so it is always probed.
func (Counter) Count(*store.Section) (int64, error) { return 0, errors.ErrUnsupported }

// Add counts keys.
func (c Counter) Add(ctx context.Context, keys []keytype.Key) store.Failures {
	return c.Write(ctx, &store.Op{
		Keys: keys, Limit: batchLimit, Creates: true,
		Command: func(b store.Batch) *wire.Command {
			command := addScript.On(b.Key).Grow(len(b.Items))
			for _, item := range b.Items {
				command.Add(c.KeyType.Format(keys[item]))
			}
			return command
		},
	})
}

// Union estimates the distinct keys of several counters, and writes nothing.
func Union(ctx context.Context, counters []*store.Store) (int64, error) {
	count, local := wire.Plain("pfcount"), len(counters) > 0
	for _, s := range counters {
		local = local && s.Client == counters[0].Client && s.Client.OneServer()
	}
	if !local {
		return merge(ctx, counters)
	}
	for _, s := range counters {
		v, err := s.View(ctx)
		if err != nil {
			return 0, err
		}
		count.Add(s.Name.Shard(v.Current.Tag, 0))
	}
	err := counters[0].Client.Do(ctx, count)
	if wire.WrongType(err) {
		return 0, store.Damaged("a key under "+counters[0].Root().Name.String(), "is not a HyperLogLog")
	}
	return count.Int(), err
}

// merge does in the client what PFCOUNT cannot do across cluster slots.
func merge(ctx context.Context, counters []*store.Store) (int64, error) {
	union := new(registers)
	for _, s := range counters {
		for p, err := range s.Walk(ctx, nil) {
			if err != nil {
				return 0, err
			}
			if !union.merge(p.Content[0]) {
				return 0, store.Damaged(p.Key, "is not a HyperLogLog")
			}
		}
	}
	return union.estimate(), nil
}
