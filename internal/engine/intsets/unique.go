package intsets

import (
	"context"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/store"
)

// Unique is a [Set] of the top bits of its keys' digests.
type Unique struct{ set Set }

// UniqueOn returns the counter of a store.
func UniqueOn(s *store.Store) Unique { return Unique{Set{s}} }

func (u Unique) digests(keys []keytype.Key) []keytype.Key {
	t, digests := keytype.Of(u.set.Spec.Layout.Key), make([]keytype.Key, len(keys))
	for i, key := range keys {
		digests[i].Int = uint64(int64(route.Digest(t, key)) >> (64 - u.set.KeyType.Bits))
	}
	return digests
}

// Has reports for each key whether one with its digest was added.
func (u Unique) Has(ctx context.Context, keys []keytype.Key) ([]bool, store.Failures) {
	return u.set.Has(ctx, u.digests(keys))
}

// Insert adds keys, and reports for each whether its digest was new.
func (u Unique) Insert(ctx context.Context, keys []keytype.Key) ([]bool, store.Failures) {
	return u.set.Insert(ctx, u.digests(keys))
}

// EstimateLen counts 64 shards, or 512 if those hold too few for a standard error of 2%.
func (u Unique) EstimateLen(ctx context.Context) (int64, error) {
	estimate, seen, err := u.set.Sample(ctx, 6)
	if err == nil && seen < 2500 {
		estimate, _, err = u.set.Sample(ctx, 9)
	}
	return estimate, err
}
