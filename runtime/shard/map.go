package shard

import (
	"context"
	"errors"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/engine/counter"
	"github.com/shardgen/shardgen/internal/engine/records"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/runtime/layout"
)

// Map keeps values by key in buckets or in small HASHes. It is for generated code.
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
	return &Map[K, V]{newTable(c, codec, store.EngineOf[records.Map](c.store).Table())}
}

// In returns a partition.
func (m *Map[K, V]) In(parts ...Part) *Map[K, V] { return newMap(m.in(parts), m.codec) }

func (m *Map[K, V]) engine() records.Map { return store.EngineOf[records.Map](m.store) }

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
	ctx, w := m.watch(ctx, "GetMany", len(keys))
	defer w.end(&err)
	values, found, err := m.getMany(ctx, keys)
	return byKey(keys, values, found), err
}

// byKey returns the values that were found.
func byKey[K comparable, V any](keys []K, values []V, found []bool) map[K]V {
	all := make(map[K]V, countTrue(found))
	for i, key := range keys {
		if found[i] {
			all[key] = values[i]
		}
	}
	return all
}

// SetIfAbsent stores a value unless the key has one, and reports whether it did.
func (m *Map[K, V]) SetIfAbsent(ctx context.Context, key K, value V) (_ bool, err error) {
	ctx, w := m.watch(ctx, "SetIfAbsent", 1)
	defer w.end(&err)
	record, err := m.codec.encode(value)
	if err != nil {
		return false, m.failAt(key, err)
	}
	stored, err := m.records.Insert(ctx, m.keys.erase(key), record)
	return stored, m.failAt(key, err)
}

// Replace stores a value only if the key has one, and reports whether it did.
func (m *Map[K, V]) Replace(ctx context.Context, key K, value V) (_ bool, err error) {
	ctx, w := m.watch(ctx, "Replace", 1)
	defer w.end(&err)
	record, err := m.codec.encode(value)
	if err != nil {
		return false, m.failAt(key, err)
	}
	replaced, err := m.engine().Replace(ctx, m.keys.erase(key), record)
	return replaced, m.failAt(key, err)
}

// Update stores and returns what change makes of a key's value, or gives [ErrNotFound]. It calls
// change again when another writer gets in between. An error from change leaves the value alone.
// Concurrent calls for one key take turns, in the order in which they were made.
func (m *Map[K, V]) Update(ctx context.Context, key K, change func(*V) error) (V, error) {
	return m.update(ctx, "Update", key, change, failNotFound)
}

// Upsert is like [Map.Update], but starts from the zero value if the key has no value.
func (m *Map[K, V]) Upsert(ctx context.Context, key K, change func(*V) error) (V, error) {
	return m.update(ctx, "Upsert", key, change, startFromZero)
}

// bareValueID is the ID of the only field of a value that is no record.
const bareValueID = 1

// Incr adds to an integer value, which starts at zero, and returns the sum. A sum that does not fit
// is [ErrOutOfRange].
func (m *Map[K, V]) Incr(ctx context.Context, key K, delta int64) (V, error) {
	return m.incr(ctx, key, bareValueID, delta)
}

// IncrUpTo is like [Map.Incr], but adds only if the sum is at most limit. It returns the value as it then
// stands, and whether it added.
func (m *Map[K, V]) IncrUpTo(ctx context.Context, key K, delta, limit int64) (value V, added bool, err error) {
	ctx, w := m.watch(ctx, "IncrUpTo", 1)
	defer w.end(&err)
	step, err := counter.UpTo(m.store.Spec.Layout.Value.Field(bareValueID), delta, limit)
	if err != nil {
		return value, false, m.failAt(key, err)
	}
	record, err := m.records.Add(ctx, m.keys.erase(key), step)
	added = err == nil
	if added || errors.Is(err, counter.ErrAtLimit) {
		value, err = m.codec.Decode(record)
	}
	return value, added, m.failAt(key, err)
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
