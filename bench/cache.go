package main

import (
	"context"
	"errors"
	"iter"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/bench/data"
	"github.com/shardgen/shardgen/examples/packages/debian"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/runtime/shard"
	"github.com/shardgen/shardgen/schema"
)

// cacheRepository is a cache with text keys.
type cacheRepository[V any] interface {
	GetOrLoad(context.Context, string, func(context.Context, string) (V, error)) (V, error)
	GetOrLoadMany(context.Context, []string, func(context.Context, []string) (map[string]V, error)) (map[string]V, error)
	GetMany(context.Context, []string) (map[string]V, error)
	Set(context.Context, string, V) error
	SetMany(context.Context, iter.Seq2[string, V]) error
	Stats(context.Context) (shard.Stats, error)
	Reshard(context.Context, ...shard.MoveOption) error
}

// A cacheOpener opens an empty cache with some max_memory.
type cacheOpener[V any] func(ctx context.Context, rdb *redis.Client, maxMemory int64) (cacheRepository[V], error)

func cacheOf[V, P any, R cacheRepository[V]](open openFunc[P, R], pin P) cacheOpener[V] {
	return func(ctx context.Context, rdb *redis.Client, maxMemory int64) (cacheRepository[V], error) {
		r, err := open(ctx, rdb, pin)
		if err != nil {
			return nil, err
		}
		return r, r.Reshard(ctx, shard.MaxMemory(max(maxMemory, route.MinCacheMemory)))
	}
}

var (
	shortTexts = cacheOf[string](data.OpenRecent, data.RecentV1)
	anyTexts   = cacheOf[string](data.OpenAnySize, data.AnySizeV1)
)

// packageCache is what generated code would open if the example's schema had a cache in place of its map.
func packageCache(ctx context.Context, rdb *redis.Client, maxMemory int64) (cacheRepository[debian.Package], error) {
	loaded, err := schema.Load(packageSchema)
	if err != nil {
		return nil, err
	}
	spec := loaded.Collections[0].Spec
	spec.Layout.Kind = layout.Cache
	spec.Layout.Expires = true
	spec.TTL = time.Hour
	spec.MaxMemory = max(maxMemory, route.MinCacheMemory)
	codec := shard.Codec[debian.Package]{
		Append: debian.Package.AppendBinary,
		Decode: func(src []byte) (p debian.Package, err error) { return p, p.UnmarshalBinary(src) },
	}
	return shard.OpenCache(ctx, rdb, &spec, shard.TextKeys[string](), codec)
}

func itemKey(id uint32) string { return "item:" + decimal(id) }

var errMissed = errors.New("the cache has missed an entry that should fit")

// hitsOnly is a cache that holds the whole dataset.
type hitsOnly struct {
	cache cacheRepository[string]
	key   func(uint32) string
}

var _ preloader[string] = hitsOnly{}

func openHitsOnly(open cacheOpener[string], maxMemory int64, key func(uint32) string) opener[string] {
	return func(ctx context.Context, rdb *redis.Client) (store[string], error) {
		cache, err := open(ctx, rdb, maxMemory)
		return hitsOnly{cache, key}, err
	}
}

func (h hitsOnly) Get(ctx context.Context, id uint32) (string, error) {
	return h.cache.GetOrLoad(ctx, h.key(id), func(context.Context, string) (none string, _ error) { return none, errMissed })
}

func (h hitsOnly) Set(ctx context.Context, id uint32, value string) error {
	return h.cache.Set(ctx, h.key(id), value)
}

func (h hitsOnly) SetMany(ctx context.Context, entries iter.Seq2[uint32, string]) error {
	return h.cache.SetMany(ctx, func(yield func(string, string) bool) {
		for id, value := range entries {
			if !yield(h.key(id), value) {
				return
			}
		}
	})
}

// preload also reads seven entries in eight, so that about as many hits write a mark as in a cache that is in use.
func (h hitsOnly) preload(ctx context.Context, entries iter.Seq2[uint32, string]) error {
	if err := h.SetMany(ctx, entries); err != nil {
		return err
	}
	var marked []string
	for id := range entries {
		if id%8 != 0 {
			marked = append(marked, h.key(id))
		}
	}
	_, err := h.cache.GetMany(ctx, marked)
	return err
}

func (h hitsOnly) fetch(ctx context.Context, ids []uint32) (func(int) string, error) {
	keys := keysOf(ids, h.key)
	values, err := h.cache.GetMany(ctx, keys)
	return func(i int) string { return values[keys[i]] }, err
}

// timeAndGet shows what any script costs a hit: it only asks the time, and reads one value.
var timeAndGet = redis.NewScript("redis.call('TIME') return redis.call('GET', KEYS[1])")

type scripted struct{ plain[string] }

func byBareScript(ctx context.Context, rdb *redis.Client) (store[string], error) {
	keys, err := aKeyEach(asIs, itemKey)(ctx, rdb)
	return scripted{keys.(plain[string])}, err
}

func (s scripted) Get(ctx context.Context, id uint32) (string, error) {
	return timeAndGet.Run(ctx, s.rdb, []string{itemKey(id)}).Text()
}

// cacheSuite times a cache that is nearly full, but has evicted nothing.
func cacheSuite(c config, name string, open cacheOpener[string]) *suite {
	const entries, bytesAnEntry = 100_000, 150
	size := c.scaled(entries)
	maxMemory := max(int64(size)*bytesAnEntry, 1<<20)
	f := &field[string]{config: c, dataset: texts(varyingFrom)(size), entrants: []*entrant[string]{
		{name: plainKeys, open: aKeyEach(asIs, itemKey)},
		{name: bareScript, open: byBareScript},
		{name: shardgen, open: openHitsOnly(open, maxMemory, itemKey)},
	}}
	s := f.suite(name, "%d values of 50 to 150 bytes, in "+name, f.getMany("GetMany"), f.overwrite(), f.get(), f.set())
	s.charted = false
	return s
}
