package keyed

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/shardgen/shardgen/internal/format/codebook"
	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/store"
)

// refuseTooLong fails the items whose stored records are too long for a store on hashes, and returns the others. Only
// an extensible record can be, since it grows without the migration that would check its storage.
func (t *Table) refuseTooLong(ctx context.Context, layoutID string, records [][]byte, items []int) ([]int, store.Failures) {
	isLong := func(item int) bool { return len(records[item]) > route.MaxHashRecord+codebook.MaxGrowth }
	if !slices.ContainsFunc(items, isLong) || !t.store.Chain.Layout(layoutID).Value.Extensible {
		return items, nil
	}
	v, err := t.store.View(ctx)
	if err == nil && v.Current.Buckets == 0 {
		v, err = t.store.Refresh(ctx) // The store may just have been moved to buckets.
	}
	if err == nil && (v.Current.Buckets > 0 || v.Current.Layout != layoutID) {
		return items, nil // A record for another layout is converted, and then comes here again.
	}
	failures := store.Failures{}
	for _, item := range items {
		if isLong(item) {
			failures[item] = cmp.Or(err, t.tooLongForHashes(records[item]))
		}
	}
	return slices.DeleteFunc(slices.Clone(items), isLong), failures
}

func (t *Table) tooLongForHashes(record []byte) error {
	return fmt.Errorf("%w: the value takes %d bytes, and hashes hold at most %d; "+
		"move the store to buckets first, with shardgen reshard %s --storage buckets",
		fault.ErrOutOfRange, len(record), route.MaxHashRecord, t.store.Spec.Prefix)
}
