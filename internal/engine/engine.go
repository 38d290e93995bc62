// Package engine holds the interface that every kind's engine has, and the registry of engines.
//
// An engine is a kind's operations on bytes, over a [store.Store]. Each is in a package below this
// one. Generated code reaches an engine's own methods through package shard, and the tools use this
// interface, so that they work on any kind alike. Cost models and explanations stay out of the engines,
// so that applications do not link them.
package engine

import (
	"context"
	"fmt"
	"iter"

	"github.com/shardgen/shardgen/internal/engine/blob"
	"github.com/shardgen/shardgen/internal/engine/bloom"
	"github.com/shardgen/shardgen/internal/engine/cache"
	"github.com/shardgen/shardgen/internal/engine/hll"
	"github.com/shardgen/shardgen/internal/engine/intsets"
	"github.com/shardgen/shardgen/internal/engine/list"
	"github.com/shardgen/shardgen/internal/engine/object"
	"github.com/shardgen/shardgen/internal/engine/ranges"
	"github.com/shardgen/shardgen/internal/engine/ranking"
	"github.com/shardgen/shardgen/internal/engine/records"
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
	"github.com/shardgen/shardgen/runtime/layout"
)

// Engine reads and writes the entries of any kind. What a value is goes by the kind's traits:
//
//	NoValue              empty
//	Record, Properties   a record in the program's layout
//	Flag                 a record of one bool
//	Score                a record of one int64
//	Bytes                the bytes themselves
type Engine interface {
	store.Engine

	// Get returns each key's value, or nil where there is none. Every id of a kind with dense ids has a
	// value, which starts as zero. A kind without lookups gives [errors.ErrUnsupported].
	Get(ctx context.Context, keys []keytype.Key) ([][]byte, store.Failures)

	// Put stores entries. Of a key that repeats, the last one counts, and entries without keys are appended
	// in order. A deadline is kept where the collection has a time to live. Batches of about 100,000 small
	// entries are the fastest.
	Put(ctx context.Context, entries []store.Entry) store.Failures

	// Remove deletes the entries of distinct keys, or gives dense ids the zero value. A kind that does not list its keys gives
	// [errors.ErrUnsupported].
	Remove(ctx context.Context, keys []keytype.Key) store.Failures

	// All yields every entry, except for the zero values of dense ids, and an error last. A kind that keeps
	// only digests gives [errors.ErrUnsupported].
	All(ctx context.Context) iter.Seq2[store.Entry, error]
}

var registry = map[layout.Kind]func(*store.Store) Engine{
	layout.Map:     asEngine(records.NewMap),
	layout.Cache:   asEngine(cache.New),
	layout.Array:   asEngine(records.NewArray),
	layout.Set:     asEngine(intsets.NewSet),
	layout.Unique:  asEngine(intsets.NewUnique),
	layout.HLL:     asEngine(hll.New),
	layout.Bitmap:  asEngine(ranges.NewBitmap),
	layout.Bloom:   asEngine(bloom.New),
	layout.Blob:    asEngine(blob.New),
	layout.Object:  asEngine(object.New),
	layout.Ranking: asEngine(ranking.New),
	layout.List:    asEngine(list.New),
}

func asEngine[E Engine](newEngine func(*store.Store) E) func(*store.Store) Engine {
	return func(s *store.Store) Engine { return newEngine(s) }
}

// Open is [store.Open] with the engine of spec's kind.
func Open(ctx context.Context, conn wire.Conn, spec *layout.Collection, o store.Options) (*store.Store, error) {
	newEngine, ok := registry[spec.Layout.Kind]
	if !ok {
		return nil, fmt.Errorf("the kind %q has no engine", spec.Layout.Kind)
	}
	return store.Open(ctx, conn, spec, newEngine, o)
}

// Of returns the engine of a store.
func Of(s *store.Store) Engine { return store.EngineOf[Engine](s) }
