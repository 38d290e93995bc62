// Package records has the engines of maps and arrays, and what those two do alike. It works on bytes in
// the program's own layout, whichever layout the store has.
//
// Each write is first sent as if the store had the program's layout. Where the store has an older one,
// the write becomes a compare-and-set of the converted record.
package records

import (
	"context"
	"errors"
	"iter"

	"github.com/shardgen/shardgen/internal/engine/counter"
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/store"
)

// backend reads and writes records in the shards of some form. Put and Add fail with
// [store.ErrOtherLayout] unless the store has the program's layout.
type backend interface {
	Load(ctx context.Context, keys []keytype.Key, receive store.Receiver) store.Failures
	LoadOne(ctx context.Context, key keytype.Key) (store.Found, error)
	Put(ctx context.Context, keys []keytype.Key, records [][]byte) store.Failures
	Swap(ctx context.Context, keys []keytype.Key, swap store.Swap) ([]bool, store.Failures)
	Add(ctx context.Context, key keytype.Key, step counter.Step) ([]byte, error)
	All(ctx context.Context) iter.Seq2[store.Entry, error]
}

// Table is the records of a map or an array.
type Table struct {
	store   *store.Store
	backend backend
}

// NewTable returns the table of a store whose shards a backend reads and writes.
func NewTable(s *store.Store, b backend) Table { return Table{store: s, backend: b} }

// Load calls receive, perhaps concurrently, with the record of each key that has one.
func (t Table) Load(ctx context.Context, keys []keytype.Key, receive func(item int, record []byte) error) store.Failures {
	return t.backend.Load(ctx, keys, func(item int, g *store.Generation, record []byte) error {
		record, err := t.store.Upgrade(g, record)
		if err != nil || record == nil {
			return err
		}
		return receive(item, record)
	})
}

// LoadOne returns a key's record, or nil.
func (t Table) LoadOne(ctx context.Context, key keytype.Key) ([]byte, error) {
	found, err := t.backend.LoadOne(ctx, key)
	if err != nil || found.Gen == nil {
		return nil, err
	}
	return t.store.Upgrade(found.Gen, found.Record)
}

// loadInto puts each record that there is at its item's place in values.
func (t Table) loadInto(ctx context.Context, keys []keytype.Key, values [][]byte) store.Failures {
	return t.Load(ctx, keys, func(item int, record []byte) error {
		values[item] = record
		return nil
	})
}

// All yields every entry.
func (t Table) All(ctx context.Context) iter.Seq2[store.Entry, error] { return t.backend.All(ctx) }

// Put stores records. Of a key that repeats, the last one counts.
func (t Table) Put(ctx context.Context, keys []keytype.Key, records [][]byte) store.Failures {
	failures := t.backend.Put(ctx, keys, records)
	var toConvert []int
	for item, err := range failures {
		if errors.Is(err, store.ErrOtherLayout) {
			toConvert = append(toConvert, item)
			delete(failures, item)
		}
	}
	if toConvert == nil {
		return failures
	}
	overwrite := modification{table: t, keys: keys, blind: true, change: func(item int, _ []byte) ([]byte, error) {
		return append([]byte{}, records[item]...), nil
	}}
	return failures.Join(overwrite.run(ctx, toConvert))
}

var errPresent = errors.New("the key has a record")

// Insert stores a record unless the key has one, and reports whether it did.
func (t Table) Insert(ctx context.Context, key keytype.Key, record []byte) (bool, error) {
	packed, err := t.store.Packer.Pack(record)
	if err != nil {
		return false, err
	}
	swap := store.Swap{Layout: t.store.LayoutID, From: [][]byte{nil}, To: [][]byte{packed}}
	swapped, failures := t.backend.Swap(ctx, []keytype.Key{key}, swap)
	if !errors.Is(failures[0], store.ErrOtherLayout) {
		return swapped[0], failures[0]
	}
	err = t.Modify(ctx, key, func(stored []byte) ([]byte, error) {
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
	record, err := t.backend.Add(ctx, key, step)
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
		record := make([]byte, t.store.Spec.Layout.Value.Size())
		copy(record, stored)
		return record, change(record)
	})
}

// Modify replaces a record with what change makes of it. For both, nil is none. It calls change again for
// as long as another writer gets in between. Concurrent calls for one key take turns.
func (t Table) Modify(ctx context.Context, key keytype.Key, change func(record []byte) ([]byte, error)) error {
	m := modification{table: t, keys: []keytype.Key{key}, change: func(_ int, record []byte) ([]byte, error) {
		return change(record)
	}}
	return m.runInTurn(ctx, 0)
}
