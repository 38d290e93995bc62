package shard

import (
	"context"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/engine/hll"
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/runtime/layout"
)

// HLL estimates a number of distinct keys in about 12 KB, with a standard error of 0.81%. It is for
// generated code.
type HLL[K any] struct{ collection[K] }

// OpenHLL checks the store against spec, and creates it if it is new.
func OpenHLL[K any](ctx context.Context, rdb redis.UniversalClient, spec *layout.Collection, keys Keys[K], options ...Option) (*HLL[K], error) {
	return open(ctx, rdb, spec, keys, hll.New, options, func(c collection[K]) *HLL[K] { return &HLL[K]{c} })
}

// In returns a partition.
func (h *HLL[K]) In(parts ...Part) *HLL[K] { return &HLL[K]{h.in(parts)} }

// Add counts a key.
func (h *HLL[K]) Add(ctx context.Context, key K) (err error) {
	ctx, w := h.watch(ctx, "Add", 1)
	defer w.end(&err)
	failures := hll.New(h.store).Add(ctx, []keytype.Key{h.keys.erase(key)})
	return h.failAt(key, failures[0])
}

// AddMany counts keys. Its error is a [*BatchError].
func (h *HLL[K]) AddMany(ctx context.Context, keys []K) (err error) {
	ctx, w := h.watch(ctx, "AddMany", len(keys))
	defer w.end(&err)
	return h.failBatch(keys, hll.New(h.store).Add(ctx, h.keys.eraseAll(keys)))
}

// Len estimates the number of distinct keys.
func (h *HLL[K]) Len(ctx context.Context) (int64, error) { return h.len(ctx) }

// Union combines partitions.
func (h *HLL[K]) Union(partitions ...*HLL[K]) HLLUnion {
	union := HLLUnion{count: h.count}
	for _, p := range partitions {
		union.stores = append(union.stores, p.store)
	}
	return union
}

// HLLUnion is several partitions of an hll taken together. Nothing is stored for it.
type HLLUnion struct {
	stores []*store.Store
	count  func(context.Context, string, func(context.Context) (int64, error)) (int64, error)
}

// Len estimates the number of keys that are in any of the partitions.
func (u HLLUnion) Len(ctx context.Context) (int64, error) {
	return u.count(ctx, "Union.Len", func(ctx context.Context) (int64, error) { return hll.Union(ctx, u.stores) })
}
