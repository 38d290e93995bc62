package store

import (
	"context"

	"github.com/shardgen/shardgen/internal/format/feature"
)

// ListsFeature is the name of a form that only the tests have.
const ListsFeature = "lists"

func init() { feature.Known = append(feature.Known, ListsFeature) }

// PullShard pulls one new shard of the move under way, and so leaves its sources frozen.
func (s *Store) PullShard(ctx context.Context, shard uint64) error {
	v, err := s.Refresh(ctx)
	if err != nil {
		return err
	}
	return s.pull(ctx, v, []uint64{shard}, withinMaxmemory)
}
