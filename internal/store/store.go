// Package store keeps a collection's shards: it holds the manifest, routes operations to shards,
// opens shards on first use and walks them. It does not know what is inside a shard; a [Family] and
// the callbacks of an [Op] do.
package store

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/fault"
	"github.com/shardgen/shardgen/internal/keyspace"
	"github.com/shardgen/shardgen/internal/route"
	"github.com/shardgen/shardgen/internal/wire"
	"github.com/shardgen/shardgen/runtime/layout"
)

// Options are the choices that a program makes when it opens a store.
type Options struct {
	Namespace string
	ReadOnly  bool
	Timing    Timing // the zero value is the one that all clients must share; tests shorten it
}

// Timing bounds how stale a client's knowledge of the manifest can be when it matters.
type Timing struct {
	Fresh time.Duration // a client rereads a manifest older than this before it sends
	Grace time.Duration // a generation's keys outlast it by this; a reply slower than half is checked
}

// Family is what the store must know about the inside of a kind's shards. A shard's content is what
// Fetch returns for it, flattened.
type Family interface {
	// Type is the Redis type of a shard: "hash", "set" or "string".
	Type() string
	// Fetch reads a whole shard.
	Fetch(key string) *wire.Command
	// Empty returns the arguments of the HSET, SADD or SETRANGE that creates an empty shard.
	Empty(g *Generation, shard uint64) []string
}

// Store is one collection on one server or cluster. It is safe for concurrent use.
type Store struct {
	Client   *wire.Client
	Name     keyspace.Name
	Spec     *layout.Collection
	KeyType  route.Type
	LayoutID string // of Spec.Layout

	options Options
	family  Family
	view    atomic.Pointer[View]
	syncing chan struct{} // held while the manifest is read or written
}

// Open checks the store against spec, and creates it if it is new.
func Open(ctx context.Context, rdb redis.UniversalClient, spec *layout.Collection, family Family, o Options) (*Store, error) {
	client, err := wire.New(rdb, o.ReadOnly)
	if err != nil {
		return nil, err
	}
	if spec.Layout == nil || spec.Prefix == "" || spec.Capacity < 1 || spec.ShardSize < 0 {
		return nil, errors.New("the collection lacks a layout, a prefix or a capacity; run go generate")
	}
	if err := spec.Layout.Validate(); err != nil {
		return nil, err
	}
	if o.Timing == (Timing{}) {
		o.Timing = Timing{Fresh: time.Second, Grace: time.Minute}
	}
	s := &Store{
		Client: client, Name: keyspace.Collection(o.Namespace, spec.Prefix), Spec: spec,
		KeyType: route.TypeOf(spec.Layout.Key), LayoutID: LayoutID(spec.Layout),
		options: o, family: family, syncing: make(chan struct{}, 1),
	}
	_, err = s.Refresh(ctx)
	return s, err
}

// Writable refuses a store that was opened read-only.
func (s *Store) Writable() error {
	if s.options.ReadOnly {
		return fmt.Errorf("%w: open it without shard.ReadOnly to write", fault.ErrReadOnly)
	}
	return nil
}

// Damaged is the error for a key that does not hold what it should.
func Damaged(key, how string) error {
	return fmt.Errorf("%w: %s %s; something else wrote to it, so restore it from a backup or delete it",
		fault.ErrCorrupt, key, how)
}
