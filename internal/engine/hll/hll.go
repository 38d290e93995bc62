// Package hll keeps a HyperLogLog as a store of one shard, in Redis's own format. An element is its
// key as a person would write it, so a counter that was filled by hand can be merged in.
package hll

import (
	"context"
	"embed"
	"errors"
	"iter"
	"slices"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
)

// batchLimit keeps a command under a millisecond while the server's encoding is still sparse.
const batchLimit = 256

//go:embed lua
var lua embed.FS

var addScript = wire.Library{lua}.Script("add")

// Engine reads and writes a HyperLogLog.
type Engine struct{ store *store.Store }

// New returns the engine of a store.
func New(s *store.Store) Engine { return Engine{store: s} }

// Capabilities declares a shard that never moves, and that has no entries to decode.
func (Engine) Capabilities() store.Capabilities {
	return store.Capabilities{Forms: []store.Form{{
		Name: "hyperloglog", Live: store.RedisString, Frozen: store.RedisList, Buried: store.RedisSet,
		Fetch: func(key string) *wire.Command { return wire.Plain("get", key) },
		Empty: func(*store.Generation, uint64) []string { return []string{"PFADD"} },
		// PFCOUNT caches its result in the key, so Redis 7.0 refuses it in a read-only script. It replies 0
		// for an absent key, but a walk checks that its first shard exists. The one shard is always whole,
		// so it is never counted in the client.
		CountOnServer: func(section *store.Section) *wire.Command { return wire.Plain("pfcount", section.Key) },
		CountInClient: func(*store.Section) (int64, error) { return 0, errors.ErrUnsupported },
		Copy:          copyCounter,
	}}}
}

// copyCounter checks the one shard, and takes it as it is.
func copyCounter(_ *store.Generation, _ []uint64, sections []*store.Section) (store.Built, error) {
	counter := new(registers)
	if err := counter.mergeSection(sections[0]); err != nil {
		return store.Built{}, err
	}
	return store.Built{Commands: [][]string{{"SETRANGE", "0", sections[0].Content[0]}}, Entries: counter.estimate()}, nil
}

func (r *registers) mergeSection(section *store.Section) error {
	if !r.merge(section.Content[0]) {
		return store.Damaged(section.Key, "is not a HyperLogLog")
	}
	return nil
}

// Get gives an error for each key, since a HyperLogLog only counts.
func (e Engine) Get(_ context.Context, keys []keytype.Key) ([][]byte, store.Failures) {
	return e.store.NoLookups(len(keys))
}

// Put counts the entries' keys.
func (e Engine) Put(ctx context.Context, entries []store.Entry) store.Failures {
	return e.Add(ctx, store.KeysOf(entries))
}

// Remove is not supported.
func (e Engine) Remove(_ context.Context, keys []keytype.Key) store.Failures {
	return e.store.NoRemoval(len(keys))
}

// All gives an error, since the keys are not kept.
func (e Engine) All(context.Context) iter.Seq2[store.Entry, error] { return e.store.NoListing() }

// Add counts keys.
func (e Engine) Add(ctx context.Context, keys []keytype.Key) store.Failures {
	return e.store.Write(ctx, &store.Op{
		Keys: keys, Limit: batchLimit, Creates: true,
		Command: func(b store.Batch) *wire.Command {
			command := addScript.On(b.Key).Grow(len(b.Items))
			for _, item := range b.Items {
				command.Add(e.store.KeyType.Format(keys[item]))
			}
			return command
		},
	})
}

// Union estimates the distinct keys of several counters, and writes nothing.
func Union(ctx context.Context, counters []*store.Store) (int64, error) {
	together, err := onOneMaster(ctx, counters)
	if err != nil {
		return 0, err
	}
	if !together {
		return merge(ctx, counters)
	}
	n, err := countOnServer(ctx, counters)
	if wire.CrossSlot(err) { // A service can gain masters while it runs.
		return merge(ctx, counters)
	}
	return n, err
}

func onOneMaster(ctx context.Context, counters []*store.Store) (bool, error) {
	elsewhere := func(s *store.Store) bool { return s.Client != counters[0].Client }
	if len(counters) == 0 || slices.ContainsFunc(counters, elsewhere) {
		return false, nil
	}
	return counters[0].OneMaster(ctx)
}

func countOnServer(ctx context.Context, counters []*store.Store) (int64, error) {
	count := wire.Plain("pfcount")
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
		for section, err := range s.Walk(ctx) {
			if err == nil {
				err = union.mergeSection(section)
			}
			if err != nil {
				return 0, err
			}
		}
	}
	return union.estimate(), nil
}
