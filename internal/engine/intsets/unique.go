package intsets

import (
	"context"
	"iter"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/store"
)

// Unique is the engine of a unique counter: a set of the top bits of its keys' digests.
type Unique struct {
	store   *store.Store
	digests table
}

// NewUnique returns the engine of a store.
func NewUnique(s *store.Store) Unique { return Unique{store: s, digests: table{s}} }

// Capabilities declares intset shards.
func (u Unique) Capabilities() store.Capabilities {
	return store.Capabilities{Forms: u.digests.Forms()}
}

// Get returns an empty value for each key whose digest was added.
func (u Unique) Get(ctx context.Context, keys []keytype.Key) ([][]byte, store.Failures) {
	has, failures := u.Has(ctx, keys)
	return store.MemberValues(has), failures
}

// Put adds the entries' keys.
func (u Unique) Put(ctx context.Context, entries []store.Entry) store.Failures {
	_, failures := u.Insert(ctx, store.KeysOf(entries))
	return failures
}

// Remove is not supported.
func (u Unique) Remove(_ context.Context, keys []keytype.Key) store.Failures {
	return u.store.NoRemoval(len(keys))
}

// All gives an error, since the keys are not kept.
func (u Unique) All(context.Context) iter.Seq2[store.Entry, error] { return u.store.NoListing() }

func (u Unique) digestsOf(keys []keytype.Key) []keytype.Key {
	l := u.store.Spec.Layout
	keyType := route.KeyTypeOf(l)
	digests := make([]keytype.Key, len(keys))
	for i, key := range keys {
		digests[i].Int = uint64(int64(route.Digest(keyType, key)) >> (64 - l.HashBits))
	}
	return digests
}

// Has reports for each key whether one with its digest was added.
func (u Unique) Has(ctx context.Context, keys []keytype.Key) ([]bool, store.Failures) {
	return u.digests.Has(ctx, u.digestsOf(keys))
}

// Insert adds keys, and reports for each whether its digest was new.
func (u Unique) Insert(ctx context.Context, keys []keytype.Key) ([]bool, store.Failures) {
	return u.digests.Insert(ctx, u.digestsOf(keys))
}

// EstimateLen counts 64 shards, or 512 if those hold too few for a standard error of 2%.
func (u Unique) EstimateLen(ctx context.Context) (int64, error) {
	estimate, seen, err := u.store.Sample(ctx, 6)
	if err == nil && seen < 2500 {
		estimate, _, err = u.store.Sample(ctx, 9)
	}
	return estimate, err
}
