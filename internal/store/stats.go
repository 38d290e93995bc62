package store

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/wire"
	"github.com/shardgen/shardgen/runtime/layout"
)

// Stats is documented as shard.Stats.
type Stats struct {
	Version      int
	Entries      int64
	Capacity     int64
	OverCapacity bool
	Shards       int64
	LargestShard int64
	Promoted     int64
	Bytes        int64
	Partitions   int64
	Moving       bool
	SetAside     int64

	Storage layout.Storage

	MaxMemory              int64
	Hits, Misses           int64
	TotalHits, TotalMisses int64

	BytesUnknown    bool
	PromotedUnknown bool
}

// Stats visits every shard of every partition.
func (s *Store) Stats(ctx context.Context) (Stats, error) {
	v, err := s.View(ctx)
	if err != nil {
		return Stats{}, err
	}
	stats := Stats{Version: s.LayoutOf(v.Current).Version, Storage: s.StorageOf(v.Current)}
	if s.capabilities.Keys != nil {
		err = s.inspectOwnKeys(ctx, &stats)
	} else {
		err = s.ForEachPartition(ctx, func(s *Store) error { return s.addStats(ctx, &stats) })
	}
	if err == nil {
		err = s.measureCodebooks(ctx, v.Manifest, &stats)
	}
	if err != nil {
		return Stats{}, err
	}
	return stats, nil
}

// StorageOf returns a generation's storage, or none for a collection that has no choice of one.
func (s *Store) StorageOf(g *Generation) layout.Storage {
	if !route.HasStorage(s.Spec.Layout) {
		return ""
	}
	return layout.Storage(s.FormOf(g).Name)
}

// KnownVersion is the version of the stored layout when the manifest was last read. It sends nothing.
func (s *Store) KnownVersion() int {
	return s.LayoutOf(cmp.Or(s.view.Load(), s.Root().view.Load()).Current).Version
}

// KnownStorage is like [Store.KnownVersion] for the storage.
func (s *Store) KnownStorage() layout.Storage {
	return s.StorageOf(cmp.Or(s.view.Load(), s.Root().view.Load()).Current)
}

func (s *Store) addStats(ctx context.Context, stats *Stats) error {
	v, err := s.Refresh(ctx)
	if err != nil {
		return err
	}
	if s.partition != nil && !v.Absent() {
		stats.Partitions++
	}
	stats.Version = min(stats.Version, s.LayoutOf(v.Current).Version)
	if s.StorageOf(v.Current) == layout.Hashes {
		stats.Storage = layout.Hashes
	}
	stats.Moving = stats.Moving || v.From != nil
	switch {
	case s.capabilities.Inspect == nil:
		return s.inspectShards(ctx, v.Current, stats)
	case v.Absent():
		return nil
	}
	return s.capabilities.Inspect(ctx, v.Current, stats)
}

// inspectShards adds the figures of a store of numbered shards.
func (s *Store) inspectShards(ctx context.Context, g *Generation, stats *Stats) error {
	measure := s.Measure
	if g.Buckets > 0 {
		measure = s.MeasureBuckets
	}
	var unmeasured []string
	var largest int64
	entries, err := s.countEach(ctx, everywhere, func(section *Section, n int64) error {
		largest = max(largest, n)
		unmeasured = append(unmeasured, section.Key)
		if len(unmeasured) < maxStep {
			return nil
		}
		err := measure(ctx, stats, unmeasured)
		unmeasured = nil
		return err
	})
	if err != nil {
		return err
	}
	if g.Number > 0 {
		aside, err := s.countAside(ctx)
		if err != nil {
			return err
		}
		stats.SetAside += aside
	}
	capacity := g.Capacity
	if s.capabilities.Estimate != nil {
		entries, capacity = s.capabilities.Estimate(g, entries)
	} else {
		stats.LargestShard = max(stats.LargestShard, largest)
	}
	stats.Entries += entries
	stats.Capacity += min(capacity, math.MaxInt64-stats.Capacity)
	stats.OverCapacity = stats.OverCapacity || capacity > 0 && entries > capacity
	return measure(ctx, stats, unmeasured)
}

// Measure adds the number, the memory and the encodings of some shards to stats. A figure that the server
// does not give for some shard becomes unknown, and is not asked for again.
func (s *Store) Measure(ctx context.Context, stats *Stats, keys []string) error {
	var sizes, encodings []*wire.Command
	for _, key := range keys {
		if !stats.BytesUnknown {
			sizes = append(sizes, wire.Plain("memory", "usage", key))
		}
		if !stats.PromotedUnknown {
			encodings = append(encodings, wire.Plain("object", "encoding", key))
		}
	}
	stats.Shards += int64(len(keys))
	return s.addMeasures(ctx, stats, sizes, encodings)
}

// MeasureBuckets is like [Store.Measure] for bucket shards. They are never promoted, and their few parts
// differ too much in size for a sample.
func (s *Store) MeasureBuckets(ctx context.Context, stats *Stats, keys []string) error {
	var sizes []*wire.Command
	for _, key := range keys {
		if !stats.BytesUnknown {
			sizes = append(sizes, wire.Plain("memory", "usage", key, "samples", 0))
		}
	}
	stats.Shards += int64(len(keys))
	return s.addMeasures(ctx, stats, sizes, nil)
}

func (s *Store) addMeasures(ctx context.Context, stats *Stats, sizes, encodings []*wire.Command) error {
	if err := s.Client.DoOptional(ctx, slices.Concat(sizes, encodings)...); err != nil {
		return err
	}
	for _, size := range sizes {
		if size.Err != nil {
			stats.Bytes, stats.BytesUnknown = 0, true
			break
		}
		stats.Bytes += size.Int()
	}
	for _, encoding := range encodings {
		if encoding.Err != nil {
			stats.Promoted, stats.PromotedUnknown = 0, true
			break
		}
		if encoding.Text() == promotedEncoding {
			stats.Promoted++
		}
	}
	return nil
}
