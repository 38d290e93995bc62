// Package dynamic opens any collection from its manifest alone, and reads and writes its entries
// whatever its kind, through the same engines as generated code.
package dynamic

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/engine/blob"
	"github.com/shardgen/shardgen/internal/engine/bloom"
	"github.com/shardgen/shardgen/internal/engine/hashes"
	"github.com/shardgen/shardgen/internal/engine/hll"
	"github.com/shardgen/shardgen/internal/engine/intsets"
	"github.com/shardgen/shardgen/internal/engine/list"
	"github.com/shardgen/shardgen/internal/engine/ranges"
	"github.com/shardgen/shardgen/internal/engine/ranking"
	"github.com/shardgen/shardgen/internal/format/convert"
	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/format/keyspace"
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
	"github.com/shardgen/shardgen/runtime/layout"
)

// Collection is an open collection, or one of its partitions.
type Collection struct {
	*store.Store
	EntryType
}

// EntryType is the shape of a collection's entries.
type EntryType struct {
	Kind layout.Kind
	Key  keytype.Type // as the application has it; meaningless for a list

	// Record and Codec describe an entry's value. A ranking's is one field, "score", and a bitmap's
	// one, "value". They are nil where there is no value, and for a blob, whose value is its bytes.
	Record *layout.Record
	Codec  *layout.Codec
}

// EntryTypeOf returns the form of a valid layout.
func EntryTypeOf(l *layout.Layout) (f EntryType, err error) {
	f = EntryType{Kind: l.Kind, Key: keytype.Of(l.Key)}
	switch {
	case l.Kind == layout.Ranking:
		f.Record = &layout.Record{Fields: []layout.Field{{ID: 1, Name: "score", Type: layout.Int, Bits: 64}}}
	case l.Kind == layout.Bitmap:
		f.Record = &layout.Record{Fields: []layout.Field{{ID: 1, Name: "value", Type: layout.Bool, Bits: 1}}}
	case len(l.Value.Fields) > 0:
		f.Record = &l.Value
	default:
		return f, nil
	}
	f.Codec, err = layout.NewCodec(f.Record)
	return f, err
}

var families = map[layout.Kind]func(*store.Store) store.Family{
	layout.Map: hashes.Family, layout.Array: ranges.ArrayFamily, layout.Set: intsets.SetFamily,
	layout.Unique: intsets.Family, layout.HLL: hll.Family, layout.Bitmap: ranges.BitsFamily, layout.Bloom: bloom.Family,
	layout.Blob: blob.Family, layout.Object: hashes.ObjectFamily, layout.Ranking: ranking.Family, layout.List: list.Family,
}

// ErrNoCollection is the [fault.ErrNotFound] of a whole collection. Its name goes after it.
var ErrNoCollection = fmt.Errorf("%w: there is no collection", fault.ErrNotFound)

// OpenSpec opens a collection as generated code would, and so creates it if it is new.
func OpenSpec(ctx context.Context, rdb redis.UniversalClient, spec *layout.Collection, o store.Options) (*Collection, error) {
	s, err := store.Open(ctx, rdb, spec, families[spec.Layout.Kind], o)
	if err != nil {
		return nil, err
	}
	form, err := EntryTypeOf(spec.Layout)
	return &Collection{Store: s, EntryType: form}, err
}

// Open opens the collection that is stored under a prefix, or gives [fault.ErrNotFound].
func Open(ctx context.Context, rdb redis.UniversalClient, prefix string, o store.Options) (*Collection, error) {
	client, err := wire.New(rdb, o.ReadOnly)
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
	spec := specOf(m)
	if spec == nil || spec.Prefix != prefix {
		return nil, store.Damaged(name.Manifest(), "does not describe its collection")
	}
	return OpenSpec(ctx, rdb, spec, o)
}

// specOf recovers what the application declared, but for its conversions. It returns nil if it cannot.
func specOf(m *store.Manifest) *layout.Collection {
	last := slices.IndexFunc(m.Layouts, func(l *layout.Layout) bool { return convert.ID(l) == m.Current.Layout })
	if m.Settings == nil || last < 0 {
		return nil
	}
	spec := *m.Settings
	spec.Layout = m.Layouts[last]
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

// Place is where a collection is stored.
type Place struct{ Namespace, Prefix string }

// List finds the collections of every namespace by scanning the keyspace, and sorts them.
func List(ctx context.Context, rdb redis.UniversalClient) (places []Place, err error) {
	client, err := wire.New(rdb, true)
	if err != nil {
		return nil, err
	}
	err = client.Scan(ctx, "*::"+keyspace.Meta+":manifest", 0, func(key string) bool {
		if k, ok := keyspace.Parse(key); ok {
			places = append(places, Place{k.Namespace, k.Prefix})
		}
		return true
	})
	slices.SortFunc(places, func(a, b Place) int {
		return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Prefix, b.Prefix))
	})
	return slices.Compact(places), err
}

// Drop deletes every key of a collection, whatever state it is in, and returns how many there were.
// The manifest goes last, so that a drop which is cut short can be run again.
func Drop(ctx context.Context, rdb redis.UniversalClient, place Place, progress func(keys int)) (dropped int64, err error) {
	client, err := wire.New(rdb, false)
	if err != nil {
		return 0, err
	}
	name := keyspace.Collection(place.Namespace, place.Prefix)
	var unlinks []*wire.Command
	flush := func() bool {
		err = client.Do(ctx, unlinks...)
		for _, unlink := range unlinks {
			dropped += unlink.Int()
		}
		progress(len(unlinks))
		unlinks = unlinks[:0]
		return err == nil
	}
	scanErr := client.Scan(ctx, name.Pattern(), 0, func(key string) bool {
		if _, _, _, ok := name.Split(key); ok && key != name.Manifest() {
			unlinks = append(unlinks, wire.Plain("unlink", key))
		}
		return len(unlinks) < 512 || flush()
	})
	if err == nil && scanErr == nil && flush() {
		unlinks = append(unlinks, wire.Plain("unlink", name.Manifest()))
		flush()
	}
	return dropped, cmp.Or(err, scanErr)
}
