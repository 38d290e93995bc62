package train

import (
	"context"

	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
)

// ReadLive adds as many entries of a collection as the sample can keep, about as many from each partition. Keys are
// spread over the shards by their hashes, so the first shards are as good a sample as any.
func (s *Sample) ReadLive(ctx context.Context, c *dynamic.Collection) error {
	if !c.Partitioned() {
		return s.readUpTo(ctx, c, 1)
	}
	partitions, err := c.Partitions(ctx)
	if err != nil {
		return err
	}
	return s.readPartitions(ctx, c, partitions)
}

func (s *Sample) readPartitions(ctx context.Context, c *dynamic.Collection, partitions [][]store.Part) error {
	for i, parts := range partitions {
		share := float64(i+1) / float64(len(partitions))
		if s.hasShare(share) {
			continue
		}
		if err := s.readUpTo(ctx, c.In(parts), share); err != nil {
			return err
		}
	}
	return nil
}

// readUpTo adds entries until the sample has been offered some share of what it can keep.
func (s *Sample) readUpTo(ctx context.Context, c *dynamic.Collection, share float64) error {
	for e, err := range c.All(ctx) {
		if err != nil {
			return err
		}
		s.Add(e)
		if s.hasShare(share) {
			break
		}
	}
	return nil
}
