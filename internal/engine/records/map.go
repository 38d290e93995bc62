package records

import (
	"context"
	"errors"
	"iter"
	"time"

	"github.com/shardgen/shardgen/internal/engine/items"
	"github.com/shardgen/shardgen/internal/engine/keyed"
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/runtime/layout"
)

// Map is the engine of a map.
type Map struct {
	store  *store.Store
	shards *keyed.Table
}

// NewMap returns the engine of a store.
func NewMap(s *store.Store) Map { return Map{store: s, shards: keyed.NewTable(s)} }

// WithTTL returns an engine whose writes get another time to live than the collection's.
func (m Map) WithTTL(ttl time.Duration) Map {
	return Map{store: m.store, shards: m.shards.WithTTL(ttl)}
}

// Capabilities declares both storages.
func (m Map) Capabilities() store.Capabilities {
	return store.Capabilities{Forms: m.shards.Forms()}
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

// Remove deletes entries.
func (m Map) Remove(ctx context.Context, keys []keytype.Key) store.Failures {
	_, failures := m.Delete(ctx, keys)
	return failures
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

var errNoRecord = errors.New("the key has no record")

// Replace stores a record if its key has one, and reports whether it did.
func (m Map) Replace(ctx context.Context, key keytype.Key, record []byte) (bool, error) {
	replaced, err := m.shards.Replace(ctx, key, record)
	if !errors.Is(err, store.ErrOtherLayout) {
		return replaced, err
	}
	overwrite := modification{table: m.Table(), keys: []keytype.Key{key}, blind: true, change: func(_ int, stored []byte) ([]byte, error) {
		if stored == nil {
			return nil, errNoRecord
		}
		return record, nil
	}}
	err = overwrite.runInTurn(ctx, 0)
	if errors.Is(err, errNoRecord) {
		return false, nil
	}
	return err == nil, err
}

// Push appends the items of a record to the list of a key, and renews its deadline. Where the server cannot do that,
// the list becomes what change makes of it, as in [Table.Modify]. Change must keep at most limit items.
func (m Map) Push(ctx context.Context, key keytype.Key, record []byte, change func(stored []byte, limit int) ([]byte, error)) error {
	if push, ok := items.NewPush(m.store.Spec.Layout, record); ok {
		pushed, err := m.shards.Push(ctx, key, push)
		if pushed || err != nil && !errors.Is(err, store.ErrOtherLayout) {
			return err
		}
	}
	inClient := modification{table: m.Table(), keys: []keytype.Key{key}, renew: true}
	inClient.change = func(_ int, stored []byte) ([]byte, error) {
		return change(stored, m.mostItems(inClient.layoutID))
	}
	return inClient.runInTurn(ctx, 0)
}

// mostItems is how many items a push keeps while the store has a layout. A raised max counts only once the store is
// migrated, or else a push to any full list would fail until then.
func (m Map) mostItems(layoutID string) int {
	s := m.store
	limit := s.Spec.Layout.Value.Fields[0].Max
	stored := s.Chain.Layout(layoutID).Value.Fields
	if len(stored) == 1 && stored[0].Type == layout.ListOf && !s.Chain.ByHand(layoutID, s.LayoutID) {
		limit = min(limit, stored[0].Max)
	}
	return int(limit)
}

// Touch renews the deadline of a key's entry, and returns its record, or nil.
func (m Map) Touch(ctx context.Context, key keytype.Key) ([]byte, error) {
	return m.shards.Touch(ctx, key)
}

// TimeLeft returns how long a key's entry has to live, or 0 if there is no such entry.
func (m Map) TimeLeft(ctx context.Context, key keytype.Key) (time.Duration, error) {
	return m.shards.TimeLeft(ctx, key)
}
