package shard

import (
	"context"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/store"
)

// memberStore is an engine that remembers keys, and answers yes or no for each.
type memberStore interface {
	Insert(context.Context, []keytype.Key) ([]bool, store.Failures)
	Has(context.Context, []keytype.Key) ([]bool, store.Failures)
}

// members is what a [Set], a [Unique] and a [Bloom] share.
type members[K any] struct {
	collection[K]
	engine memberStore
}

// Add adds a key and reports whether it was new. Of callers that add one key at once, at most one is
// told so.
func (m *members[K]) Add(ctx context.Context, key K) (bool, error) {
	return m.flag(ctx, "Add", key, m.engine.Insert)
}

// Has reports whether a key was added.
func (m *members[K]) Has(ctx context.Context, key K) (bool, error) {
	return m.flag(ctx, "Has", key, m.engine.Has)
}

// AddMany is Add for each key. Its error is a [*BatchError].
func (m *members[K]) AddMany(ctx context.Context, keys []K) ([]bool, error) {
	return m.flags(ctx, "AddMany", keys, m.engine.Insert)
}

// HasMany is Has for each key. Its error is a [*BatchError].
func (m *members[K]) HasMany(ctx context.Context, keys []K) ([]bool, error) {
	return m.flags(ctx, "HasMany", keys, m.engine.Has)
}
