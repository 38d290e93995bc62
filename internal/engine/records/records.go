// Package records holds what maps and arrays do alike, on bytes in the program's own layout, whichever
// layout the store has.
//
// Each write is first sent as if the store had the program's layout. Where it has an older one, the
// write becomes a compare-and-set of the converted record.
package records

import (
	"context"
	"errors"
	"iter"

	"github.com/shardgen/shardgen/internal/engine/counter"
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/store"
)

// Backend is a hashes.Table or a ranges.Array. Put and Add fail with [store.ErrOtherLayout] unless
// the store has the program's layout.
type Backend interface {
	Load(ctx context.Context, keys []keytype.Key, found store.Found) store.Failures
	Put(ctx context.Context, keys []keytype.Key, records [][]byte) store.Failures
	Swap(ctx context.Context, keys []keytype.Key, swap store.Swap) ([]bool, store.Failures)
	Add(ctx context.Context, key keytype.Key, step counter.Step) ([]byte, error)
	All(ctx context.Context) iter.Seq2[store.Entry, error]
}

// Table is a store and its backend.
type Table struct {
	Store   *store.Store
	Backend Backend
}

// Load calls found, perhaps concurrently, with the record of each key that has one.
func (t Table) Load(ctx context.Context, keys []keytype.Key, found func(item int, record []byte) error) store.Failures {
	return t.Backend.Load(ctx, keys, func(item int, g *store.Generation, record []byte) error {
		record, err := t.Store.Upgrade(g, record)
		if err != nil || record == nil {
			return err
		}
		return found(item, record)
	})
}

// Put stores records. Of a key that repeats, the last one counts.
func (t Table) Put(ctx context.Context, keys []keytype.Key, records [][]byte) store.Failures {
	failures := t.Backend.Put(ctx, keys, records)
	var items []int
	for item, err := range failures {
		if errors.Is(err, store.ErrOtherLayout) {
			items = append(items, item)
			delete(failures, item)
		}
	}
	if items == nil {
		return failures
	}
	return failures.Join(t.modify(ctx, keys, items, true, func(item int, _ []byte) ([]byte, error) {
		return append([]byte{}, records[item]...), nil
	}))
}

var errPresent = errors.New("the key has a record")

// Insert stores a record unless the key has one, and reports whether it did.
func (t Table) Insert(ctx context.Context, key keytype.Key, record []byte) (bool, error) {
	swap := store.Swap{Layout: t.Store.LayoutID, From: [][]byte{nil}, To: [][]byte{record}}
	swapped, failures := t.Backend.Swap(ctx, []keytype.Key{key}, swap)
	if !errors.Is(failures[0], store.ErrOtherLayout) {
		return swapped[0], failures[0]
	}
	err := t.Modify(ctx, key, func(stored []byte) ([]byte, error) {
		if stored != nil {
			return nil, errPresent
		}
		return record, nil
	})
	if errors.Is(err, errPresent) {
		return false, nil
	}
	return err == nil, err
}

// Add increments a field of a fixed-width record, which starts as zero, and returns the record.
func (t Table) Add(ctx context.Context, key keytype.Key, step counter.Step) ([]byte, error) {
	record, err := t.Backend.Add(ctx, key, step)
	if errors.Is(err, store.ErrOtherLayout) {
		err = t.Edit(ctx, key, func(stored []byte) error {
			record = stored
			return step.Apply(stored)
		})
	}
	return record, err
}

// Edit is like [Table.Modify] for a fixed-width record, which starts as zero and is changed in place.
func (t Table) Edit(ctx context.Context, key keytype.Key, change func(record []byte) error) error {
	return t.Modify(ctx, key, func(stored []byte) ([]byte, error) {
		record := make([]byte, t.Store.Spec.Layout.Value.Size())
		copy(record, stored)
		return record, change(record)
	})
}

// Modify replaces a record, or nil for none, with what change makes of it. It calls change again for
// as long as another writer gets in between.
func (t Table) Modify(ctx context.Context, key keytype.Key, change func(record []byte) ([]byte, error)) error {
	return t.modify(ctx, []keytype.Key{key}, []int{0}, false, func(_ int, record []byte) ([]byte, error) { return change(record) })[0]
}
