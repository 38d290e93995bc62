package shard

import (
	"context"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/engine/object"
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/runtime/layout"
)

// Object keeps each value in a small HASH of its own, one field a property. P is the type that names
// the properties by their IDs. It is for generated code.
type Object[K, V any, P ~int] struct {
	collection[K]
	codec Codec[V]
}

// OpenObject checks the store against spec, and creates it if it is new.
func OpenObject[P ~int, K, V any](ctx context.Context, rdb redis.UniversalClient, spec *layout.Collection,
	keys Keys[K], codec Codec[V], options ...Option,
) (*Object[K, V, P], error) {
	return open(ctx, rdb, spec, keys, object.New, options, func(c collection[K]) *Object[K, V, P] {
		return &Object[K, V, P]{c, codec}
	})
}

// In returns a partition.
func (o *Object[K, V, P]) In(parts ...Part) *Object[K, V, P] {
	return &Object[K, V, P]{o.in(parts), o.codec}
}

func (o *Object[K, V, P]) engine() object.Engine { return object.New(o.store) }

// Get returns a whole object, or [ErrNotFound].
func (o *Object[K, V, P]) Get(ctx context.Context, key K) (V, error) {
	return o.get(ctx, "Get", key, o.engine().Read)
}

// GetProperties returns an object of which only the given properties, and their parents, are filled in.
func (o *Object[K, V, P]) GetProperties(ctx context.Context, key K, properties ...P) (V, error) {
	return o.get(ctx, "GetProperties", key, func(ctx context.Context, key keytype.Key) ([]byte, error) {
		return o.engine().ReadProperties(ctx, key, ids(properties))
	})
}

func (o *Object[K, V, P]) get(ctx context.Context, operation string, key K, read store.Getter) (value V, err error) {
	ctx, w := o.watch(ctx, operation, 1)
	defer w.end(&err)
	record, err := read(ctx, o.keys.erase(key))
	if err == nil {
		value, err = o.codec.Decode(record)
	}
	return value, o.failAt(key, err)
}

// Set writes every property that this program knows, and renews the time to live.
func (o *Object[K, V, P]) Set(ctx context.Context, key K, value V) error {
	return o.set(ctx, "Set", key, value, o.engine().Write)
}

// SetProperties writes the given properties of value in one step, and creates the object if need be.
// A child enum that is not zero brings its parent along, and a parent zeroes the children that are not
// given. The time to live keeps running.
func (o *Object[K, V, P]) SetProperties(ctx context.Context, key K, value V, properties ...P) error {
	return o.set(ctx, "SetProperties", key, value, func(ctx context.Context, key keytype.Key, record []byte) error {
		return o.engine().WriteProperties(ctx, key, record, ids(properties))
	})
}

func (o *Object[K, V, P]) set(ctx context.Context, operation string, key K, value V,
	write func(context.Context, keytype.Key, []byte) error,
) (err error) {
	ctx, w := o.watch(ctx, operation, 1)
	defer w.end(&err)
	record, err := o.codec.encode(value)
	if err == nil {
		err = write(ctx, o.keys.erase(key), record)
	}
	return o.failAt(key, err)
}

// Delete removes an object and reports whether there was one.
func (o *Object[K, V, P]) Delete(ctx context.Context, key K) (bool, error) {
	return atKey(ctx, &o.collection, "Delete", key, o.engine().Delete)
}

func ids[P ~int](properties []P) []int {
	ids := make([]int, len(properties))
	for i, p := range properties {
		ids[i] = int(p)
	}
	return ids
}
