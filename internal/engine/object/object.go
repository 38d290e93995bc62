// Package object keeps each entry in a HASH of its own. That HASH has the form of a map's shard, whose
// fields are the ids of the properties that are not zero. So a long property leaves it a listpack too.
package object

import (
	"context"
	"embed"
	"errors"
	"iter"
	"math"
	"strconv"
	"time"

	"github.com/shardgen/shardgen/internal/engine/hashes"
	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/format/fields"
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
)

//go:embed lua
var lua embed.FS

var (
	library      = wire.Library{lua, hashes.Lua, store.Lua}
	setScript    = library.Script("set")
	deleteScript = library.Script("delete")
	dumpScript   = library.ReadScript("dump")
)

// Engine reads and writes the objects of a store.
type Engine struct{ store *store.Store }

// New returns the engine of a store.
func New(s *store.Store) Engine { return Engine{store: s} }

// Capabilities declares a kind that names its own keys.
func (e Engine) Capabilities() store.Capabilities {
	return store.Capabilities{Keys: &store.KeyUpkeep{Inspect: e.inspect, Dump: e.dump}}
}

// Get returns whole objects.
func (e Engine) Get(ctx context.Context, keys []keytype.Key) ([][]byte, store.Failures) {
	return store.GetEach(ctx, keys, e.Read)
}

// Put stores whole objects.
func (e Engine) Put(ctx context.Context, entries []store.Entry) store.Failures {
	return e.store.PutEach(ctx, entries, func(entry store.Entry, ttl time.Duration) error {
		return e.write(ctx, entry.Key, entry.Value, e.allProperties(), expiry{ttl: ttl, renew: true})
	})
}

// Remove deletes objects.
func (e Engine) Remove(ctx context.Context, keys []keytype.Key) store.Failures {
	return store.RemoveEach(ctx, keys, e.Delete)
}

// All finds the objects by scanning the keyspace.
func (e Engine) All(ctx context.Context) iter.Seq2[store.Entry, error] {
	return e.store.ScanEntries(ctx, e.Read, math.MaxInt)
}

// Delete removes an object and reports whether there was one.
func (e Engine) Delete(ctx context.Context, key keytype.Key) (bool, error) {
	_, name, err := e.store.LocateKey(ctx, store.Removing, key)
	if errors.Is(err, fault.ErrNotFound) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	remove := deleteScript.On(name).Once()
	err = e.store.Run(ctx, name, remove)
	return remove.Int() == 1, err
}

// Decode returns the record that the content of an object holds, and the ids in it that the layout lacks.
func (e Engine) Decode(key string, content []string) (record []byte, unknown []string, err error) {
	properties, err := hashes.DecodeByID(key, content)
	if err != nil {
		return nil, nil, err
	}
	r := e.record()
	byID := map[int][]byte{}
	for _, property := range properties {
		id := int(property.Key.Int)
		byID[id] = property.Value
		if r.Field(id) == nil {
			unknown = append(unknown, strconv.FormatUint(property.Key.Int, 10))
		}
	}
	parts := make([][]byte, len(r.Fields))
	for i, f := range r.Fields {
		parts[i] = byID[f.ID]
	}
	record, err = fields.Join(r, parts)
	return record, unknown, err
}

func (e Engine) inspect(ctx context.Context, b store.KeyBatch, stats *store.Stats) error {
	stats.Entries += int64(len(b.Keys))
	return e.store.Measure(ctx, stats, b.Keys)
}
