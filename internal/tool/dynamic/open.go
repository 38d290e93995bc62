// Package dynamic opens any collection from its manifest alone, and reads and writes its entries
// whatever its kind, through the same engines as generated code.
package dynamic

import (
	"context"
	"fmt"
	"iter"
	"math"
	"slices"

	"github.com/shardgen/shardgen/internal/engine"
	"github.com/shardgen/shardgen/internal/format/convert"
	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/format/keyspace"
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/kind"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
	"github.com/shardgen/shardgen/runtime/layout"
)

// Collection is an open collection, or one of its partitions.
type Collection struct {
	*store.Store
	EntryType
}

// ErrNoCollection is the [fault.ErrNotFound] of a whole collection. Its name goes after it.
var ErrNoCollection = fmt.Errorf("%w: there is no collection", fault.ErrNotFound)

// OpenSpec opens a collection as generated code would, and so creates it if it is new.
func OpenSpec(ctx context.Context, conn wire.Conn, spec *layout.Collection, o store.Options) (*Collection, error) {
	s, err := engine.Open(ctx, conn, spec, o)
	if err != nil {
		return nil, err
	}
	entryType, err := EntryTypeOf(spec.Layout)
	return &Collection{Store: s, EntryType: entryType}, err
}

// Open opens the collection that is stored under a prefix, or gives [fault.ErrNotFound].
func Open(ctx context.Context, conn wire.Conn, prefix string, o store.Options) (*Collection, error) {
	client, err := store.NewClient(conn, o)
	if err != nil {
		return nil, err
	}
	name := keyspace.Collection(o.Namespace, prefix)
	m, err := store.ReadManifest(ctx, client, name)
	switch {
	case err != nil:
		return nil, err
	case m == nil:
		return nil, fmt.Errorf("%w %s", ErrNoCollection, name)
	}
	if err := readCodebooks(ctx, client, name, m); err != nil {
		return nil, err
	}
	spec := specOf(m)
	if spec == nil || spec.Prefix != prefix {
		return nil, store.Damaged(name.Manifest(), "does not describe its collection")
	}
	return OpenSpec(ctx, conn, spec, o)
}

// readCodebooks gives the layouts of a manifest that no one else has seen the texts of their codebooks. What needs a
// codebook that is lost fails later, and all else works.
func readCodebooks(ctx context.Context, client *wire.Client, name keyspace.Name, m *store.Manifest) (err error) {
	for _, l := range m.Layouts {
		if l.Codebook == nil {
			continue
		}
		if kind.Of(l.Kind).Evicts {
			l.Codebook.Text = m.Codebooks[l.Codebook.Hash]
			continue
		}
		l.Codebook.Text, err = store.ReadCodebook(ctx, client, name, l.Codebook.Hash)
		if err != nil {
			return err
		}
	}
	return nil
}

// specOf recovers what the application declared, except for its conversions. It returns nil if it cannot.
func specOf(m *store.Manifest) *layout.Collection {
	last := slices.IndexFunc(m.Layouts, func(l *layout.Layout) bool { return convert.ID(l) == m.Current.Layout })
	if m.Settings == nil || last < 0 {
		return nil
	}
	spec := *m.Settings
	spec.Layout = m.Layouts[last]
	if kind.Of(spec.Layout.Kind).Evicts {
		return &spec
	}
	for i, l := range m.Layouts[:last] {
		next := m.Layouts[i+1]
		manual := slices.Contains(m.ByHand, convert.ID(next)) || convert.Automatic(&l.Value, &next.Value) != nil
		spec.Earlier = append(spec.Earlier, layout.Earlier{Layout: l, Manual: manual})
	}
	return &spec
}

// In returns a partition.
func (c *Collection) In(parts []store.Part) *Collection {
	return &Collection{Store: c.Store.In(parts), EntryType: c.EntryType}
}

// Get is [engine.Engine.Get]. Each value is of the collection's [EntryType].
func (c *Collection) Get(ctx context.Context, keys []keytype.Key) ([][]byte, store.Failures) {
	return engine.Of(c.Store).Get(ctx, keys)
}

// Put is [engine.Engine.Put].
func (c *Collection) Put(ctx context.Context, entries []store.Entry) store.Failures {
	return engine.Of(c.Store).Put(ctx, entries)
}

// Remove is [engine.Engine.Remove].
func (c *Collection) Remove(ctx context.Context, keys []keytype.Key) store.Failures {
	return engine.Of(c.Store).Remove(ctx, keys)
}

// Keys is like [Collection.All], but leaves out a value that would take a command of its own.
func (c *Collection) Keys(ctx context.Context) iter.Seq2[store.Entry, error] {
	if kind.Of(c.Kind).Placement != kind.OwnKey {
		return c.All(ctx)
	}
	noValue := func(context.Context, keytype.Key) ([]byte, error) { return []byte{}, nil }
	return c.ScanEntries(ctx, noValue, math.MaxInt)
}

// All is [engine.Engine.All].
func (c *Collection) All(ctx context.Context) iter.Seq2[store.Entry, error] {
	return engine.Of(c.Store).All(ctx)
}
