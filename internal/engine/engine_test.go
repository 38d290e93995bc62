package engine

import (
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/kind"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/internal/wire"
	"github.com/shardgen/shardgen/runtime/layout"
)

func TestMain(m *testing.M) { redistest.Main(m) }

// sampleOf returns a collection of a kind, and a value that it can hold. It goes by the traits alone.
func sampleOf(name string) (spec *layout.Collection, value []byte) {
	traits := kind.Of(name)
	l := &layout.Layout{Kind: layout.Kind(name), Version: 1, HashBits: 64, Capacity: 100, ErrorRate: 0.001}
	l.Expires = traits.Evicts
	if traits.Key != kind.NoKey {
		l.Key = "uint32"
	}
	switch traits.Value {
	case kind.NoValue:
		value = []byte{}
	case kind.Record, kind.Properties:
		l.Value.Fields = []layout.Field{{ID: 1, Name: "value", Type: layout.Uint, Bits: 16}}
		value = []byte{1, 2}
	case kind.Flag:
		value = []byte{0x80}
	case kind.Score:
		value = []byte{0, 0, 0, 0, 0, 0, 1, 2}
	case kind.Bytes:
		value = []byte("any bytes")
	}
	return &layout.Collection{Name: name, Prefix: name, Layout: l, Capacity: 100, MaxMemory: 64 << 10, Keep: 5}, value
}

func forEachKind(t *testing.T, test func(t *testing.T, s *store.Store, traits kind.Traits, value []byte)) {
	redistest.Each(t, func(t *testing.T, rdb redis.UniversalClient) {
		for _, name := range kind.Names() {
			t.Run(name, func(t *testing.T) {
				spec, value := sampleOf(name)
				// A short grace period shortens the waits of a move on a cluster.
				s, err := Open(t.Context(), wire.Wrap(rdb), spec, store.Options{Grace: 2 * time.Second})
				if err != nil {
					t.Fatal(err)
				}
				test(t, s, kind.Of(name), value)
			})
		}
	})
}

func TestEachEngineDoesWhatItsTraitsSay(t *testing.T) {
	forEachKind(t, func(t *testing.T, s *store.Store, traits kind.Traits, value []byte) {
		ctx := t.Context()
		entry := store.Entry{Value: value}
		if traits.Key != kind.NoKey {
			entry.Key.Int = 7
		}
		if failures := Of(s).Put(ctx, []store.Entry{entry}); len(failures) > 0 {
			t.Fatal(failures)
		}

		var unset []byte
		if traits.Key == kind.DenseID {
			unset = make([]byte, len(value))
		}
		values, failures := Of(s).Get(ctx, []keytype.Key{entry.Key, {Int: 8}})
		switch {
		case !traits.Lookups():
			if !errors.Is(failures[0], errors.ErrUnsupported) {
				t.Errorf("Get gave %v, %v", values, failures)
			}
		case len(failures) > 0 || !cmp.Equal(values, [][]byte{value, unset}):
			t.Errorf("Get gave %#v, %v", values, failures)
		}

		var all []store.Entry
		var allErr error
		for e, err := range Of(s).All(ctx) {
			e.Deadline = 0
			all = append(all, e)
			allErr = err
		}
		switch {
		case traits.Key == kind.Digest:
			if !errors.Is(allErr, errors.ErrUnsupported) {
				t.Errorf("All gave %v, %v", all, allErr)
			}
		case allErr != nil || !cmp.Equal(all, []store.Entry{entry}):
			t.Errorf("All gave %v, %v", all, allErr)
		}

		larger := store.Move{Capacity: 10_000}
		if traits.Evicts {
			larger = store.Move{MaxMemory: 65 << 10}
		}
		if err := s.Reshard(ctx, larger); (err == nil) != traits.Reshards {
			t.Errorf("Reshard gave %v", err)
		}
		if stats, err := s.Stats(ctx); stats.Entries != 1 || err != nil {
			t.Errorf("Stats gave %+v, %v", stats, err)
		}
		if err := errors.Join(s.Maintain(ctx, store.Move{}), s.Clear(ctx)); err != nil {
			t.Error(err)
		}
		if stats, err := s.Stats(ctx); stats.Entries != 0 || err != nil {
			t.Errorf("after Clear, Stats gave %+v, %v", stats, err)
		}
	})
}

func TestEachEngineDeclaresWhatTheStoreNeeds(t *testing.T) {
	forEachKind(t, func(t *testing.T, s *store.Store, traits kind.Traits, _ []byte) {
		c := Of(s).Capabilities()
		if traits.Evicts {
			if len(c.Forms) > 0 || c.Maintain == nil || c.Inspect == nil {
				t.Errorf("it declares %+v", c)
			}
			return
		}
		ownKeys := traits.Placement == kind.OwnKey || traits.Placement == kind.Segments
		if ownKeys != (len(c.Forms) == 0) || ownKeys && c.Keys == nil && (c.Clear == nil || c.Inspect == nil) {
			t.Errorf("it declares %+v", c)
		}
		for _, form := range c.Forms {
			distinct := form.Live != form.Frozen && form.Live != form.Buried
			frozenFits := slices.Contains([]string{store.RedisList, store.RedisHash}, form.Frozen)
			buriedFits := slices.Contains([]string{store.RedisString, store.RedisSet}, form.Buried)
			if !distinct || !frozenFits || !buriedFits {
				t.Errorf("%s is a %s, a %s and a %s", form.Name, form.Live, form.Frozen, form.Buried)
			}
			if form.Name == "" || form.Fetch == nil || form.Empty == nil || form.CountInClient == nil {
				t.Errorf("%q lacks a member that every form needs", form.Name)
			}
			if traits.Reshards && form.Copy == nil && (form.Decode == nil || form.NewBuilder == nil) {
				t.Errorf("%s cannot be moved", form.Name)
			}
		}
	})
}
