package plan

import (
	"maps"
	"math"
	"slices"

	"github.com/shardgen/shardgen/internal/format/kind"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/store"
)

// under returns the sample as it weighs with other settings of the same layout.
func (s *Sample) under(other *subject) *Sample {
	if other.traits.Placement != kind.ByHash || other.settings() == s.subject.settings() {
		return s
	}
	weighed := *s
	weighed.subject = other
	weighed.kept = make(map[uint64]*keptEntry, len(s.kept))
	for digest, k := range s.kept {
		again := *k
		again.reweigh(other)
		weighed.kept[digest] = &again
	}
	return &weighed
}

// zeros stands in for a long record, of which only the length matters.
var zeros [route.MaxBucketRecord]byte

// reweigh sets the measures that depend on the storage and the geometry of hashed shards.
func (k *keptEntry) reweigh(s *subject) {
	record := k.shortRecord
	if record == nil {
		record = zeros[:min(int(k.weight[recordBytes]), len(zeros))]
	}
	clear(k.weight[:keyBytes])
	_ = s.model.weigh(&k.weight, store.Entry{Key: k.key, Value: record}) // No hashed kind refuses an entry.
}

// own is the sample's own entries.
func (s *Sample) own() population {
	p := new(profile)
	for _, k := range s.kept {
		p.add(&k.weight)
	}
	return population{profile: p, n: s.entries(), sample: s}
}

// like is some number of entries that are like the sample's. If the sample has ids that mostly follow each
// other, but too few of them, then the others are taken to count on from there.
func (s *Sample) like(n float64) population {
	own := s.own()
	c := s.subject
	switch {
	case c.traits.Placement != kind.ByHash:
		return population{profile: own.profile, n: n}
	case own.n == n:
		return own
	case c.traits.Key == kind.Digest || !c.routed.IsInteger():
		return population{profile: own.profile, n: n}
	}
	least, span := s.idRange()
	if span >= 0.9*n {
		return population{profile: own.profile, n: n, density: min(1, n/span)}
	}
	p := new(profile)
	for _, k := range s.kept {
		further := *k
		further.key.Int = least + uint64(float64(k.key.Int-least)*n/own.n)
		further.reweigh(c)
		p.add(&further.weight)
	}
	return population{profile: p, n: n, density: min(1, own.n/span)}
}

// idRange returns the least of the kept integer keys, and how many ids lie from there to the greatest.
func (s *Sample) idRange() (least uint64, span float64) {
	kept := slices.Collect(maps.Values(s.kept))
	byKey := func(a, b *keptEntry) int { return s.subject.routed.Compare(a.key, b.key) }
	least = slices.MinFunc(kept, byKey).key.Int
	return least, float64(slices.MaxFunc(kept, byKey).key.Int-least) + 1
}

// scale returns how many entries of its hashed shard a kept entry stands for, which is more than one where
// less than a shard is kept, and how many shards a kept shard stands for.
func (s *Sample) scale() (within, times float64) {
	halvingsWithin := max(0, s.halvings-s.subject.geometry.Bits)
	return math.Ldexp(1, halvingsWithin), math.Ldexp(1, s.halvings-halvingsWithin)
}

func (s *Sample) shardOf(k *keptEntry) uint32 {
	return k.position >> (route.MaxBits - s.subject.geometry.Bits)
}

// hashedShards adds up the shards that the sample's own keys fall in.
func (s *Sample) hashedShards(form shardForm) (total shards) {
	within, times := s.scale()
	sums := map[uint32]*weight{}
	for _, k := range s.kept {
		shard := s.shardOf(k)
		if sums[shard] == nil {
			sums[shard] = new(weight)
		}
		sums[shard].add(&k.weight, within)
	}
	for _, shard := range slices.Sorted(maps.Keys(sums)) {
		total.add(times, form.size(sums[shard]))
	}
	return total
}
