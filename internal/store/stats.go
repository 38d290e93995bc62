package store

import (
	"context"
	"strconv"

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
}

// Counter counts a kind's entries.
type Counter struct {
	Probe func(key string) *wire.Command // replies with a shard's count, or nil; may itself be nil
	Count func(*Piece) (int64, error)    // counts in a piece that was not probed
}

func (c Counter) count(p *Piece) (int64, error) {
	if !p.Probed {
		return c.Count(p)
	}
	n, err := strconv.ParseInt(p.Content[0], 10, 64)
	if err != nil || n < 0 {
		return 0, Damaged(p.Key, "has a wrong marker")
	}
	return n, nil
}

// Len counts the entries. One that is present throughout is counted once.
func (s *Store) Len(ctx context.Context, c Counter) (total int64, err error) {
	for p, err := range s.Walk(ctx, c.Probe) {
		if err != nil {
			return 0, err
		}
		n, err := c.count(p)
		if err != nil {
			return 0, err
		}
		total += n
	}
	return total, nil
}

// Stats visits every shard.
func (s *Store) Stats(ctx context.Context, c Counter) (Stats, error) {
	v, err := s.Refresh(ctx)
	if err != nil {
		return Stats{}, err
	}
	stats := Stats{Version: s.Spec.Layout.Version, Capacity: v.Current.Capacity}
	var keys []string
	for p, err := range s.Walk(ctx, c.Probe) {
		if err != nil {
			return Stats{}, err
		}
		n, err := c.count(p)
		if err != nil {
			return Stats{}, err
		}
		stats.Entries, stats.LargestShard = stats.Entries+n, max(stats.LargestShard, n)
		if keys = append(keys, p.Key); len(keys) == maxStep {
			if err := s.Weigh(ctx, &stats, keys); err != nil {
				return Stats{}, err
			}
			keys = keys[:0]
		}
	}
	stats.OverCapacity = stats.Entries > stats.Capacity
	err = s.Weigh(ctx, &stats, keys)
	return stats, err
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
		if commands[i+1].Text() == "hashtable" {
			stats.Promoted++
		}
	}
	return err
}
