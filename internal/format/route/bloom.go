package route

import (
	"math"
	"sort"
)

const (
	// BlockBits is the size of the block of a Bloom filter that holds all of an item's bits, so that
	// an item needs one shard and one command.
	BlockBits = 2048

	// MaxHashes bounds [Geometry.Hashes].
	MaxHashes = 32
)

// planBloom returns the smallest filter that meets an error rate when it is full.
func planBloom(capacity int64, errorRate float64) Geometry {
	// Blocks fill unevenly, so a few hashes fewer than the textbook's may do better.
	ideal := min(MaxHashes, int(math.Ceil(-math.Log2(errorRate))))
	best, hashes := 0.0, 1
	for k := max(1, ideal-4); k <= ideal; k++ {
		// The load is searched in hundredths of an item, so that rounding cannot differ between machines.
		load := float64(sort.Search(100*BlockBits, func(n int) bool { return falsePositives(float64(n+1)/100, k) > errorRate })) / 100
		if load > best {
			best, hashes = load, k
		}
	}
	blocks := int64(math.Ceil(float64(capacity) / best))
	return Geometry{Capacity: blocks * BlockBits, Span: stringBytes * 8 / BlockBits * BlockBits, Hashes: hashes}
}

// falsePositives is the error rate when blocks hold a Poisson number of items with that mean.
func falsePositives(load float64, hashes int) (rate float64) {
	spread := 8*math.Sqrt(load) + 20
	for items := math.Floor(max(1, load-spread)); items < load+spread; items++ {
		logFactorial, _ := math.Lgamma(items + 1)
		share := math.Exp(items*math.Log(load) - load - logFactorial)
		filled := -math.Expm1(items * float64(hashes) * math.Log1p(-1.0/BlockBits))
		rate += share * math.Pow(filled, float64(hashes))
	}
	return rate
}
