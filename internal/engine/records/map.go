package records

import (
	"context"
	"iter"
	"time"

	"github.com/shardgen/shardgen/internal/engine/hashes"
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/store"
)

// Map is the engine of a map.
type Map struct {
	store  *store.Store
	shards hashes.Table
}

// NewMap returns the engine of a store.
func NewMap(s *store.Store) Map { return Map{store: s, shards: hashes.NewTable(s)} }

// WithTTL returns an engine whose writes get another time to live than the collection's.
func (m Map) WithTTL(ttl time.Duration) Map {
	return Map{store: m.store, shards: m.shards.WithTTL(ttl)}
}

// Capabilities declares hash shards.
func (m Map) Capabilities() store.Capabilities {
	return store.Capabilities{Forms: []store.Form{m.shards.Form()}}
}

// Table returns the map's records.
func (m Map) Table() Table { return NewTable(m.store, m.shards) }

// Get returns each key's record, or nil.
func (m Map) Get(ctx context.Context, keys []keytype.Key) ([][]byte, store.Failures) {
	values := make([][]byte, len(keys))
	return values, m.Table().loadInto(ctx, keys, values)
}

// Put stores entries. Their deadlines are kept if the store has the program's layout.
func (m Map) Put(ctx context.Context, entries []store.Entry) store.Failures {
	now, err := m.store.NowIfTTL(ctx)
	if err != nil {
		return store.FailAll(len(entries), err)
	}
	v, err := m.store.View(ctx)
	if err == nil && v.Current.Layout == m.store.LayoutID && m.store.Spec.Layout.Expires && now != 0 {
		return m.shards.PutUntil(ctx, entries, now)
	}
	return m.Table().Put(ctx, store.KeysOf(entries), store.ValuesOf(entries))
}

// All yields every entry, in no useful order.
func (m Map) All(ctx context.Context) iter.Seq2[store.Entry, error] { return m.shards.All(ctx) }

// Has reports for each key whether it has a record.
func (m Map) Has(ctx context.Context, keys []keytype.Key) ([]bool, store.Failures) {
	return m.shards.Has(ctx, keys)
}

// Delete removes entries, and reports for each key whether it removed one.
func (m Map) Delete(ctx context.Context, keys []keytype.Key) ([]bool, store.Failures) {
	return m.shards.Delete(ctx, keys)
}
