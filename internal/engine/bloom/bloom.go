// Package bloom keeps a blocked Bloom filter in a bitmap: an item's digest picks one block, and all
// of its bits lie in that block.
package bloom

import (
	"context"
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

// Filter reads and writes a Bloom filter.
type Filter struct{ ranges.Bits }

// On returns the filter of a store.
func On(s *store.Store) Filter { return Filter{ranges.Bits{Store: s}} }

// Family tells a store about a filter's shards.
func Family(s *store.Store) store.Family { return On(s) }

// place returns, for each key, the first bit of its block, and the pattern of its bits.
func (f Filter) place(g *store.Generation, keys []keytype.Key) ([]keytype.Key, ranges.Pattern) {
	blocks, digests := make([]keytype.Key, len(keys)), make([]uint64, len(keys))
	for i, key := range keys {
		digests[i] = route.Digest(f.KeyType, key)
		block, _ := bits.Mul64(digests[i], uint64(g.Capacity)/route.BlockBits)
		blocks[i].Int = block * route.BlockBits
	}
	return blocks, ranges.Pattern{Size: g.Hashes, IDs: func(ids []uint64, item int) []uint64 {
		var hash uint64
		for i := range g.Hashes {
			if hash >>= placeBits; i%placesPerHash == 0 {
				hash = route.Stream(digests[item], i/placesPerHash)
			}
			ids = append(ids, blocks[item].Int+hash%route.BlockBits)
		}
		return ids
	}}
}

// Insert adds keys, and reports for each whether it was certainly new.
func (f Filter) Insert(ctx context.Context, keys []keytype.Key) ([]bool, store.Failures) {
	v, err := f.View(ctx)
	if err != nil {
		return make([]bool, len(keys)), store.FailAll(len(keys), err)
	}
	blocks, pattern := f.place(v.Current, keys)
	return f.Mark(ctx, blocks, route.FirstOfEach(keys), pattern)
}

// Has reports for each key whether it may have been added.
func (f Filter) Has(ctx context.Context, keys []keytype.Key) ([]bool, store.Failures) {
	v, err := f.View(ctx)
	if err != nil {
		return make([]bool, len(keys)), store.FailAll(len(keys), err)
	}
	blocks, pattern := f.place(v.Current, keys)
	return f.Test(ctx, blocks, pattern)
}

// Estimate implements [store.Estimator]: it infers the items from the bits that are set.
func (f Filter) Estimate(g *store.Generation, set int64) (entries, capacity int64) {
	size := float64(g.Capacity)
	filled := float64(min(set, g.Capacity-1)) / size
	// An item leaves a given bit alone if it goes to another block, or misses the bit in this one.
	missed := math.Pow(1-1.0/route.BlockBits, float64(g.Hashes))
	return int64(math.Round(math.Log1p(-filled) / math.Log1p(-(1-missed)*route.BlockBits/size))), f.Spec.Layout.Capacity
}

// EstimateLen estimates the number of distinct items.
func (f Filter) EstimateLen(ctx context.Context) (int64, error) {
	v, err := f.View(ctx)
	if err != nil {
		return 0, err
	}
	set, err := f.Len(ctx)
	entries, _ := f.Estimate(v.Current, set)
	return entries, err
}
