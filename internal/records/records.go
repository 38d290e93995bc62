// Package records holds what maps and arrays do alike, on bytes.
package records

import (
	"bytes"
	"context"
	"iter"

	"github.com/shardgen/shardgen/internal/counter"
	"github.com/shardgen/shardgen/internal/route"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
)

// Backend is a hashes.Table or a ranges.Array.
type Backend interface {
	Load(ctx context.Context, keys []route.Key, found store.Found) store.Failures
	Put(ctx context.Context, keys []route.Key, records [][]byte) store.Failures
	Swap(ctx context.Context, keys []route.Key, from, to [][]byte) ([]bool, store.Failures)
	Add(ctx context.Context, key route.Key, step counter.Step) ([]byte, error)
	All(ctx context.Context) iter.Seq2[store.Entry, error]
	Writable() error
}

// Modify replaces a record, or nil for none, with what change makes of it. It calls change again for
// as long as another writer gets in between.
func Modify(ctx context.Context, b Backend, key route.Key, change func(record []byte) ([]byte, error)) error {
	if err := b.Writable(); err != nil {
		return err
	}
	keys := []route.Key{key}
	for retry := new(wire.Backoff); ; {
		var from []byte
		if err := b.Load(ctx, keys, func(_ int, _ *store.Generation, record []byte) error {
			from = record
			return nil
		})[0]; err != nil {
			return err
		}
		to, err := change(from)
		if err != nil || from != nil && bytes.Equal(from, to) {
			return err
		}
		if swapped, failures := b.Swap(ctx, keys, [][]byte{from}, [][]byte{to}); swapped[0] || failures != nil {
			return failures[0]
		}
		if err := retry.Wait(ctx); err != nil {
			return err
		}
	}
}
