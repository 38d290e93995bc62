// Package explain says what a raw Redis key is to its collection, and decodes what it holds. It writes nothing.
package explain

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"slices"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/format/keyspace"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/internal/wire"
	"github.com/shardgen/shardgen/runtime/layout"
)

//go:embed lua
var lua embed.FS

var contentScript = wire.Library{lua, store.Lua}.ReadScript("content")

// markers is the most members that come before the entries of a ZSET.
const markers = 2

var errAbsent = errors.New("the key does not exist")

// A subject is a key under examination.
type subject struct {
	*Report
	limit  int
	client *wire.Client
	leaf   string

	c        *dynamic.Collection
	manifest *store.Manifest // of the key's partition
	gen      *store.Generation
	content  []string
	length   int64
}

// Key examines a key, and decodes at most limit of its entries. A key that is absent, foreign or
// damaged is no error: the report has a Problem.
func Key(ctx context.Context, rdb redis.UniversalClient, key string, limit int) (*Report, error) {
	client, err := wire.NewReader(rdb)
	if err != nil {
		return nil, err
	}
	x := &subject{Report: &Report{Key: key}, limit: limit, client: client}
	if err := x.weigh(ctx); err != nil {
		return nil, err
	}
	err = x.examine(ctx, rdb)
	if slices.ContainsFunc([]error{errAbsent, fault.ErrCorrupt, fault.ErrLayoutMismatch}, func(e error) bool { return errors.Is(err, e) }) {
		x.Problem, err = err.Error(), nil
	}
	return x.Report, err
}

func (x *subject) weigh(ctx context.Context) error {
	kind, ttl := wire.Plain("type", x.Key), wire.Plain("pttl", x.Key)
	encoding, memory := wire.Plain("object", "encoding", x.Key), wire.Plain("memory", "usage", x.Key)
	_ = x.client.Do(ctx, kind, ttl, encoding, memory) // A user who is denied the last three still gets the rest.
	x.Type, x.ExpiresIn, x.Encoding, x.Bytes = kind.Text(), max(0, ttl.Int()), encoding.Text(), memory.Int()
	return kind.Err
}

func (x *subject) examine(ctx context.Context, rdb redis.UniversalClient) (err error) {
	parts, ok := keyspace.Parse(x.Key)
	if !ok {
		return x.foreign("its name is not [namespace:]prefix:partition:tag:leaf")
	}
	name := keyspace.Collection(parts.Namespace, parts.Prefix)
	x.c, err = dynamic.Open(ctx, rdb, parts.Prefix, store.Options{Namespace: parts.Namespace, ReadOnly: true})
	if errors.Is(err, fault.ErrNotFound) {
		return x.foreign("there is no manifest " + name.Manifest())
	}
	x.Ours, x.Namespace, x.Prefix, x.Partition, x.leaf = true, parts.Namespace, parts.Prefix, parts.Partition, parts.Leaf
	if err != nil {
		return err
	}
	x.Kind = x.c.Kind
	if x.manifest, err = store.ReadManifest(ctx, x.client, name.In(x.Partition)); err != nil {
		return err
	}
	read := contentScript.On(x.Key, min(x.limit, 1<<30)+markers)
	if err := x.client.Do(ctx, read); err != nil {
		return err
	}
	x.Type, x.content, x.length = read.At(0).Text(), read.At(1).Texts(), read.IntAt(2)
	if parts.Tag == keyspace.Meta {
		return x.meta()
	}
	return x.inGeneration(ctx, parts.Tag)
}

func (x *subject) foreign(why string) error {
	if x.Type == "none" {
		return errAbsent
	}
	x.Ours, x.Problem = false, "this is not a key of shardgen: "+why
	return nil
}

func (x *subject) stray() error {
	return x.foreign(fmt.Sprintf("the %s %s has no key of that name", x.Kind, x.c.Name))
}

// is gives the key its role, and checks that it exists with the Redis type of that role.
func (x *subject) is(role, redisType string) error {
	switch x.Role = role; x.Type {
	case redisType:
		return nil
	case "none":
		return errAbsent
	}
	return store.Damaged(x.Key, fmt.Sprintf("is a %s and should be a %s", x.Type, redisType))
}

func (x *subject) inGeneration(ctx context.Context, tag string) error {
	x.Generation = tag
	if x.gen, x.State = generation(x.manifest, tag); x.gen == nil {
		if x.Type == "none" {
			return errAbsent
		}
		x.Role, x.Problem = "orphan", "no manifest names this generation, so nothing reads the key; see shardgen doctor"
		return nil
	}
	l := x.c.LayoutOf(x.gen)
	if l == nil {
		return store.Damaged(x.c.Name.Manifest(), "lacks the layout "+x.gen.Layout)
	}
	x.Version = l.Version
	form, err := dynamic.EntryTypeOf(l)
	switch {
	case err != nil:
		return err
	case x.Kind == layout.Blob:
		return x.blob(ctx)
	case x.Kind == layout.Object:
		return x.object(form)
	case x.Kind == layout.List:
		return x.list(ctx, form)
	case x.Kind == layout.Ranking && (x.leaf == "top" || x.leaf == "bottom"):
		return x.end(form)
	case x.gen.Ranged() && x.leaf == "dir":
		return x.directory()
	}
	return x.shard(ctx, form)
}

func generation(m *store.Manifest, tag string) (g *store.Generation, state string) {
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
