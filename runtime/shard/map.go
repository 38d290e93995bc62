package shard

import (
	"context"
	"fmt"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/engine/records"
	"github.com/shardgen/shardgen/runtime/layout"
)

// Map keeps values by key in small HASHes. It is for generated code.
type Map[K comparable, V any] struct {
	table[K, V]
}

// OpenMap checks the store against spec, and creates it if it is new.
func OpenMap[K comparable, V any](ctx context.Context, rdb redis.UniversalClient, spec *layout.Collection,
	keys Keys[K], codec Codec[V], options ...Option,
) (*Map[K, V], error) {
	return open(ctx, rdb, spec, keys, records.NewMap, options, func(c collection[K]) *Map[K, V] { return newMap(c, codec) })
}

func newMap[K comparable, V any](c collection[K], codec Codec[V]) *Map[K, V] {
	return &Map[K, V]{newTable(c, codec, records.NewMap(c.store).Table())}
}

// In returns a partition.
func (m *Map[K, V]) In(parts ...Part) *Map[K, V] { return newMap(m.in(parts), m.codec) }

func (m *Map[K, V]) engine() records.Map { return records.NewMap(m.store) }

// Get returns a key's value, or [ErrNotFound].
func (m *Map[K, V]) Get(ctx context.Context, key K) (V, error) {
	return m.get(ctx, "Get", key)
}

// Has reports whether a key has a value.
func (m *Map[K, V]) Has(ctx context.Context, key K) (bool, error) {
	return m.flag(ctx, "Has", key, m.engine().Has)
}

// GetMany returns the values of the keys that have one. With a [*BatchError] it returns the rest.
func (m *Map[K, V]) GetMany(ctx context.Context, keys []K) (_ map[K]V, err error) {
	defer m.watch(ctx, "GetMany", len(keys)).end(&err)
	values, found, err := m.getMany(ctx, keys)
	byKey := make(map[K]V, countTrue(found))
	for i, key := range keys {
		if found[i] {
			byKey[key] = values[i]
		}
	}
	return byKey, err
}

// SetFor stores a value that expires after ttl, in place of the collection's.
func (m *Map[K, V]) SetFor(ctx context.Context, key K, value V, ttl time.Duration) (err error) {
	defer m.watch(ctx, "SetFor", 1).end(&err)
	switch {
	case !m.store.Spec.Layout.Expires:
		return m.failAt(key, fmt.Errorf("%w: entries expire only where the schema has ttl", ErrOutOfRange))
	case ttl <= 0:
		return m.failAt(key, fmt.Errorf("%w: the time to live is %v, and must be positive; Delete removes an entry now", ErrOutOfRange, ttl))
	}
	v, err := m.store.View(ctx)
	if err == nil && !m.store.LayoutOf(v.Current).Expires {
		err = fmt.Errorf("%w: the store still has a layout without deadlines; run Migrate first", ErrMigrationPending)
	}
	if err != nil {
		return m.failAt(key, err)
	}
	return m.put(ctx, m.engine().WithTTL(ttl).Table(), key, value)
}

// SetIfAbsent stores a value unless the key has one, and reports whether it did.
func (m *Map[K, V]) SetIfAbsent(ctx context.Context, key K, value V) (_ bool, err error) {
	defer m.watch(ctx, "SetIfAbsent", 1).end(&err)
	record, err := m.codec.encode(value)
	if err != nil {
		return false, m.failAt(key, err)
	}
	stored, err := m.records.Insert(ctx, m.keys.erase(key), record)
	return stored, m.failAt(key, err)
}

// Update stores and returns what change makes of a key's value, or gives [ErrNotFound]. It calls
// change again when another writer gets in between. An error from change leaves the value alone.
// Concurrent calls for one key take turns, in the order in which they were made.
func (m *Map[K, V]) Update(ctx context.Context, key K, change func(*V) error) (V, error) {
	return m.update(ctx, key, change, failNotFound)
}

// Incr adds to an integer value, which starts at zero, and returns the sum. A sum that does not fit
// is [ErrOutOfRange].
func (m *Map[K, V]) Incr(ctx context.Context, key K, delta int64) (V, error) {
	const bareValueID = 1
	return m.incr(ctx, key, bareValueID, delta)
}

// Delete removes an entry and reports whether there was one.
func (m *Map[K, V]) Delete(ctx context.Context, key K) (bool, error) {
	return m.flag(ctx, "Delete", key, m.engine().Delete)
}

// DeleteMany removes entries and returns how many there were. Its error is a [*BatchError].
func (m *Map[K, V]) DeleteMany(ctx context.Context, keys []K) (int64, error) {
	deleted, err := m.flags(ctx, "DeleteMany", keys, m.engine().Delete)
	return countTrue(deleted), err
}

// Len counts the entries, with one short command a shard.
func (m *Map[K, V]) Len(ctx context.Context) (int64, error) { return m.len(ctx) }
