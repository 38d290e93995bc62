package dump

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/kind"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/internal/wire"
	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/schema"
)

func TestMain(m *testing.M) { redistest.MainParallel(m) }

// The tests dump the collection "source", and restore it as "copy".
var (
	original = dynamic.Place{Prefix: "source"}
	restored = dynamic.Place{Prefix: "copy"}
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// specOf compiles the settings of one collection.
func specOf(t testing.TB, settings string) *layout.Collection {
	t.Helper()
	path := filepath.Join(t.TempDir(), "app.yaml")
	text := "package: app\nrecords:\n  Item: {fields: {n: uint32}}\ncollections:\n  Source: {version: 1, " + settings + "}\n"
	must(t, os.WriteFile(path, []byte(text), 0o600))
	s, err := schema.Load(path)
	must(t, err)
	return &s.Collections[0].Spec
}

func create(t testing.TB, rdb redis.UniversalClient, settings string) *dynamic.Collection {
	t.Helper()
	c, err := dynamic.OpenSpec(t.Context(), wire.Wrap(rdb), specOf(t, settings), store.Options{})
	must(t, err)
	return c
}

func tryOpen(ctx context.Context, rdb redis.UniversalClient, place dynamic.Place) (*dynamic.Collection, error) {
	return dynamic.Open(ctx, wire.Wrap(rdb), place.Prefix, store.Options{Namespace: place.Namespace, ReadOnly: true})
}

func open(t testing.TB, rdb redis.UniversalClient, place dynamic.Place) *dynamic.Collection {
	t.Helper()
	c, err := tryOpen(t.Context(), rdb, place)
	must(t, err)
	return c
}

// fill gives the keys from 0 to n-1 random values of some size. A record of four bytes suits every kind with records.
func fill(t testing.TB, c *dynamic.Collection, n, size int) {
	t.Helper()
	random := rand.NewChaCha8([32]byte{})
	entries := make([]store.Entry, n)
	for i := range entries {
		value := make([]byte, size)
		_, _ = random.Read(value)
		switch kind.Of(c.Kind).Value {
		case kind.Flag:
			value = []byte{0x80}
		case kind.Score:
			value = append(make([]byte, 4), value[:4]...)
		case kind.NoValue, kind.Record, kind.Properties, kind.Bytes:
		}
		entries[i] = store.Entry{Key: keytype.Key{Int: uint64(i)}, Value: value}
	}
	put(t, c, entries...)
}

func put(t testing.TB, c *dynamic.Collection, entries ...store.Entry) {
	t.Helper()
	for _, err := range c.Put(t.Context(), entries) {
		t.Fatal(err)
	}
}

func tenant(n int) []store.Part { return []store.Part{{Int: uint64(n)}} }

// entriesOf returns the value and the deadline of each entry, by its partition and its key or position.
func entriesOf(t testing.TB, c *dynamic.Collection) map[string]string {
	t.Helper()
	all := map[string]string{}
	must(t, c.ForEachPartition(t.Context(), func(s *store.Store) error {
		part := dynamic.Collection{Store: s, EntryType: c.EntryType}
		for e, err := range part.All(t.Context()) {
			if err != nil {
				return err
			}
			key := strconv.FormatUint(e.Key.Int, 10)
			if kind.Of(c.Kind).Key == kind.NoKey {
				key = strconv.Itoa(len(all))
			}
			all[s.Name.Partition()+"/"+key] = fmt.Sprintf("%x until %d", e.Value, e.Deadline)
		}
		return nil
	}))
	return all
}

func wantEqualCopy(t testing.TB, rdb redis.UniversalClient, source *dynamic.Collection) {
	t.Helper()
	got, want := entriesOf(t, open(t, rdb, restored)), entriesOf(t, source)
	if len(want) == 0 || !maps.Equal(got, want) {
		t.Errorf("the copy's %d entries are not the source's %d", len(got), len(want))
	}
}

func dumpOf(t testing.TB, c *dynamic.Collection) []byte {
	t.Helper()
	var file bytes.Buffer
	_, err := Write(t.Context(), c.Store, &file)
	must(t, err)
	return file.Bytes()
}

func restore(ctx context.Context, rdb redis.UniversalClient, file []byte) error {
	_, err := Restore(ctx, wire.Wrap(rdb), restored, func(string) (io.Reader, error) { return bytes.NewReader(file), nil })
	return err
}

// writerFunc calls a function for each write, and keeps what is written.
type writerFunc struct {
	bytes.Buffer
	before func()
}

func (w *writerFunc) Write(p []byte) (int, error) {
	w.before()
	return w.Buffer.Write(p)
}
