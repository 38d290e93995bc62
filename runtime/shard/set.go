package shard

import (
	"context"
	"iter"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/engine/intsets"
	"github.com/shardgen/shardgen/runtime/layout"
)

// Set keeps keys exactly: integers in intsets, and others in buckets or small HASHes. It is for generated code.
type Set[K any] struct{ members[K] }

// OpenSet checks the store against spec, and creates it if it is new.
func OpenSet[K any](ctx context.Context, rdb redis.UniversalClient, spec *layout.Collection, keys Keys[K], options ...Option) (*Set[K], error) {
	return open(ctx, rdb, spec, keys, intsets.NewSet, options, newSet)
}

func newSet[K any](c collection[K]) *Set[K] {
	return &Set[K]{members[K]{c, intsets.NewSet(c.store).Members()}}
}

// In returns a partition.
func (s *Set[K]) In(parts ...Part) *Set[K] { return newSet(s.in(parts)) }

// Remove removes a key and reports whether it was a member.
func (s *Set[K]) Remove(ctx context.Context, key K) (bool, error) {
	return s.flag(ctx, "Remove", key, intsets.NewSet(s.store).Members().Delete)
}

// RemoveMany is Remove for each key. Its error is a [*BatchError].
func (s *Set[K]) RemoveMany(ctx context.Context, keys []K) ([]bool, error) {
	return s.flags(ctx, "RemoveMany", keys, intsets.NewSet(s.store).Members().Delete)
}

// Len counts the members, with one short command a shard.
func (s *Set[K]) Len(ctx context.Context) (int64, error) { return s.len(ctx) }

// All yields the members in no useful order. One that is present throughout appears exactly once.
// An error is yielded last.
func (s *Set[K]) All(ctx context.Context) iter.Seq2[K, error] {
	return decodeAll(ctx, &s.collection, intsets.NewSet(s.store).Members().Keys, s.restore)
}

// Reshard is like [Map.Reshard].
func (s *Set[K]) Reshard(ctx context.Context, options ...MoveOption) error {
	return s.reshard(ctx, options)
}
