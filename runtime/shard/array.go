package shard

import (
	"context"
	"fmt"
	"iter"
	"slices"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/engine/records"
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/runtime/layout"
)

// Array keeps a fixed-width record for every id below its capacity, zero until it is set. Other ids
// are [ErrOutOfRange]. It is for generated code.
type Array[K, V any] struct {
	table[K, V]
}

// OpenArray checks the store against spec, and creates it if it is new.
func OpenArray[K, V any](ctx context.Context, rdb redis.UniversalClient, spec *layout.Collection,
	keys Keys[K], codec Codec[V], options ...Option,
) (*Array[K, V], error) {
	return open(ctx, rdb, spec, keys, records.NewArray, options, func(c collection[K]) *Array[K, V] { return newArray(c, codec) })
}

func newArray[K, V any](c collection[K], codec Codec[V]) *Array[K, V] {
	return &Array[K, V]{newTable(c, codec, records.NewArray(c.store).Table())}
}

// In returns a partition.
func (a *Array[K, V]) In(parts ...Part) *Array[K, V] { return newArray(a.in(parts), a.codec) }

func (a *Array[K, V]) engine() records.Array { return records.NewArray(a.store) }

// Get returns an id's record.
func (a *Array[K, V]) Get(ctx context.Context, id K) (_ V, err error) {
	ctx, w := a.watch(ctx, "Get", 1)
	defer w.end(&err)
	value, _, err := a.load(ctx, id)
	return value, err
}

// GetMany returns the records of the ids, in order. With a [*BatchError] those that failed are zero.
func (a *Array[K, V]) GetMany(ctx context.Context, ids []K) (_ []V, err error) {
	ctx, w := a.watch(ctx, "GetMany", len(ids))
	defer w.end(&err)
	values, _, err := a.getMany(ctx, ids)
	return values, err
}

// SetMany stores a sequence of any length in bounded memory, and is fastest for consecutive ids. Of an id that repeats,
// the last record counts. Its error is a [*BatchError].
func (a *Array[K, V]) SetMany(ctx context.Context, entries iter.Seq2[K, V]) error {
	return setMany(ctx, &a.collection, entries, a.codec.Append, sink{put: a.stored.Put, putRun: a.engine().PutRun})
}

// Update stores and returns what change makes of an id's record. It calls change again when another
// writer gets in between. An error from change leaves the record alone.
func (a *Array[K, V]) Update(ctx context.Context, id K, change func(*V) error) (V, error) {
	return a.update(ctx, "Update", id, change, startFromZero)
}

// Delete zeroes a record and reports whether it was not zero. It creates no shard.
func (a *Array[K, V]) Delete(ctx context.Context, id K) (bool, error) {
	return atKey(ctx, &a.collection, "Delete", id, a.engine().Shards().Delete)
}

// MaxID returns the greatest id whose record is not zero, or [ErrNotFound].
func (a *Array[K, V]) MaxID(ctx context.Context) (_ K, err error) {
	ctx, w := a.watch(ctx, "MaxID", 0)
	defer w.end(&err)
	id, err := a.engine().Shards().MaxID(ctx)
	key, _ := a.restore(keytype.Key{Int: id}) // Every integer is a key.
	return key, a.fail(err)
}

// SetField writes one field as set leaves it in a zero record. Unless that is zero it also writes
// the field's parent, and zeroes the children that either leaves without meaning.
func (a *Array[K, V]) SetField(ctx context.Context, id K, fieldID int, set func(*V)) (err error) {
	ctx, w := a.watch(ctx, "SetField", 1)
	defer w.end(&err)
	var value V
	set(&value)
	record, err := a.codec.encode(value)
	if err != nil {
		return a.failAt(id, err)
	}
	fields, err := a.fieldAndParent(fieldID)
	if err != nil {
		return a.fail(err)
	}
	return a.failAt(id, a.engine().SetField(ctx, a.keys.erase(id), fields[0], record))
}

// IncrField adds to an integer field and returns the record. A sum that does not fit is
// [ErrOutOfRange].
func (a *Array[K, V]) IncrField(ctx context.Context, id K, fieldID int, delta int64) (V, error) {
	return a.incr(ctx, id, fieldID, delta)
}

// fieldAndParent returns a field and its parent, if it has one.
func (a *Array[K, V]) fieldAndParent(fieldID int) ([]*layout.Field, error) {
	record := &a.store.Spec.Layout.Value
	field := record.Field(fieldID)
	switch {
	case field == nil:
		return nil, fmt.Errorf("%w: there is no field %d; run go generate", ErrLayoutMismatch, fieldID)
	case field.Parent != 0:
		return []*layout.Field{field, record.Field(field.Parent)}, nil
	}
	return []*layout.Field{field}, nil
}

// CountBy counts an array's records that are not zero, by the enum or bool field that pick returns.
// It is for generated code.
func CountBy[K, V any, E comparable](ctx context.Context, a *Array[K, V], fieldID int, pick func(V) E) (_ map[E]int64, err error) {
	ctx, w := a.watch(ctx, "CountBy", 0)
	defer w.end(&err)
	fields, err := a.fieldAndParent(fieldID)
	if err != nil {
		return nil, a.fail(err)
	}
	tally, err := a.engine().Shards().Tally(ctx, fields)
	if err != nil {
		return nil, a.fail(err)
	}
	counts := make(map[E]int64, len(tally))
	for record, n := range tally {
		value, err := a.codec.Decode([]byte(record))
		if err != nil {
			return nil, a.fail(err)
		}
		counts[pick(value)] += n
	}
	return counts, nil
}

// countChunk bounds the records that [CountByOf] holds at once.
const countChunk = 128 << 10

// CountByOf is [CountBy] over some ids, each counted as often as it is listed. It is for generated code.
func CountByOf[K, V any, E comparable](ctx context.Context, a *Array[K, V], ids []K, pick func(V) E) (_ map[E]int64, err error) {
	ctx, w := a.watch(ctx, "CountByOf", len(ids))
	defer w.end(&err)
	counts := map[E]int64{}
	for chunk := range slices.Chunk(ids, countChunk) {
		values, found, err := a.getMany(ctx, chunk)
		if err != nil {
			return nil, err
		}
		for i, value := range values {
			if found[i] {
				counts[pick(value)]++
			}
		}
	}
	return counts, nil
}
