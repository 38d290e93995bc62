package doctor

import (
	"context"
	"fmt"

	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/internal/tool/plan"
)

// A measured store is a store and its figures.
type measured struct {
	store *store.Store
	stats store.Stats
}

// hintAtBuckets says so if the largest of a collection's stores on hashes would be much smaller on buckets.
func (s subject) hintAtBuckets(ctx context.Context, c *dynamic.Collection, largest measured) error {
	const (
		leastBytes  = 64 << 10 // that are worth a move
		leastSaving = 0.15
	)
	stats := largest.stats
	if stats.Bytes < leastBytes {
		return nil
	}
	sample, err := sampleOf(ctx, &dynamic.Collection{Store: largest.store, EntryType: c.EntryType})
	if err != nil || sample.Rows() == 0 {
		return err
	}
	onBuckets, err := sample.OnBuckets(max(stats.Capacity, c.Spec.Capacity), stats.Entries)
	if err != nil {
		return err
	}
	saving := 1 - float64(onBuckets.Bytes)/float64(stats.Bytes)
	if saving < leastSaving {
		return nil
	}
	what := "it"
	if largest.store.Name.Partition() != "" {
		what = "its largest partition"
	}
	s.hint("smaller-on-buckets", fmt.Sprintf("%s is on hashes, and would take about %.0f%% less memory on buckets", what, 100*saving),
		s.toBuckets(onBuckets.ShardSize))
	return nil
}

// sampleOf takes the first entries of a store, which are as good as any since they come in the order of a hash.
func sampleOf(ctx context.Context, c *dynamic.Collection) (*plan.Sample, error) {
	const mostEntries = 1000
	sample, err := plan.NewSample(c.Spec)
	if err != nil {
		return nil, err
	}
	for e, err := range c.All(ctx) {
		if err != nil {
			return nil, err
		}
		if err := sample.Add(e); err != nil || sample.Rows() == mostEntries {
			return sample, err
		}
	}
	return sample, nil
}
