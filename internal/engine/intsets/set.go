package intsets

import (
	"context"
	"iter"

	"github.com/shardgen/shardgen/internal/engine/keyed"
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/store"
)

// Members is the keys of a set, in shards of some form.
type Members interface {
	Forms() []store.Form
	Has(context.Context, []keytype.Key) ([]bool, store.Failures)
	Insert(context.Context, []keytype.Key) ([]bool, store.Failures)
	Delete(context.Context, []keytype.Key) ([]bool, store.Failures)
	Keys(context.Context) iter.Seq2[keytype.Key, error]
}

// Set is the engine of a set. It keeps integers in intsets, and other keys in hashes or buckets.
type Set struct{ members Members }

// NewSet returns the engine of a store.
func NewSet(s *store.Store) Set {
	if route.InIntsets(s.Spec.Layout) {
		return Set{table{s}}
	}
	return Set{keyed.NewTable(s)}
}

// Capabilities declares the forms that suit the set's keys.
func (s Set) Capabilities() store.Capabilities {
	return store.Capabilities{Forms: s.members.Forms()}
}

// Members returns the set's keys.
func (s Set) Members() Members { return s.members }

// Get returns an empty value for each member.
func (s Set) Get(ctx context.Context, keys []keytype.Key) ([][]byte, store.Failures) {
	has, failures := s.members.Has(ctx, keys)
	return store.MemberValues(has), failures
}

// Put adds the entries' keys.
func (s Set) Put(ctx context.Context, entries []store.Entry) store.Failures {
	_, failures := s.members.Insert(ctx, store.KeysOf(entries))
	return failures
}

// Remove deletes members.
func (s Set) Remove(ctx context.Context, keys []keytype.Key) store.Failures {
	_, failures := s.members.Delete(ctx, keys)
	return failures
}

// All yields every member, in no useful order.
func (s Set) All(ctx context.Context) iter.Seq2[store.Entry, error] {
	return store.AsEntries(s.members.Keys(ctx), func(key keytype.Key) (store.Entry, error) {
		return store.Entry{Key: key, Value: []byte{}}, nil
	})
}
