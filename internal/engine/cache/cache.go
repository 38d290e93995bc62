// Package cache is the engine of a cache: a map in buckets that evicts its own entries to keep to a budget of memory.
//
// Its shards are those of package buckets, with entries that have a length and a deadline. They differ in this:
//
//	record   is followed by a byte of flags: a mark, whether the entry is a token, and its version modulo 64
//	marker   the bytes of all buckets, their slack, the hand, the hits and the misses, in decimal, joined by ":"
//	expiry   the Redis key expires with its latest entry
//
// # Eviction
//
// Each shard has a budget, and keeps to it by the CLOCK algorithm. A hit marks its entry. While the shard is over its
// budget, a hand goes round the buckets: it drops the entries that have no mark, and clears the marks of the others.
// The budget is a shard's and not a bucket's, so that values of any size can fill it.
//
// # Tokens
//
// A miss that will load the value leaves a token in place of it. A write removes the values and the tokens that its key
// has in every version. A fill stores the loaded value only if its token is still there, so it cannot undo a write.
//
// The store's lease.go tells why a cache can lose any of its Redis keys.
package cache

import (
	"context"
	"embed"
	"sync/atomic"

	"github.com/shardgen/shardgen/internal/engine/buckets"
	"github.com/shardgen/shardgen/internal/engine/items"
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
)

//go:embed lua
var lua embed.FS

var library = wire.Library{lua, buckets.Lua, items.Lua, store.Lua}

// Each file describes its script's arguments and reply.
var (
	peekScript   = library.ReadScript("lookup")
	lookupScript = library.Script("lookup")
	putScript    = library.Script("put")
	fillScript   = library.Script("fill")
	purgeScript  = library.Script("purge")
)

// Cache is the engine of a cache.
type Cache struct {
	store   *store.Store
	version byte // as in the flags
	format  atomic.Pointer[format]
	outage  outage

	counted, reported counts // by this engine, and of those what it has added to the shards' counts
}

// New returns the engine of a store.
func New(s *store.Store) *Cache {
	return &Cache{store: s, version: byte(s.Spec.Layout.Version % store.CacheVersions)}
}

// Capabilities declares the cache's upkeep. It has no form, since no move copies its shards.
func (c *Cache) Capabilities() store.Capabilities {
	return store.Capabilities{Maintain: c.purge, Inspect: c.inspect}
}

// Get returns each key's record, or nil. It leaves no trace, and is no hit or miss.
func (c *Cache) Get(ctx context.Context, keys []keytype.Key) ([][]byte, store.Failures) {
	records := make([][]byte, len(keys))
	l := lookup{cache: c, keys: keys, receive: func(item int, record []byte) error {
		records[item] = record
		return nil
	}}
	return records, l.run(ctx, peek, nil)
}

func (c *Cache) purge(ctx context.Context, g *store.Generation) error {
	f := c.formatOf(g)
	return c.store.PurgeAll(ctx, g, func(shard uint64, key string, cursor int64) *wire.Command {
		return purgeScript.On(key, f.settings(shard), g.Buckets, cursor)
	})
}
