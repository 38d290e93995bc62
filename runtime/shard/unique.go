package shard

import (
	"context"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/engine/intsets"
	"github.com/shardgen/shardgen/runtime/layout"
)

// Unique counts distinct keys by keeping a hash of each. Keys that share a hash count as one. It is
// for generated code.
type Unique[K any] struct{ members[K] }

// OpenUnique checks the store against spec, and creates it if it is new.
func OpenUnique[K any](ctx context.Context, rdb redis.UniversalClient, spec *layout.Collection, keys Keys[K], options ...Option) (*Unique[K], error) {
	return open(ctx, rdb, spec, keys, intsets.NewUnique, options, newUnique)
}

func newUnique[K any](c collection[K]) *Unique[K] {
	return &Unique[K]{members[K]{c, intsets.NewUnique(c.store)}}
}

// In returns a partition.
func (u *Unique[K]) In(parts ...Part) *Unique[K] { return newUnique(u.in(parts)) }

// Len counts the hashes, with one short command a shard.
func (u *Unique[K]) Len(ctx context.Context) (int64, error) { return u.len(ctx) }

// EstimateLen infers Len from a sample of the shards.
func (u *Unique[K]) EstimateLen(ctx context.Context) (int64, error) {
	return u.count(ctx, "EstimateLen", intsets.NewUnique(u.store).EstimateLen)
}

// Reshard is like [Map.Reshard].
func (u *Unique[K]) Reshard(ctx context.Context, options ...MoveOption) error {
	return u.reshard(ctx, options)
}
