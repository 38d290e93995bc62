package shard

import (
	"context"
	"fmt"

	"github.com/shardgen/shardgen/internal/engine/counter"
	"github.com/shardgen/shardgen/internal/engine/records"
	"github.com/shardgen/shardgen/internal/format/fields"
)

// table is what a [Map] and an [Array] share.
type table[K, V any] struct {
	entries[K, V]
	records records.Table
}

func newTable[K, V any](c collection[K], codec Codec[V], t records.Table) table[K, V] {
	return table[K, V]{entries: entries[K, V]{collection: c, codec: codec, stored: t}, records: t}
}

// whenMissing is what an update does for a key that has no value.
type whenMissing int

const (
	failNotFound whenMissing = iota
	startFromZero
)

// update runs change on a key's value, and stores the result. It returns an error of change as it is.
func (t *table[K, V]) update(ctx context.Context, operation string, key K, change func(*V) error, missing whenMissing) (_ V, err error) {
	ctx, w := t.watch(ctx, operation, 1)
	defer w.end(&err)
	var value, zero V
	var changeErr error
	err = t.records.Modify(ctx, t.keys.erase(key), func(old []byte) (record []byte, err error) {
		switch {
		case old != nil:
			value, err = t.codec.Decode(old)
		case missing == failNotFound:
			err = ErrNotFound
		default:
			value = zero
		}
		if err != nil {
			return nil, err
		}
		changeErr = change(&value)
		if changeErr != nil {
			return nil, changeErr
		}
		record, err = t.encodeChanged(value, old)
		if err != nil {
			return nil, err
		}
		value, err = t.codec.Decode(record) // The caller gets the value as it was rounded.
		return record, err
	})
	switch {
	case changeErr != nil:
		return zero, changeErr
	case err != nil:
		return zero, t.failAt(key, err)
	}
	return value, nil
}

// encodeChanged encodes what an update has made of an old record, which may be nil. In an extensible record, a field that
// the update has left alone may be past its max.
func (t *table[K, V]) encodeChanged(value V, old []byte) ([]byte, error) {
	record, err := t.codec.encode(value)
	if err == nil || old == nil || t.codec.AppendPastMax == nil {
		return record, err
	}
	record, err = t.codec.AppendPastMax(value, nil)
	if err != nil {
		return nil, err
	}
	return record, fields.CheckChanged(&t.store.Spec.Layout.Value, record, old)
}

func (t *table[K, V]) incr(ctx context.Context, key K, fieldID int, delta int64) (value V, err error) {
	ctx, w := t.watch(ctx, "Incr", 1)
	defer w.end(&err)
	step, err := counter.New(t.store.Spec.Layout.Value.Field(fieldID), delta)
	if err != nil {
		return value, t.failAt(key, err)
	}
	record, err := t.records.Add(ctx, t.keys.erase(key), step)
	if err != nil {
		return value, t.failAt(key, err)
	}
	value, err = t.codec.Decode(record)
	if err != nil {
		err = fmt.Errorf("%w: the sum was stored, but its record cannot be read: %w", ErrOutcomeUnknown, err)
	}
	return value, t.failAt(key, err)
}
