package upkeep

import (
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/logging"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/internal/wire"
	"github.com/shardgen/shardgen/runtime/layout"
)

func TestMain(m *testing.M) {
	logging.Disable() // go-redis logs each dial that fails.
	redistest.MainParallel(m)
}

type fixture struct {
	*testing.T
	rdb redis.UniversalClient
}

func start(t *testing.T) (fixture, *redistest.Server) {
	t.Parallel()
	server := redistest.Start(t)
	return fixture{t, server.Client()}, server
}

func (f fixture) ok(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f fixture) do(args ...any) {
	f.Helper()
	f.ok(f.rdb.Do(f.Context(), args...).Err())
}

func (f fixture) keys(pattern string) []string {
	f.Helper()
	keys, err := f.rdb.Keys(f.Context(), pattern).Result()
	f.ok(err)
	return keys
}

func (f fixture) page(name string) string {
	f.Helper()
	text, err := os.ReadFile("../../../docs/" + name)
	f.ok(err)
	return string(text)
}

// mapSpec describes a map of bytes, with a capacity of 10.
func mapSpec(prefix string) *layout.Collection {
	value := layout.Record{Fields: []layout.Field{{ID: 1, Name: "value", Type: layout.Uint, Bits: 8}}}
	return &layout.Collection{
		Name: "C", Prefix: prefix, Capacity: 10, ShardSize: 16,
		Layout: &layout.Layout{Kind: layout.Map, Version: 1, Key: "uint64", Value: value},
	}
}

func arraySpec(prefix string) *layout.Collection {
	spec := mapSpec(prefix)
	spec.Layout.Kind = layout.Array
	return spec
}

func cacheSpec(prefix string) *layout.Collection {
	spec := mapSpec(prefix)
	spec.Layout.Kind = layout.Cache
	spec.Layout.Expires = true
	spec.Capacity = 0
	spec.ShardSize = 0
	spec.MaxMemory = 1 << 20
	spec.TTL = time.Hour
	return spec
}

func partitionedSpec(prefix string) *layout.Collection {
	spec := mapSpec(prefix)
	spec.Layout.Partition = []layout.Part{{Name: "site", Type: "string"}}
	return spec
}

// create opens a collection, and stores n entries in it, or in each of some partitions.
func (f fixture) create(namespace string, spec *layout.Collection, n int, partitions ...string) *dynamic.Collection {
	f.Helper()
	c, err := dynamic.OpenSpec(f.Context(), wire.Wrap(f.rdb), spec, store.Options{Namespace: namespace})
	f.ok(err)
	if partitions == nil {
		f.fill(c, n)
	}
	for _, name := range partitions {
		parts, err := store.ParsePartition(spec.Layout, name)
		f.ok(err)
		f.fill(c.In(parts), n)
	}
	return c
}

func (f fixture) fill(c *dynamic.Collection, n int) {
	f.Helper()
	entries := make([]store.Entry, n)
	for i := range entries {
		entries[i] = store.Entry{Key: keytype.Key{Int: uint64(i)}, Value: []byte{1}}
	}
	f.ok(c.Put(f.Context(), entries)[0])
}

// crowded creates a map that has outgrown its capacity, and has many shards to move.
func (f fixture) crowded(prefix string) *dynamic.Collection {
	f.Helper()
	spec := mapSpec(prefix)
	spec.Capacity = 900
	return f.create("", spec, 1000)
}

func (f fixture) drop(prefix string) {
	f.Helper()
	_, err := dynamic.Drop(f.Context(), wire.Wrap(f.rdb), dynamic.Place{Prefix: prefix}, func(int) {})
	f.ok(err)
}

func keeperOf(rdb redis.UniversalClient, config Config) *Keeper {
	config.Connect = func(context.Context) (wire.Conn, error) { return wire.Wrap(rdb), nil }
	return New(config)
}

// once makes a pass, and wants exactly some collections to fail, each with some text in its error.
func (f fixture) once(k *Keeper, failures map[string]string) {
	f.Helper()
	outcomes, err := k.Once(f.Context())
	f.ok(err)
	found := 0
	for _, outcome := range outcomes {
		want, wanted := failures[nameOf(outcome.Place)]
		switch {
		case outcome.Err == nil:
		case wanted && strings.Contains(outcome.Err.Error(), want):
			found++
		default:
			f.Errorf("%s: got %v, want %q", nameOf(outcome.Place), outcome.Err, want)
		}
	}
	if found != len(failures) {
		f.Errorf("got %+v, want the failures %q", outcomes, failures)
	}
}

// run makes passes until the test ends, or the result is called.
func (f fixture) run(k *Keeper) (stop func()) {
	ctx, cancel := context.WithCancel(f.Context())
	var running sync.WaitGroup
	running.Go(func() { k.Run(ctx, 20*time.Millisecond) })
	stop = func() {
		cancel()
		running.Wait()
	}
	f.Cleanup(stop)
	return stop
}

func get(k *Keeper, path string) *httptest.ResponseRecorder {
	response := httptest.NewRecorder()
	k.handler().ServeHTTP(response, httptest.NewRequest(http.MethodGet, path, nil))
	return response
}

// series holds values by the names and labels that a scrape gives them.
type series map[string]float64

// absent is the value of a series that must not exist.
const absent = -1

// of names a series of a collection.
func of(collection, metric string) string {
	return "shardgen_" + metric + `{collection="` + collection + `"}`
}

func passes(r result) string { return `shardgen_passes_total{result="` + string(r) + `"}` }

func (f fixture) scrape(k *Keeper) series {
	f.Helper()
	all := series{}
	for line := range strings.Lines(get(k, "/metrics").Body.String()) {
		if !strings.HasPrefix(line, "shardgen_") {
			continue
		}
		name, text, _ := strings.Cut(strings.TrimSpace(line), " ")
		value, err := strconv.ParseFloat(text, 64)
		f.ok(err)
		all[name] = value
	}
	return all
}

func (f fixture) expect(k *Keeper, want series) {
	f.Helper()
	got := f.scrape(k)
	for name, value := range want {
		found, exists := got[name]
		if !exists {
			found = absent
		}
		if found != value {
			f.Errorf("%s is %v, want %v (%v is absent)", name, found, value, absent)
		}
	}
}

// await waits for a series to reach a value.
func (f fixture) await(k *Keeper, name string, least float64) {
	f.Helper()
	deadline := time.Now().Add(time.Minute)
	for f.scrape(k)[name] < least {
		if time.Now().After(deadline) {
			f.Fatalf("%s never reached %v in %v", name, least, f.scrape(k))
		}
		time.Sleep(10 * time.Millisecond)
	}
}
