package plan

import (
	"cmp"
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/shardgen/shardgen/internal/engine/buckets"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/tool/transfer"
)

// bucketed is what the models of a map and a set share when their shards are LISTs of buckets.
//
// The memory of such a shard depends on where Redis has cut it into nodes, and so on how it was written.
// The model therefore plays the writes through, for the sample's own shards or for made-up ones.
type bucketed struct {
	*subject
	format buckets.Format
}

func newBucketed(s *subject) bucketed {
	return bucketed{s, buckets.NewFormat(s.Layout, s.routed, s.geometry)}
}

func (m bucketed) weigh(w *weight, e store.Entry) error {
	w[inCompact] = float64(m.format.EntrySize(e.Key, e.Value))
	return nil
}

func (m bucketed) footprint(entries population) footprint {
	load := bucketLoad{buckets: m.geometry.Buckets, meanSize: int(entries.mean(keyBytes) + entries.mean(recordBytes))}
	batch := float64(transfer.BatchEntries(load.meanSize))
	if entries.sample != nil {
		return footprint{shards: m.sampled(entries.sample, load, batch), shardName: m.shardName()}
	}
	return footprint{shards: m.spread(entries, load, entries.n/batch), shardName: m.shardName()}
}

// sampled adds up the shards that a sample's own keys fall in, when it is imported in batches of some rows.
func (m bucketed) sampled(sample *Sample, load bucketLoad, batch float64) (total shards) {
	within, times := sample.scale()
	byShard := map[uint32][]placedEntry{}
	for _, k := range sample.kept {
		shard := sample.shardOf(k)
		placed := placedEntry{bucket: m.geometry.Bucket(m.routed, k.key), bytes: within * k.weight[inCompact], batch: int(float64(k.row) / batch)}
		byShard[shard] = append(byShard[shard], placed)
	}
	for _, shard := range slices.Sorted(maps.Keys(byShard)) {
		total.add(times, load.size(byShard[shard]))
	}
	return total
}

// spread is what the entries are expected to take when they are imported in some number of batches. It makes
// up shards whose numbers of entries are evenly spaced quantiles of the true ones.
func (m bucketed) spread(entries population, load bucketLoad, batches float64) (total shards) {
	const (
		entryBudget             = 1 << 16
		leastShards, mostShards = 32, 1024
	)
	fills := entries.fills(m.geometry)
	var existing float64
	for _, f := range fills {
		existing += f.shards
	}
	maker := shardMaker{
		sizes:   slices.Sorted(slices.Values(entries.sizes)),
		buckets: load.buckets,
		batches: batches,
		even:    entries.density > 0.5,
		random:  rand.New(rand.NewPCG(1, 1)),
	}
	standsFor := existing / math.Ceil(min(max(entryBudget*existing/entries.n, leastShards), mostShards))
	due := standsFor / 2
	for _, f := range fills {
		for due -= f.shards; due < 0; due += standsFor {
			total.add(standsFor, load.size(maker.shard(f.entries)))
		}
	}
	// The made-up entries are a little longer or shorter than the mean.
	excess := standsFor*maker.bytes - entries.n*entries.mean(inCompact)
	total.bytes -= excess
	total.singly -= excess
	total.moved -= excess
	return total
}

// A shardMaker makes up the entries of shards.
type shardMaker struct {
	sizes   []float64 // to draw from
	buckets int
	batches float64
	even    bool // the keys are ids in a row, which take turns among the buckets
	random  *rand.Rand

	bytes float64 // of all that it has made
}

func (s *shardMaker) shard(entries float64) []placedEntry {
	const mostEntries = 1 << 14 // In a fuller shard, each stands for several.
	placed := make([]placedEntry, int(min(entries, mostEntries)))
	n := float64(len(placed))
	for i := range placed {
		bucket, turn := i%s.buckets, float64(i)/n
		if !s.even {
			bucket, turn = s.random.IntN(s.buckets), s.random.Float64()
		}
		size := s.sizes[s.random.IntN(len(s.sizes))] * entries / n
		placed[i] = placedEntry{bucket: bucket, bytes: size, batch: int(turn * s.batches)}
		s.bytes += size
	}
	return placed
}

// A placedEntry is an entry of a bucket shard, and the batch of an import that brings it.
type placedEntry struct {
	bucket, batch int
	bytes         float64
}

// A bucketLoad is the writing of entries to shards.
type bucketLoad struct {
	buckets  int // of a shard
	meanSize int // of a key and its record
}

// size is that of a shard of some entries. It reorders them.
func (l bucketLoad) size(entries []placedEntry) shardSize {
	slices.SortFunc(entries, func(a, b placedEntry) int { return cmp.Compare(a.batch, b.batch) })
	list := newQuicklist(l.buckets)
	written := 0
	for i, e := range entries {
		list.grow(e.bucket, e.bytes)
		if next := i + 1; next == len(entries) || entries[next].batch != e.batch {
			list.endBatch(buckets.ReplacesShard(written, next-written, l.meanSize))
			written = next
		}
	}
	return shardSize{bytes: list.size(list.cuts), singly: list.size(nil), moved: list.size(list.pushedAfter(0))}
}

func (m bucketed) shards(planned population) Sharding {
	fill := planned.n / float64(m.geometry.Shards())
	return Sharding{
		Shards:      int64(m.geometry.Shards()),
		Encoding:    "quicklist",
		Fill:        fill,
		Buckets:     m.geometry.Buckets,
		BucketBytes: whole(fill * planned.mean(inCompact) / float64(m.geometry.Buckets)),
	}
}

func (bucketed) summary(s Sharding) string {
	return english.Sprintf("Shards: %s of %d buckets. At capacity each shard has %.0f entries, and each bucket %d bytes.",
		s.counted(), s.Buckets, s.Fill, s.BucketBytes)
}

func (bucketed) warnings(o *outcome) []string { return o.shardWarnings() }
