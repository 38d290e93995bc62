package shard

import (
	"context"

	"github.com/shardgen/shardgen/internal/store"
)

// members is what a [Set], a [Unique] and a [Bloom] share.
type members[K any] struct {
	collection[K]
	backend store.Members
}

// Add adds a key and reports whether it was new. Of callers that add one key at once, at most one is
// told so.
func (m *members[K]) Add(ctx context.Context, key K) (bool, error) {
	return m.flag(ctx, "Add", key, m.backend.Insert)
}

// Has reports whether a key was added.
func (m *members[K]) Has(ctx context.Context, key K) (bool, error) {
	return m.flag(ctx, "Has", key, m.backend.Has)
}

// AddMany is Add for each key. Its error is a [*BatchError].
func (m *members[K]) AddMany(ctx context.Context, keys []K) ([]bool, error) {
	return m.flags(ctx, "AddMany", keys, m.backend.Insert)
}

// HasMany is Has for each key. Its error is a [*BatchError].
func (m *members[K]) HasMany(ctx context.Context, keys []K) ([]bool, error) {
	return m.flags(ctx, "HasMany", keys, m.backend.Has)
}
