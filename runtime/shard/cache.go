package shard

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/engine/cache"
	"github.com/shardgen/shardgen/internal/engine/loads"
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/runtime/layout"
)

// Cache keeps values by key within a budget of memory, and may drop any of them. It is for generated code.
//
// A read gives a miss, or a value that no Set, Delete or Clear which had returned when the read began has replaced.
type Cache[K comparable, V any] struct {
	collection[K]
	codec  Codec[V]
	engine *cache.Cache
	loads  loads.Group[loaded[V]]
}

// OpenCache checks the store against spec, and creates it if it is new. That takes about a quarter of a second.
func OpenCache[K comparable, V any](ctx context.Context, rdb redis.UniversalClient, spec *layout.Collection,
	keys Keys[K], codec Codec[V], options ...Option,
) (*Cache[K, V], error) {
	return open(ctx, rdb, spec, keys, cache.New, options, func(c collection[K]) *Cache[K, V] {
		return &Cache[K, V]{collection: c, codec: codec, engine: store.EngineOf[*cache.Cache](c.store)}
	})
}

// results is what a lookup has found, by item.
type results[V any] struct {
	codec  *Codec[V]
	values []V
	found  []bool
}

func (c *Cache[K, V]) newResults(n int) results[V] {
	return results[V]{codec: &c.codec, values: make([]V, n), found: make([]bool, n)}
}

func (r results[V]) receive(item int, record []byte) error {
	value, err := r.codec.Decode(record)
	if err != nil {
		return err
	}
	r.values[item] = value
	r.found[item] = true
	return nil
}

// lookup reads keys, and notes their hits and misses in an event.
func (c *Cache[K, V]) lookup(ctx context.Context, keys []K, event *Event) (results[V], store.Failures) {
	r := c.newResults(len(keys))
	failures := c.engine.Lookup(ctx, c.keys.eraseAll(keys), r.receive)
	event.Hits = int(countTrue(r.found))
	event.Misses = len(keys) - len(failures) - event.Hits
	return r, failures
}

// Get returns a key's value, or [ErrNotFound] for a miss.
func (c *Cache[K, V]) Get(ctx context.Context, key K) (_ V, err error) {
	ctx, w := c.watch(ctx, "Get", 1)
	defer w.end(&err)
	r, failures := c.lookup(ctx, []K{key}, &w.event)
	err = failures[0]
	if err == nil && !r.found[0] {
		err = ErrNotFound
	}
	return r.values[0], c.failAt(key, err)
}

// GetMany returns the values of the keys that have one. With a [*BatchError] it returns the rest.
func (c *Cache[K, V]) GetMany(ctx context.Context, keys []K) (_ map[K]V, err error) {
	ctx, w := c.watch(ctx, "GetMany", len(keys))
	defer w.end(&err)
	r, failures := c.lookup(ctx, keys, &w.event)
	return byKey(keys, r.values, r.found), c.failBatch(keys, failures)
}

// Set stores a value. If it refuses the value, it removes the key's older one.
func (c *Cache[K, V]) Set(ctx context.Context, key K, value V) (err error) {
	ctx, w := c.watch(ctx, "Set", 1)
	defer w.end(&err)
	return c.failAt(key, c.set(ctx, key, value, 0))
}

// SetFor is like [Cache.Set], but the value expires after ttl in place of the collection's.
func (c *Cache[K, V]) SetFor(ctx context.Context, key K, value V, ttl time.Duration) (err error) {
	ctx, w := c.watch(ctx, "SetFor", 1)
	defer w.end(&err)
	if err := checkTTL(ttl); err != nil {
		return c.failAt(key, err)
	}
	return c.failAt(key, c.set(ctx, key, value, ttl))
}

func (c *Cache[K, V]) set(ctx context.Context, key K, value V, ttl time.Duration) error {
	record, err := c.codec.encode(value)
	if err != nil {
		return c.refuse(ctx, err, key)
	}
	return c.engine.Set(ctx, []keytype.Key{c.keys.erase(key)}, [][]byte{record}, ttl)[0]
}

// refuse deletes keys whose new values cannot be stored, since their older values are out of date. It returns the cause,
// and any failure to delete.
func (c *Cache[K, V]) refuse(ctx context.Context, cause error, keys ...K) error {
	_, failures := c.engine.Delete(ctx, c.keys.eraseAll(keys))
	for _, err := range failures {
		if !errors.Is(err, ErrOutOfRange) { // A key that is too long has no value.
			return fmt.Errorf("%w; an older value may be left: %w", cause, err)
		}
	}
	return cause
}

// SetMany is like [Cache.Set] for a sequence of any length, in bounded memory. Of a key that repeats, the last value
// counts. Its error wraps a [*BatchError].
func (c *Cache[K, V]) SetMany(ctx context.Context, entries iter.Seq2[K, V]) (err error) {
	ctx, w := c.watch(ctx, "SetMany", 0)
	defer w.end(&err)
	put := func(ctx context.Context, keys []keytype.Key, records [][]byte) store.Failures {
		return c.engine.Set(ctx, keys, records, 0)
	}
	err = stream(ctx, &c.collection, entries, c.codec.Append, sink{put: put}, &w.event)
	batch, ok := errors.AsType[*BatchError[K]](err)
	if !ok {
		return err
	}
	var refused []K
	for _, item := range batch.Failed {
		if errors.Is(item.Err, ErrOutOfRange) {
			refused = append(refused, item.Key)
		}
	}
	return c.refuse(ctx, err, refused...)
}

// Delete removes a key's value, in every version, and reports whether there was one. A load of the key that is under
// way then stores nothing.
func (c *Cache[K, V]) Delete(ctx context.Context, key K) (bool, error) {
	return c.flag(ctx, "Delete", key, c.engine.Delete)
}

// DeleteMany is like [Cache.Delete], and returns how many keys had a value. Its error is a [*BatchError].
func (c *Cache[K, V]) DeleteMany(ctx context.Context, keys []K) (int64, error) {
	deleted, err := c.flags(ctx, "DeleteMany", keys, c.engine.Delete)
	return countTrue(deleted), err
}

// Reshard gives the cache the schema's max_memory, or that of [MaxMemory], while it is in use. The cache starts again
// from empty unless its number of shards stays the same.
func (c *Cache[K, V]) Reshard(ctx context.Context, options ...MoveOption) error {
	return c.reshard(ctx, options)
}
