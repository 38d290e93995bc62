package shard

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
	"github.com/shardgen/shardgen/runtime/layout"
)

// collection is what every kind has.
type collection[K any] struct {
	store    *store.Store
	keys     Keys[K]
	watchers *watchers // or nil
}

// open opens a store, and has wrap make it a collection of some kind.
func open[K, C any, E store.Engine](ctx context.Context, rdb redis.UniversalClient, spec *layout.Collection, keys Keys[K],
	newEngine func(*store.Store) E, options []Option, wrap func(collection[K]) *C,
) (_ *C, err error) {
	var o settings
	for _, option := range options {
		option(&o)
	}
	ctx, w := o.watchOpen(ctx, spec.Name)
	defer w.end(&err)
	s, err := store.Open(ctx, wire.Wrap(rdb), spec, newEngine, o.Options)
	if err != nil {
		return nil, fmt.Errorf("open %s: %w", spec.Name, err)
	}
	return wrap(collection[K]{store: s, keys: keys, watchers: o.watchers()}), nil
}

// fail names the collection in an error, which may be nil.
func (c *collection[K]) fail(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", c.store.Spec.Name, err)
}

// failAt names the collection and a key in an error, which may be nil.
func (c *collection[K]) failAt(key K, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: key %s: %w", c.store.Spec.Name, c.quote(key), err)
}

func (c *collection[K]) quote(key K) string {
	return route.KeyTypeOf(c.store.Spec.Layout).Quote(c.keys.erase(key))
}

// restore gives a stored key its Go type.
func (c *collection[K]) restore(stored keytype.Key) (K, error) {
	key, err := keytype.Codec[K](c.keys).Restore(stored)
	return key, c.fail(err)
}

func (c *collection[K]) newBatchError() *BatchError[K] {
	return &BatchError[K]{collection: c.store.Spec.Name}
}

// noteAll records failures in the order of their items.
func (c *collection[K]) noteAll(e *BatchError[K], failures store.Failures, key func(item int) K) {
	for _, item := range slices.Sorted(maps.Keys(failures)) {
		e.note(key(item), failures[item], c.quote)
	}
}

// failBatch returns the error of a batch of keys, or nil.
func (c *collection[K]) failBatch(keys []K, failures store.Failures) error {
	if len(failures) == 0 {
		return nil
	}
	e := c.newBatchError()
	c.noteAll(e, failures, func(item int) K { return keys[item] })
	return e
}

// Stats visits every shard, of every partition if this is the whole collection.
func (c *collection[K]) Stats(ctx context.Context) (_ Stats, err error) {
	ctx, w := c.watch(ctx, "Stats", 0)
	defer w.end(&err)
	stats, err := c.store.Stats(ctx)
	return Stats(stats), c.fail(err)
}

func (c *collection[K]) len(ctx context.Context) (int64, error) {
	return c.count(ctx, "Len", c.store.Len)
}

// count runs an operation that answers with a number.
func (c *collection[K]) count(ctx context.Context, operation string, run func(context.Context) (int64, error)) (n int64, err error) {
	ctx, w := c.watch(ctx, operation, 0)
	defer w.end(&err)
	n, err = run(ctx)
	if err != nil {
		return 0, c.fail(err)
	}
	return n, nil
}

// do runs an operation on the whole collection.
func (c *collection[K]) do(ctx context.Context, operation string, run func(context.Context) error) (err error) {
	ctx, w := c.watch(ctx, operation, 0)
	defer w.end(&err)
	return c.fail(run(ctx))
}

// atKey runs an operation on one key.
func atKey[K, T any](ctx context.Context, c *collection[K], operation string, key K, run func(context.Context, keytype.Key) (T, error)) (result T, err error) {
	ctx, w := c.watch(ctx, operation, 1)
	defer w.end(&err)
	result, err = run(ctx, c.keys.erase(key))
	return result, c.failAt(key, err)
}

// flag runs a batch operation for one key.
func (c *collection[K]) flag(ctx context.Context, operation string, key K, run flagger) (_ bool, err error) {
	ctx, w := c.watch(ctx, operation, 1)
	defer w.end(&err)
	flags, failures := run(ctx, []keytype.Key{c.keys.erase(key)})
	return flags[0], c.failAt(key, failures[0])
}

// flags runs a batch operation. Where it fails for a key, the flag is false.
func (c *collection[K]) flags(ctx context.Context, operation string, keys []K, run flagger) (_ []bool, err error) {
	ctx, w := c.watch(ctx, operation, len(keys))
	defer w.end(&err)
	flags, failures := run(ctx, c.keys.eraseAll(keys))
	return flags, c.failBatch(keys, failures)
}

// flagger is an operation that answers yes or no for each key.
type flagger func(context.Context, []keytype.Key) ([]bool, store.Failures)

// Clear deletes every entry, of every partition if this is the whole collection.
func (c *collection[K]) Clear(ctx context.Context) error {
	return c.do(ctx, "Clear", c.store.Clear)
}

func countTrue(flags []bool) (n int64) {
	for _, flag := range flags {
		if flag {
			n++
		}
	}
	return n
}
