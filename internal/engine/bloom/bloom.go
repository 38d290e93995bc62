// Package bloom keeps a blocked Bloom filter in a bitmap: an item's digest picks one block, and all
// of its bits lie in that block.
package bloom

import (
	"context"
	"iter"
	"math"
	"math/bits"

	"github.com/shardgen/shardgen/internal/engine/ranges"
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/store"
)

// Each 64-bit hash gives five places in a block.
const (
	placeBits     = 11
	placesPerHash = 64 / placeBits
)

// Engine reads and writes a Bloom filter.
type Engine struct{ store *store.Store }

// New returns the engine of a store.
func New(s *store.Store) Engine { return Engine{store: s} }

// Capabilities declares a bitmap's shards, which count bits and not keys.
func (e Engine) Capabilities() store.Capabilities {
	return store.Capabilities{Forms: []store.Form{ranges.BitsForm()}, Estimate: e.estimate}
}

// Get returns an empty value for each key that may have been added.
func (e Engine) Get(ctx context.Context, keys []keytype.Key) ([][]byte, store.Failures) {
	has, failures := e.Has(ctx, keys)
	return store.MemberValues(has), failures
}

// Put adds the entries' keys.
func (e Engine) Put(ctx context.Context, entries []store.Entry) store.Failures {
	_, failures := e.Insert(ctx, store.KeysOf(entries))
	return failures
}

// Remove is not supported.
func (e Engine) Remove(_ context.Context, keys []keytype.Key) store.Failures {
	return e.store.NoRemoval(len(keys))
}

// All gives an error, since the keys are not kept.
func (e Engine) All(context.Context) iter.Seq2[store.Entry, error] { return e.store.NoListing() }

// place returns, for each key, the first bit of its block, and the pattern of its bits.
func (e Engine) place(g *store.Generation, keys []keytype.Key) ([]keytype.Key, ranges.Pattern) {
	blocks := make([]keytype.Key, len(keys))
	digests := make([]uint64, len(keys))
	for i, key := range keys {
		digests[i] = route.Digest(e.store.KeyType, key)
		block, _ := bits.Mul64(digests[i], uint64(g.Capacity)/route.BlockBits)
		blocks[i].Int = block * route.BlockBits
	}
	return blocks, ranges.Pattern{Size: g.Hashes, IDs: func(ids []uint64, item int) []uint64 {
		var hash uint64
		for i := range g.Hashes {
			hash >>= placeBits
			if i%placesPerHash == 0 {
				hash = route.Stream(digests[item], i/placesPerHash)
			}
			ids = append(ids, blocks[item].Int+hash%route.BlockBits)
		}
		return ids
	}}
}

// Insert adds keys, and reports for each whether it was certainly new.
func (e Engine) Insert(ctx context.Context, keys []keytype.Key) ([]bool, store.Failures) {
	v, err := e.store.View(ctx)
	if err != nil {
		return make([]bool, len(keys)), store.FailAll(len(keys), err)
	}
	blocks, pattern := e.place(v.Current, keys)
	return ranges.SetBits(ctx, e.store, v.Current, blocks, route.FirstOfEach(keys), pattern)
}

// Has reports for each key whether it may have been added.
func (e Engine) Has(ctx context.Context, keys []keytype.Key) ([]bool, store.Failures) {
	v, err := e.store.View(ctx)
	if err != nil {
		return make([]bool, len(keys)), store.FailAll(len(keys), err)
	}
	blocks, pattern := e.place(v.Current, keys)
	return ranges.TestBits(ctx, e.store, blocks, pattern)
}

// estimate infers the items from the bits that are set.
func (e Engine) estimate(g *store.Generation, set int64) (entries, capacity int64) {
	size := float64(g.Capacity)
	filled := float64(min(set, g.Capacity-1)) / size
	// An item leaves a given bit alone if it goes to another block, or misses the bit in this one.
	missed := math.Pow(1-1.0/route.BlockBits, float64(g.Hashes))
	items := math.Log1p(-filled) / math.Log1p(-(1-missed)*route.BlockBits/size)
	return int64(math.Round(items)), e.store.Spec.Layout.Capacity
}

// EstimateLen estimates the number of distinct items.
func (e Engine) EstimateLen(ctx context.Context) (int64, error) {
	v, err := e.store.View(ctx)
	if err != nil {
		return 0, err
	}
	set, err := e.store.Len(ctx)
	entries, _ := e.estimate(v.Current, set)
	return entries, err
}
