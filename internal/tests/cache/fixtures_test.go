package cache

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/logging"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/runtime/shard"
)

var seed = flag.Uint64("seed", 1, "the seed of the random operations")

func TestMain(m *testing.M) {
	logging.Disable()
	redistest.MainParallel(m)
}

const (
	manifestKey = "pages::meta:manifest"
	lease       = 250 * time.Millisecond
)

type pages = shard.Cache[string, string]

// schema is the settings of a cache of text. Its zero values stand for version 1, a max of 200, 1 MiB and an hour.
type schema struct {
	version   int
	max       int64
	maxMemory int64
	ttl       time.Duration
	codebook  *layout.Codebook
}

func (s schema) spec(key layout.KeyType) *layout.Collection {
	value := layout.Record{Fields: []layout.Field{{ID: 1, Name: "value", Type: layout.String, Max: cmp.Or(s.max, 200) + 1}}}
	return &layout.Collection{
		Name: "Pages", Prefix: "pages", MaxMemory: cmp.Or(s.maxMemory, 1<<20), TTL: cmp.Or(s.ttl, time.Hour),
		Layout: &layout.Layout{Kind: layout.Cache, Version: cmp.Or(s.version, 1), Key: key, Value: value, Expires: true, Codebook: s.codebook},
	}
}

// unreadable is a value that is stored, and then fails to decode.
const unreadable = "unreadable"

// codec starts each record with its version, and panics at another's, since no program may ever be given that.
func (s schema) codec() shard.Codec[string] {
	version := byte(cmp.Or(s.version, 1))
	return shard.Codec[string]{
		Append: func(value string, dst []byte) ([]byte, error) {
			if int64(len(value)) > cmp.Or(s.max, 200) {
				return nil, fmt.Errorf("%w: the value is too long", shard.ErrOutOfRange)
			}
			return append(append(dst, version), value...), nil
		},
		Decode: func(record []byte) (string, error) {
			if record[0] != version {
				panic(fmt.Sprintf("version %d was given the record %q", version, record))
			}
			if string(record[1:]) == unreadable {
				return "", shard.ErrCorrupt
			}
			return string(record[1:]), nil
		},
	}
}

func (s schema) tryOpen(ctx context.Context, rdb redis.UniversalClient, options ...shard.Option) (*pages, error) {
	return shard.OpenCache(ctx, rdb, s.spec("string"), shard.TextKeys[string](), s.codec(), options...)
}

func (s schema) open(t *testing.T, rdb redis.UniversalClient, options ...shard.Option) *pages {
	t.Helper()
	c, err := s.tryOpen(t.Context(), rdb, options...)
	check(t, err)
	return c
}

// onOwnServer makes a test parallel, and gives it a server with some arguments.
func onOwnServer(t *testing.T, args ...string) *redis.Client {
	t.Helper()
	t.Parallel()
	return redistest.Start(t, args...).Client()
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Fatalf("the error is %v, want %v", err, want)
	}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s: got %.200v, want %.200v", what, fmt.Sprint(got), fmt.Sprint(want))
	}
}

func wantHit(t *testing.T, c *pages, key, want string) {
	t.Helper()
	got, err := c.Get(t.Context(), key)
	check(t, err)
	equal(t, "the value of "+key, got, want)
}

func wantMiss(t *testing.T, c *pages, key string) {
	t.Helper()
	if got, err := c.Get(t.Context(), key); !errors.Is(err, shard.ErrNotFound) {
		t.Fatalf("%s has %.100q, %v; want a miss", key, got, err)
	}
}

// wantLoad expects GetOrLoad to return a value, given a loader that returns another or the same.
func wantLoad(t *testing.T, c *pages, key, loaded, want string) {
	t.Helper()
	got, err := c.GetOrLoad(t.Context(), key, giving(loaded))
	check(t, err)
	equal(t, "GetOrLoad of "+key, got, want)
}

func giving(value string) func(context.Context, string) (string, error) {
	return func(context.Context, string) (string, error) { return value, nil }
}

func remove(t *testing.T, c *pages, key string) {
	t.Helper()
	_, err := c.Delete(t.Context(), key)
	check(t, err)
}

func statsOf(t *testing.T, c *pages) shard.Stats {
	t.Helper()
	stats, err := c.Stats(t.Context())
	check(t, err)
	return stats
}

func keyName(n int) string { return fmt.Sprint("key", n) }

// numbered yields the keys from first up to end, each with a value of some length.
func numbered(first, end, length int) func(func(string, string) bool) {
	value := strings.Repeat("v", length)
	return func(yield func(string, string) bool) {
		for n := first; n < end && yield(keyName(n), value); n++ {
			continue
		}
	}
}

func shardKeys(t *testing.T, rdb redis.UniversalClient) []string {
	t.Helper()
	keys, err := redistest.Keys(t.Context(), rdb)
	check(t, err)
	return slices.DeleteFunc(keys, func(key string) bool { return key == manifestKey })
}

// eventually waits for a condition, for far longer than it should take.
func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for began := time.Now(); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Since(began) > time.Minute {
			t.Fatalf("after a minute it is still not so that %s", what)
		}
	}
}

// events keeps what an observer hears.
type events struct {
	mu  sync.Mutex
	all []shard.Event
}

func (e *events) option() shard.Option {
	return shard.WithObserver(func(_ context.Context, event shard.Event) {
		e.mu.Lock()
		defer e.mu.Unlock()
		e.all = append(e.all, event)
	})
}

func (e *events) last() shard.Event {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.all[len(e.all)-1]
}

// A gate is a loader that gives a value once it is opened.
type gate struct {
	entered chan context.Context // gets the context of each call
	opened  chan struct{}
	value   string
}

func newGate(value string) *gate {
	return &gate{entered: make(chan context.Context, 1000), opened: make(chan struct{}), value: value}
}

func (g *gate) load(ctx context.Context, _ string) (string, error) {
	g.entered <- ctx
	<-g.opened
	return g.value, nil
}

func (g *gate) open() { close(g.opened) }

type outcome struct {
	value string
	err   error
}

// begin starts a GetOrLoad in a goroutine.
func begin(ctx context.Context, c *pages, key string, load func(context.Context, string) (string, error)) <-chan outcome {
	done := make(chan outcome, 1)
	go func() {
		value, err := c.GetOrLoad(ctx, key, load)
		done <- outcome{value, err}
	}()
	return done
}

// retrying is a client of an unknown type, which is left to resend any command that is not marked as a write.
type retrying struct{ redis.UniversalClient }
