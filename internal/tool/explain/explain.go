// Package explain says what a raw Redis key is to its collection, and decodes what it holds. It writes nothing.
//
// The keys that outlive every generation are alike for all kinds. For a key of a generation, the table
// explainers picks the code of its kind. A numbered shard is recognized and decoded by the form of its
// generation, so a new form needs code here only for what more there is to say of it.
package explain

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/format/keyspace"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/internal/wire"
	"github.com/shardgen/shardgen/runtime/layout"
)

// explainers has a row for every kind. Each row's code is in a file named kind_*.go.
var explainers = map[layout.Kind]explainer{
	layout.Map:     explainRecordShards,
	layout.Cache:   explainCache,
	layout.Array:   explainRecordShards,
	layout.Set:     explainRecordShards,
	layout.Unique:  explainUnique,
	layout.HLL:     explainHLL,
	layout.Bitmap:  explainBitmap,
	layout.Bloom:   explainBloom,
	layout.Blob:    explainBlob,
	layout.Object:  explainObject,
	layout.Ranking: explainRanking,
	layout.List:    explainList,
}

// An explainer recognizes a key of a known generation by its leaf, gives the key its role, and decodes
// its content. It calls [subject.unknownLeaf] for a name that its kind does not use.
type explainer func(ctx context.Context, x *subject) error

// Key examines a key, and decodes at most limit of its entries. A key that is absent, foreign or
// damaged is no error: the report has a Problem.
func Key(ctx context.Context, conn wire.Conn, key string, limit int) (*Report, error) {
	return explain(ctx, conn, &subject{Report: &Report{Key: key}, limit: limit})
}

func explain(ctx context.Context, conn wire.Conn, x *subject) (_ *Report, err error) {
	x.client, err = wire.NewReader(conn)
	if err != nil {
		return nil, err
	}
	if err := x.readMetadata(ctx); err != nil {
		return nil, err
	}
	err = x.examine(ctx, conn)
	if errors.Is(err, errAbsent) || errors.Is(err, fault.ErrCorrupt) || errors.Is(err, fault.ErrLayoutMismatch) {
		x.Problem = err.Error()
		return x.Report, nil
	}
	return x.Report, err
}

// examine finds the key's collection, and explains the key as a part of it.
func (x *subject) examine(ctx context.Context, conn wire.Conn) (err error) {
	parts, ok := keyspace.Parse(x.Key)
	if !ok {
		return x.foreign("its name is not [namespace:]prefix:partition:tag:leaf")
	}
	name := keyspace.Collection(parts.Namespace, parts.Prefix)
	x.collection, err = dynamic.Open(ctx, conn, parts.Prefix, store.Options{Namespace: parts.Namespace, ReadOnly: true})
	if errors.Is(err, fault.ErrNotFound) {
		return x.foreign("there is no manifest " + name.Manifest())
	}
	// The key is ours even if the manifest cannot be used.
	x.Ours = true
	x.Namespace = parts.Namespace
	x.Prefix = parts.Prefix
	x.Partition = parts.Partition
	x.leaf = parts.Leaf
	if err != nil {
		return err
	}
	x.Kind = x.collection.Kind
	x.manifest, err = store.ReadManifest(ctx, x.client, name.In(x.Partition))
	if err != nil {
		return err
	}
	if parts.Tag == keyspace.Meta {
		return x.explainMeta(ctx)
	}
	return x.explainInGeneration(ctx, parts.Tag)
}

func (x *subject) explainInGeneration(ctx context.Context, tag string) (err error) {
	x.Generation = tag
	x.gen, x.State = findGeneration(x.manifest, tag)
	if err := x.readContent(ctx); err != nil {
		return err
	}
	if x.gen == nil {
		return x.orphan()
	}
	if x.gen.Buckets > 0 {
		if err := x.measureBuckets(ctx); err != nil {
			return err
		}
	}
	l := x.collection.LayoutOf(x.gen)
	if l == nil {
		return store.Damaged(x.collection.Name.Manifest(), "lacks the layout "+x.gen.Layout)
	}
	x.Version = l.Version
	x.Storage = x.storageOf(x.gen)
	x.entryType, err = dynamic.EntryTypeOf(l)
	if err != nil {
		return err
	}
	explainKind, ok := explainers[x.Kind]
	if !ok {
		return fmt.Errorf("the keys of the kind %q cannot be explained: %w", x.Kind, errors.ErrUnsupported)
	}
	return explainKind(ctx, x)
}

// findGeneration returns nil if the manifest, which may itself be nil, has no generation with that tag.
func findGeneration(m *store.Manifest, tag string) (g *store.Generation, state string) {
	switch {
	case m == nil:
		return nil, "unknown"
	case m.Current.Tag == tag:
		return m.Current, "current"
	case m.From != nil && m.From.Tag == tag:
		return m.From, "being left"
	}
	if i := slices.IndexFunc(m.Retired, func(r store.Retired) bool { return r.Tag == tag }); i >= 0 {
		return &m.Retired[i].Generation, "retired"
	}
	return nil, "unknown"
}

// storageOf is empty for a kind that has no storage, and for a form that is unknown.
func (x *subject) storageOf(g *store.Generation) layout.Storage {
	if x.collection.FormOf(g) == nil {
		return ""
	}
	return x.collection.StorageOf(g)
}
