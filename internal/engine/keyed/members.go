package keyed

import (
	"context"
	"iter"
	"slices"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/store"
)

// A table of empty records is a set. Redis 7.0 has no other compact set of strings.

// Has reports for each key whether it has a record.
func (t *Table) Has(ctx context.Context, keys []keytype.Key) ([]bool, store.Failures) {
	has := make([]bool, len(keys))
	return has, t.Load(ctx, keys, func(item int, _ *store.Generation, _ []byte) error {
		has[item] = true
		return nil
	})
}

// Insert gives each key that has no record an empty one, and reports which those were.
func (t *Table) Insert(ctx context.Context, keys []keytype.Key) ([]bool, store.Failures) {
	empty := slices.Repeat([][]byte{{}}, len(keys))
	return t.put(ctx, &store.Put{Keys: keys, Records: empty, Only: store.IfAbsent}, route.FirstOfEach(keys))
}

// Keys yields every key, in no useful order.
func (t *Table) Keys(ctx context.Context) iter.Seq2[keytype.Key, error] {
	return func(yield func(keytype.Key, error) bool) {
		for e, err := range t.All(ctx) {
			if !yield(e.Key, err) {
				return
			}
		}
	}
}
