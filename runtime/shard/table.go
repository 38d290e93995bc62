package shard

import (
	"cmp"
	"context"
	"iter"

	"github.com/shardgen/shardgen/internal/engine/counter"
	"github.com/shardgen/shardgen/internal/engine/records"
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/store"
)

// table is what a [Map] and an [Array] share.
type table[K, V any] struct {
	collection[K]
	codec   Codec[V]
	records records.Table
}

func newTable[K, V any](c collection[K], codec Codec[V], backend records.Backend) table[K, V] {
	return table[K, V]{collection: c, codec: codec, records: records.Table{Store: c.store, Backend: backend}}
}

// get returns a key's value. If it has none, that is the zero value and missing, which may be nil.
func (t *table[K, V]) get(ctx context.Context, operation string, key K, missing error) (value V, err error) {
	defer t.watch(ctx, operation, 1).end(&err)
	failure := t.records.Load(ctx, []keytype.Key{t.keys.erase(key)}, func(_ int, record []byte) (err error) {
		value, err = t.codec.Decode(record)
		missing = nil
		return err
	})[0]
	return value, t.failAt(key, cmp.Or(failure, missing))
}

// getMany returns the keys' values in order, and which of them have one.
func (t *table[K, V]) getMany(ctx context.Context, keys []K) (values []V, found []bool, err error) {
	values, found = make([]V, len(keys)), make([]bool, len(keys))
	failures := t.records.Load(ctx, t.keys.eraseAll(keys), func(item int, record []byte) error {
		value, err := t.codec.Decode(record)
		if err == nil {
			values[item], found[item] = value, true
		}
		return err
	})
	return values, found, t.failBatch(keys, failures)
}

// Set stores a value.
func (t *table[K, V]) Set(ctx context.Context, key K, value V) (err error) {
	defer t.watch(ctx, "Set", 1).end(&err)
	record, err := t.codec.encode(value)
	if err == nil {
		err = t.records.Put(ctx, []keytype.Key{t.keys.erase(key)}, [][]byte{record})[0]
	}
	return t.failAt(key, err)
}

// SetMany stores a sequence of any length in bounded memory. Of a key that repeats, the last value
// counts. Its error is a [*BatchError].
func (t *table[K, V]) SetMany(ctx context.Context, entries iter.Seq2[K, V]) error {
	return stream(ctx, &t.collection, entries, t.codec.Append, t.records.Put)
}

// update runs change on the stored value, or on the zero value if missing is nil, and stores the
// result. It returns an error of change as it is.
func (t *table[K, V]) update(ctx context.Context, key K, change func(*V) error, missing error) (_ V, err error) {
	defer t.watch(ctx, "Update", 1).end(&err)
	var value, zero V
	var refusal error
	err = t.records.Modify(ctx, t.keys.erase(key), func(record []byte) (_ []byte, err error) {
		if value, err = zero, missing; record != nil {
			value, err = t.codec.Decode(record)
		}
		if err != nil {
			return nil, err
		}
		if refusal = change(&value); refusal != nil {
			return nil, refusal
		}
		if record, err = t.codec.encode(value); err == nil {
			value, err = t.codec.Decode(record) // as rounded
		}
		return record, err
	})
	switch {
	case refusal != nil:
		return zero, refusal
	case err != nil:
		return zero, t.failAt(key, err)
	}
	return value, nil
}

func (t *table[K, V]) incr(ctx context.Context, key K, fieldID int, delta int64) (value V, err error) {
	defer t.watch(ctx, "Incr", 1).end(&err)
	step, err := counter.New(t.store.Spec.Layout.Value.Field(fieldID), delta)
	var record []byte
	if err == nil {
		record, err = t.records.Add(ctx, t.keys.erase(key), step)
	}
	if err == nil {
		value, err = t.codec.Decode(record)
	}
	return value, t.failAt(key, err)
}

// All yields every entry, a few shards at a time: an array's in the order of their ids, without its
// zero records. An entry that is present throughout appears exactly once. An error is yielded last.
func (t *table[K, V]) All(ctx context.Context) iter.Seq2[Entry[K, V], error] {
	return each(ctx, &t.collection, t.records.Backend.All(ctx), func(stored store.Entry) (Entry[K, V], error) {
		key := t.keys.restore(stored.Key)
		value, err := t.codec.Decode(stored.Value)
		return Entry[K, V]{Key: key, Value: value}, t.failAt(key, err)
	})
}
