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

	"github.com/shardgen/shardgen/internal/format/convert"
	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/format/keyspace"
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/wire"
	"github.com/shardgen/shardgen/runtime/layout"
)

// Options are the choices that a program makes when it opens a store.
type Options struct {
	Namespace    string
	ReadOnly     bool
	AutoPipeline bool
	Grace        time.Duration // 0 for the store's own, or the default
}

// Family is what the store must know about the inside of a kind's shards. A shard's content is what
// Fetch returns for it, flattened.
type Family interface {
	// Type is the Redis type of a shard: "hash", "set" or "string".
	Type() string
	// Fetch reads a whole shard.
	Fetch(key string) *wire.Command
	// Empty returns the command that creates an empty shard, without its key.
	Empty(g *Generation, shard uint64) []string
	// Probe returns a command that replies with the number of a shard's entries, and with nil for an
	// absent shard. A family that cannot count on the server returns nil.
	Probe(p *Section) *wire.Command
	// Count counts the entries of a piece in the client.
	Count(p *Section) (int64, error)
}

// Store is one collection, or one partition of it, on one server or cluster. It is safe for concurrent use.
type Store struct {
	Client   *wire.Client
	Name     keyspace.Name
	Spec     *layout.Collection
	KeyType  keytype.Type // of the keys that the shards hold
	Chain    *convert.Chain
	LayoutID string // of Spec.Layout

	options  Options
	familyOf func(*Store) Family
	family   Family
	view     atomic.Pointer[View]
	syncing  chan struct{} // held while the manifest is read or written

	partitions partitionCache // of a collection
	partition  *partition     // nil for a collection
}

// Open checks the store against spec, and creates it if it is new.
func Open(ctx context.Context, rdb redis.UniversalClient, spec *layout.Collection, family func(*Store) Family,
	o Options,
) (*Store, error) {
	client, err := wire.New(rdb, o.ReadOnly)
	if err != nil {
		return nil, err
	}
	if spec.Layout == nil || spec.Prefix == "" || spec.Capacity < 0 || spec.ShardSize < 0 {
		return nil, errors.New("the collection lacks a layout or a prefix; run go generate")
	}
	if o.AutoPipeline {
		client.Combine()
	}
	chain, err := convert.NewChain(spec)
	if err != nil {
		return nil, err
	}
	s := (&Store{
		Client: client, Spec: spec, KeyType: route.RoutedBy(spec.Layout), Chain: chain, LayoutID: chain.Latest(),
		options: o, familyOf: family,
	}).named(keyspace.Collection(o.Namespace, spec.Prefix))
	_, err = s.Refresh(ctx)
	return s, err
}

// named returns a store of the same collection that has seen no manifest yet.
func (s *Store) named(name keyspace.Name) *Store {
	other := &Store{
		Client: s.Client, Name: name, Spec: s.Spec, KeyType: s.KeyType, Chain: s.Chain, LayoutID: s.LayoutID,
		options: s.options, familyOf: s.familyOf, syncing: make(chan struct{}, 1),
	}
	other.family = s.familyOf(other)
	return other
}

// Engine is the [Family] that was made for this store.
func (s *Store) Engine() Family { return s.family }

// LayoutOf returns the layout that a generation holds.
func (s *Store) LayoutOf(g *Generation) *layout.Layout {
	if g.Layout == s.LayoutID {
		return s.Spec.Layout
	}
	return s.Chain.Layout(g.Layout)
}

// Upgrade converts a generation's record to the program's layout. It returns nil for an array's
// record that is zero there.
func (s *Store) Upgrade(g *Generation, record []byte) ([]byte, error) {
	if g.Layout == s.LayoutID {
		return record, nil
	}
	record, err := s.Chain.Up(record, g.Layout, s.LayoutID)
	if err != nil || g.Ranged() && layout.AllZero(record, 0, 8*len(record)) {
		return nil, err
	}
	return record, nil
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
