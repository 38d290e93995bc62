package shard

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/runtime/layout"
)

// collection is what every kind has.
type collection[K any] struct {
	store *store.Store
	keys  Keys[K]
}

func open[K any](ctx context.Context, rdb redis.UniversalClient, spec *layout.Collection, keys Keys[K],
	family store.Family, options []Option,
) (collection[K], error) {
	var o store.Options
	for _, option := range options {
		option(&o)
	}
	s, err := store.Open(ctx, rdb, spec, family, o)
	if err != nil {
		return collection[K]{}, fmt.Errorf("open %s: %w", spec.Name, err)
	}
	return collection[K]{store: s, keys: keys}, nil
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

func (c *collection[K]) quote(key K) string { return c.store.KeyType.Quote(c.keys.erase(key)) }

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

// Clear deletes every entry.
func (c *collection[K]) Clear(ctx context.Context) error { return c.fail(c.store.Clear(ctx)) }

func count(flags []bool) (n int64) {
	for _, flag := range flags {
		if flag {
			n++
		}
	}
	return n
}
