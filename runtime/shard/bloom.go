package shard

import (
	"context"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/engine/bloom"
	"github.com/shardgen/shardgen/runtime/layout"
)

// Bloom remembers every key that was added, and takes others for added at about its error rate. It
// is for generated code.
type Bloom[K any] struct{ members[K] }

// OpenBloom checks the store against spec, and creates it if it is new.
func OpenBloom[K any](ctx context.Context, rdb redis.UniversalClient, spec *layout.Collection, keys Keys[K], options ...Option) (*Bloom[K], error) {
	return open(ctx, rdb, spec, keys, bloom.New, options, newBloom)
}

func newBloom[K any](c collection[K]) *Bloom[K] { return &Bloom[K]{members[K]{c, bloom.New(c.store)}} }

// In returns a partition.
func (b *Bloom[K]) In(parts ...Part) *Bloom[K] { return newBloom(b.in(parts)) }

// EstimateLen infers the number of distinct keys from the bits that are set.
func (b *Bloom[K]) EstimateLen(ctx context.Context) (int64, error) {
	return b.count(ctx, "EstimateLen", bloom.New(b.store).EstimateLen)
}
