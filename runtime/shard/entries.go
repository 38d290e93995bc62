package shard

import (
	"context"
	"iter"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/store"
)

// recordStore is an engine's records by key.
type recordStore interface {
	Load(ctx context.Context, keys []keytype.Key, receive func(item int, record []byte) error) store.Failures
	LoadOne(ctx context.Context, key keytype.Key) (record []byte, err error) // nil for none
	Put(ctx context.Context, keys []keytype.Key, records [][]byte) store.Failures
	All(ctx context.Context) iter.Seq2[store.Entry, error]
}

// entries is what the kinds that keep an encoded value for each key share.
type entries[K, V any] struct {
	collection[K]
	codec  Codec[V]
	stored recordStore
}

// load returns a key's value, and whether it has one.
func (e *entries[K, V]) load(ctx context.Context, key K) (value V, found bool, err error) {
	record, err := e.stored.LoadOne(ctx, e.keys.erase(key))
	if err == nil {
		value, err = e.codec.decodeOrZero(record)
	}
	return value, record != nil, e.failAt(key, err)
}

// get returns a key's value, or [ErrNotFound].
func (e *entries[K, V]) get(ctx context.Context, operation string, key K) (_ V, err error) {
	ctx, w := e.watch(ctx, operation, 1)
	defer w.end(&err)
	value, found, err := e.load(ctx, key)
	if err == nil && !found {
		return value, e.failAt(key, ErrNotFound)
	}
	return value, err
}

// getMany returns the keys' values in order, and which of the keys have one.
func (e *entries[K, V]) getMany(ctx context.Context, keys []K) ([]V, []bool, error) {
	values := make([]V, len(keys))
	found := make([]bool, len(keys))
	failures := e.stored.Load(ctx, e.keys.eraseAll(keys), func(item int, record []byte) error {
		value, err := e.codec.Decode(record)
		if err != nil {
			return err
		}
		values[item] = value
		found[item] = true
		return nil
	})
	return values, found, e.failBatch(keys, failures)
}

// Set stores a value.
func (e *entries[K, V]) Set(ctx context.Context, key K, value V) (err error) {
	ctx, w := e.watch(ctx, "Set", 1)
	defer w.end(&err)
	return e.put(ctx, e.stored, key, value)
}

func (e *entries[K, V]) put(ctx context.Context, to recordStore, key K, value V) error {
	record, err := e.codec.encode(value)
	if err != nil {
		return e.failAt(key, err)
	}
	failures := to.Put(ctx, []keytype.Key{e.keys.erase(key)}, [][]byte{record})
	return e.failAt(key, failures[0])
}

// SetMany stores a sequence of any length in bounded memory. Of a key that repeats, the last value
// counts. Its error is a [*BatchError].
func (e *entries[K, V]) SetMany(ctx context.Context, entries iter.Seq2[K, V]) error {
	return setMany(ctx, &e.collection, entries, e.codec.Append, sink{put: e.stored.Put})
}

// All yields every entry, a few shards at a time: an array's in the order of their ids, without its
// zero records. An entry that is present throughout appears exactly once. An error is yielded last.
func (e *entries[K, V]) All(ctx context.Context) iter.Seq2[Entry[K, V], error] {
	return decodeAll(ctx, &e.collection, e.stored.All, func(stored store.Entry) (Entry[K, V], error) {
		key, err := e.restore(stored.Key)
		if err != nil {
			return Entry[K, V]{}, err
		}
		value, err := e.codec.Decode(stored.Value)
		return Entry[K, V]{Key: key, Value: value}, e.failAt(key, err)
	})
}
