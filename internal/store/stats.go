package store

import (
	"context"
	"math"
	"strconv"

	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/wire"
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
}

// promoted is the encoding of a shard that is no longer compact.
const promoted = "hashtable"

func (s *Store) count(p *Section) (int64, error) {
	if !p.Probed {
		return s.family.Count(p)
	}
	n, err := strconv.ParseInt(p.Content[0], 10, 64)
	if err != nil || n < 0 {
		return 0, Damaged(p.Key, "has a wrong marker")
	}
	return n, nil
}

// Len counts the entries. One that is present throughout is counted once.
func (s *Store) Len(ctx context.Context) (int64, error) { return s.countOver(ctx, everywhere, nil) }

// countOver also shows each piece and its count to visit, which may be nil.
func (s *Store) countOver(ctx context.Context, over route.Range, visit func(*Section, int64) error) (total int64, err error) {
	for p, err := range s.WalkOver(ctx, over, s.family.Probe) {
		var n int64
		if err == nil {
			n, err = s.count(p)
		}
		if err == nil && visit != nil {
			err = visit(p, n)
		}
		if err != nil {
			return 0, err
		}
		total += n
	}
	return total, nil
}

// Sample estimates the entries of a hashed store from 2^bits of its shards. It is exact for a store
// that has no more.
func (s *Store) Sample(ctx context.Context, bits int) (estimate, seen int64, err error) {
	v, err := s.View(ctx)
	if err != nil {
		return 0, 0, err
	}
	skipped := max(0, v.Current.Bits-bits)
	seen, err = s.countOver(ctx, route.Range{Hi: v.Current.All().Hi >> skipped}, nil)
	return seen << skipped, seen, err
}

// Stats visits every shard of every partition.
func (s *Store) Stats(ctx context.Context) (Stats, error) {
	v, err := s.View(ctx)
	if err != nil {
		return Stats{}, err
	}
	stats := Stats{Version: s.LayoutOf(v.Current).Version}
	if err := s.Each(ctx, func(s *Store) error { return s.addStats(ctx, &stats) }); err != nil {
		return Stats{}, err
	}
	return stats, nil
}

func (s *Store) addStats(ctx context.Context, stats *Stats) error {
	v, err := s.Refresh(ctx)
	if err != nil {
		return err
	}
	if s.partition != nil && !v.Absent() {
		stats.Partitions++
	}
	stats.Version, stats.Moving = min(stats.Version, s.LayoutOf(v.Current).Version), stats.Moving || v.From != nil
	if i, ok := s.family.(Inspector); ok {
		if v.Absent() {
			return nil
		}
		return i.Inspect(ctx, v.Current, stats)
	}
	var keys []string
	var largest int64
	entries, err := s.countOver(ctx, everywhere, func(p *Section, n int64) (err error) {
		largest = max(largest, n)
		if keys = append(keys, p.Key); len(keys) == maxStep {
			keys, err = nil, s.Weigh(ctx, stats, keys)
		}
		return err
	})
	if err != nil {
		return err
	}
	if v.Current.Number > 0 {
		aside, err := s.countAside(ctx)
		if stats.SetAside += aside; err != nil {
			return err
		}
	}
	capacity := v.Current.Capacity
	if e, ok := s.family.(Estimator); ok {
		entries, capacity = e.Estimate(v.Current, entries)
	} else {
		stats.LargestShard = max(stats.LargestShard, largest)
	}
	stats.Entries += entries
	stats.Capacity += min(capacity, math.MaxInt64-stats.Capacity)
	stats.OverCapacity = stats.OverCapacity || capacity > 0 && entries > capacity
	return s.Weigh(ctx, stats, keys)
}

// Weigh adds the number, the memory and the encodings of some shards to stats.
func (s *Store) Weigh(ctx context.Context, stats *Stats, keys []string) error {
	commands := make([]*wire.Command, 0, 2*len(keys))
	for _, key := range keys {
		commands = append(commands, wire.Plain("memory", "usage", key), wire.Plain("object", "encoding", key))
	}
	err := s.Client.Do(ctx, commands...)
	for i := 0; i < len(commands); i += 2 {
		stats.Shards++
		stats.Bytes += commands[i].Int()
		if commands[i+1].Text() == promoted {
			stats.Promoted++
		}
	}
	return err
}
