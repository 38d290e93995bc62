package records

import (
	"context"
	"errors"
	"iter"
	"slices"

	"github.com/shardgen/shardgen/internal/engine/ranges"
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/runtime/layout"
)

// Array is the engine of an array.
type Array struct {
	store  *store.Store
	shards ranges.Table
}

// NewArray returns the engine of a store.
func NewArray(s *store.Store) Array { return Array{store: s, shards: ranges.NewTable(s)} }

// Capabilities declares string shards.
func (a Array) Capabilities() store.Capabilities {
	return store.Capabilities{Forms: []store.Form{a.shards.Form()}}
}

// Table returns the array's records.
func (a Array) Table() Table { return NewTable(a.store, a.shards) }

// Shards returns the operations that only string shards have.
func (a Array) Shards() ranges.Table { return a.shards }

// Get returns each id's record, which is zero until it is set.
func (a Array) Get(ctx context.Context, keys []keytype.Key) ([][]byte, store.Failures) {
	zero := make([]byte, a.store.Spec.Layout.Value.Size())
	values := slices.Repeat([][]byte{zero}, len(keys))
	return values, a.Table().loadInto(ctx, keys, values)
}

// Put stores entries.
func (a Array) Put(ctx context.Context, entries []store.Entry) store.Failures {
	return a.Table().Put(ctx, store.KeysOf(entries), store.ValuesOf(entries))
}

// PutRun stores the records of consecutive ids, which lie side by side.
func (a Array) PutRun(ctx context.Context, firstID uint64, records []byte) store.Failures {
	rest, failures := a.shards.PutRun(ctx, firstID, records)
	size := a.store.Spec.Layout.Value.Size()
	entries := make([]store.Entry, len(rest))
	for i, item := range rest {
		entries[i] = store.Entry{Key: keytype.Key{Int: firstID + uint64(item)}, Value: records[item*size:][:size]}
	}
	for i, err := range a.Put(ctx, entries) {
		failures[rest[i]] = err
	}
	return failures
}

// Remove sets records to zero.
func (a Array) Remove(ctx context.Context, keys []keytype.Key) store.Failures {
	zero := make([]byte, a.store.Spec.Layout.Value.Size())
	return a.Table().Put(ctx, keys, slices.Repeat([][]byte{zero}, len(keys)))
}

// All yields the records that are not zero, in the order of their ids.
func (a Array) All(ctx context.Context) iter.Seq2[store.Entry, error] { return a.shards.All(ctx) }

// SetField copies one field from a record that is otherwise zero, as [ranges.FieldWrite] describes.
func (a Array) SetField(ctx context.Context, key keytype.Key, field *layout.Field, record []byte) error {
	write := ranges.NewFieldWrite(&a.store.Spec.Layout.Value, field, record)
	err := a.shards.PutField(ctx, key, write)
	if errors.Is(err, store.ErrOtherLayout) {
		return a.Table().Edit(ctx, key, write.Apply)
	}
	return err
}
