package store

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/shardgen/shardgen/internal/format/codebook"

	"github.com/shardgen/shardgen/internal/format/convert"
	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/format/keyspace"
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/kind"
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
	RetryPeriod  time.Duration // 0 for the default, or [NoRetries]

	// Guest is for a tool that works on a store which it does not own. A guest writes no manifest where there is
	// none, since the store may have been dropped, and leaves the settings as they are.
	Guest bool
}

// NoRetries is the retry period with which an outage fails a call at once.
const NoRetries time.Duration = -1

// NewClient returns the client that a store with these options uses.
func NewClient(conn wire.Conn, o Options) (*wire.Client, error) {
	newClient := wire.New
	if o.ReadOnly {
		newClient = wire.NewReader
	}
	client, err := newClient(conn)
	if err != nil {
		return nil, err
	}
	if o.AutoPipeline {
		client.SharePipelines()
	}
	if o.RetryPeriod != 0 {
		client.SetRetryPeriod(max(o.RetryPeriod, 0))
	}
	return client, nil
}

// Store is one collection, or one partition of it, on one server or cluster. It is safe for concurrent use.
type Store struct {
	collection
	Name keyspace.Name

	engine       Engine
	capabilities Capabilities
	view         atomic.Pointer[View]
	syncing      chan struct{}          // held while the manifest is read or written
	outage       atomic.Pointer[outage] // the last attempt to do that, if it failed
	refreshing   atomic.Bool            // an attempt is running in the background
	settling     atomic.Bool            // a cache's new generation is being settled in the background

	partitions partitionCache // of a collection
	partition  *partition     // nil for a collection
}

// collection is what the stores of a collection and of its partitions share.
type collection struct {
	Client   *wire.Client
	Spec     *layout.Collection
	KeyType  keytype.Type // of the keys that the shards hold
	Chain    *convert.Chain
	LayoutID string          // of Spec.Layout
	Packer   codebook.Packer // likewise

	traits    kind.Traits
	options   Options
	newEngine func(*Store) Engine
}

// Open checks the store against spec, and creates it if it is new. It calls newEngine once for the
// collection, and once for each partition as that is named.
func Open[E Engine](ctx context.Context, conn wire.Conn, spec *layout.Collection, newEngine func(*Store) E,
	o Options,
) (*Store, error) {
	client, err := NewClient(conn, o)
	if err != nil {
		return nil, err
	}
	if spec.Layout == nil || spec.Prefix == "" || spec.Capacity < 0 || spec.ShardSize < 0 {
		return nil, errors.New("the collection lacks a layout or a prefix; run go generate")
	}
	chain, err := convert.NewChain(spec)
	if err != nil {
		return nil, err
	}
	c := collection{
		Client: client, Spec: spec, KeyType: route.RoutedBy(spec.Layout), Chain: chain, LayoutID: chain.Latest(),
		Packer: chain.Packer(chain.Latest()), traits: kind.Of(spec.Layout.Kind), options: o,
		newEngine: func(s *Store) Engine { return newEngine(s) },
	}
	s := c.newStore(keyspace.Collection(o.Namespace, spec.Prefix))
	_, err = s.Refresh(ctx)
	if err != nil || o.ReadOnly {
		return s, err
	}
	if s.traits.Evicts {
		_, err = s.awaitWrites(ctx)
		return s, err
	}
	return s, s.restoreCodebooks(ctx)
}

// newStore returns a store of this collection that has seen no manifest yet.
func (c collection) newStore(name keyspace.Name) *Store {
	s := &Store{collection: c, Name: name, syncing: make(chan struct{}, 1)}
	s.engine = c.newEngine(s)
	s.capabilities = s.engine.Capabilities()
	return s
}

// LayoutOf returns the layout that a generation holds. Of a cache's layouts, a program sees only its own.
func (s *Store) LayoutOf(g *Generation) *layout.Layout {
	if g.Layout == s.LayoutID || s.traits.Evicts {
		return s.Spec.Layout
	}
	return s.Chain.Layout(g.Layout)
}

// Upgrade converts what a generation stores to a record in the program's layout. It returns nil for an array's
// record that is zero there.
func (s *Store) Upgrade(g *Generation, stored []byte) ([]byte, error) {
	if g.Layout == s.LayoutID {
		return s.Packer.Unpack(stored)
	}
	record, err := s.Chain.Packer(g.Layout).Unpack(stored)
	if err != nil {
		return nil, err
	}
	record, err = s.Chain.Up(record, g.Layout, s.LayoutID)
	if err != nil || g.Ranged() && layout.AllZero(record, 0, 8*len(record)) {
		return nil, err
	}
	return record, nil
}

// OneMaster reports whether all keys are known to live on one master. It asks the server at most once for
// a collection, and needs no more than the right to read the collection's keys.
func (s *Store) OneMaster(ctx context.Context) (bool, error) {
	return s.Client.OneMaster(ctx, s.Name.Key(keyspace.Meta, "probe"))
}

// ReadOnly reports whether the store was opened so that it never writes.
func (s *Store) ReadOnly() bool { return s.options.ReadOnly }

// Writable refuses a store that was opened read-only.
func (s *Store) Writable() error {
	if s.options.ReadOnly {
		return fmt.Errorf("%w: open it without shard.ReadOnly to write", fault.ErrReadOnly)
	}
	return nil
}
