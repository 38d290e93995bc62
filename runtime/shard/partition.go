package shard

import (
	"context"
	"time"

	"github.com/shardgen/shardgen/internal/store"
)

// Part is one coordinate of a partition, in the member that its type in the schema calls for. It is
// for generated code.
type Part struct {
	Text string
	Int  uint64    // sign-extended
	Time time.Time // any moment of the hour, day or month; listed as its start in UTC
}

func (c *collection[K]) in(parts []Part) collection[K] {
	stored := make([]store.Part, len(parts))
	for i, part := range parts {
		stored[i] = store.Part(part)
	}
	return collection[K]{store: c.store.In(stored), keys: c.keys, watchers: c.watchers}
}

// Partitioned is any kind of collection. It is for generated code.
type Partitioned interface {
	partitions(context.Context) ([][]store.Part, error)
}

func (c *collection[K]) partitions(ctx context.Context) (_ [][]store.Part, err error) {
	ctx, w := c.watch(ctx, "Partitions", 0)
	defer w.end(&err)
	partitions, err := c.store.Partitions(ctx)
	return partitions, c.fail(err)
}

// Partitions lists the partitions that have been written to and have not expired, as key makes
// each from its parts. It is for generated code.
func Partitions[P any](ctx context.Context, c Partitioned, key func([]Part) P) ([]P, error) {
	partitions, err := c.partitions(ctx)
	if err != nil {
		return nil, err
	}
	keys := make([]P, len(partitions))
	for i, stored := range partitions {
		parts := make([]Part, len(stored))
		for j, part := range stored {
			parts[j] = Part(part)
		}
		keys[i] = key(parts)
	}
	return keys, nil
}
