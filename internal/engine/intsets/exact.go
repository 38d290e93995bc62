package intsets

import (
	"context"
	"iter"

	"github.com/shardgen/shardgen/internal/engine/hashes"
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/store"
)

// Exact is a set of keys of any type.
type Exact interface {
	store.Family
	store.Members
	Delete(context.Context, []keytype.Key) ([]bool, store.Failures)
	Keys(context.Context) iter.Seq2[keytype.Key, error]
}

// SetOn returns the set of a store: in intsets, or for keys that are not integers, in hashes.
func SetOn(s *store.Store) Exact {
	if s.KeyType.IsInteger() {
		return Set{s}
	}
	return hashes.Table{Store: s}
}

// SetFamily tells a store about the shards of [SetOn].
func SetFamily(s *store.Store) store.Family { return SetOn(s) }
