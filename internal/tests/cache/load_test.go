package cache

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/runtime/shard"
)

func TestALoadCannotUndoAWrite(t *testing.T) {
	t.Parallel()
	redistest.Each(t, func(t *testing.T, rdb redis.UniversalClient) {
		ctx := t.Context()
		c, other := schema{}.open(t, rdb), schema{version: 2}.open(t, rdb)
		writes := map[string]func(key string){
			"Delete": func(key string) { remove(t, other, key) },
			"Set":    func(key string) { check(t, other.Set(ctx, key, "set")) },
			"Clear":  func(string) { check(t, other.Clear(ctx)) },
		}
		for key, write := range writes {
			old := newGate("old")
			first := begin(ctx, c, key, old.load)
			<-old.entered
			write(key)

			// A caller that comes after the write has a load of its own, and the old load cannot use its token.
			fresh := newGate("new")
			second := begin(ctx, c, key, fresh.load)
			<-fresh.entered
			old.open()
			equal(t, "the first result", <-first, outcome{value: "old"})
			wantMiss(t, c, key)
			fresh.open()
			equal(t, "the second result", <-second, outcome{value: "new"})
			wantHit(t, c, key, "new")
		}
	})
}

func TestWritesOfOtherKeysLeaveALoadAlone(t *testing.T) {
	c := schema{}.open(t, onOwnServer(t))
	g := newGate("loaded")
	done := begin(t.Context(), c, "a", g.load)
	<-g.entered
	check(t, c.SetMany(t.Context(), numbered(0, 10_000, 10)))
	g.open()
	check(t, (<-done).err)
	wantHit(t, c, "a", "loaded")
}

func TestALostClaimIsNotSentAgain(t *testing.T) {
	rdb := onOwnServer(t)
	proxy := redistest.NewProxy(t)
	c, other := schema{}.open(t, retrying{proxy.Client(rdb)}), schema{}.open(t, rdb)
	wantLoad(t, c, "warm", "up", "up")

	// Between the claim and its lost reply, another program loads by that token, and the key is deleted.
	old := newGate("old")
	var theirs <-chan outcome
	proxy.Drop(func(args []string) bool {
		if args[0] != "EVALSHA" {
			return false
		}
		theirs = begin(t.Context(), other, "a", old.load)
		<-old.entered
		_, _ = other.Delete(t.Context(), "a")
		return true
	})
	_, err := c.GetOrLoad(t.Context(), "a", func(context.Context, string) (string, error) { return "", errSource })
	wantError(t, err, errSource)
	old.open()
	check(t, (<-theirs).err)
	wantMiss(t, other, "a")
}

func TestManyCallersShareOneLoad(t *testing.T) {
	t.Parallel()
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		c := schema{}.open(t, rdb)
		// The loader is instant, so many callers learn of their miss only when the load is over.
		for round := range 10 {
			var loads atomic.Int64
			var callers sync.WaitGroup
			for range 200 {
				callers.Go(func() {
					got, err := c.GetOrLoad(t.Context(), keyName(round), func(context.Context, string) (string, error) {
						return fmt.Sprint("load ", loads.Add(1)), nil
					})
					if got != "load 1" || err != nil {
						t.Errorf("got %q, %v", got, err)
					}
				})
			}
			callers.Wait()
			equal(t, "the number of loads", loads.Load(), 1)
		}
	})
}

// awaitMisses waits until a cache has counted some misses, after which their callers have their tokens.
func awaitMisses(t *testing.T, c *pages, misses int64) {
	t.Helper()
	eventually(t, "the callers have missed", func() bool { return statsOf(t, c).Misses >= misses })
}

type contextKey struct{}

func TestCancellingOneCallerFailsNoOther(t *testing.T) {
	c := schema{}.open(t, onOwnServer(t))
	g := newGate("loaded")
	ctx, cancel := context.WithCancel(context.WithValue(t.Context(), contextKey{}, "traced"))
	first := begin(ctx, c, "a", g.load)
	loadCtx := <-g.entered
	cancel()
	wantError(t, (<-first).err, context.Canceled)

	second := begin(t.Context(), c, "a", g.load)
	awaitMisses(t, c, 2)
	check(t, loadCtx.Err())
	equal(t, "the value in the loader's context", fmt.Sprint(loadCtx.Value(contextKey{})), "traced")
	g.open()
	equal(t, "the second result", <-second, outcome{value: "loaded"})
	equal(t, "further loads", len(g.entered), 0)
	wantHit(t, c, "a", "loaded")

	_, err := c.GetOrLoad(ctx, "b", g.load)
	wantError(t, err, context.Canceled)
	equal(t, "the loads for a caller that had left", len(g.entered), 0)
}

var errSource = errors.New("the source is down")

func TestLoadersThatFail(t *testing.T) {
	c := schema{}.open(t, onOwnServer(t))
	ctx := t.Context()
	hung := newGate("late")
	defer hung.open()
	begin(ctx, c, "hangs", hung.load)
	<-hung.entered

	for want, fail := range map[string]func() error{
		"the source is down":          func() error { return errSource },
		"the loader panicked: boom":   func() error { panic("boom") },
		"ended its goroutine without": func() error { runtime.Goexit(); return nil },
	} {
		_, err := c.GetOrLoad(ctx, want, func(context.Context, string) (string, error) { return "partial", fail() })
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Fatalf("got %v, want %q", err, want)
		}
		wantMiss(t, c, want)
		wantLoad(t, c, want, "second try", "second try")
		wantHit(t, c, want, "second try")
	}
}

func TestGetOrLoadMany(t *testing.T) {
	t.Parallel()
	redistest.Each(t, func(t *testing.T, rdb redis.UniversalClient) {
		ctx := t.Context()
		c := schema{}.open(t, rdb)
		check(t, c.Set(ctx, "hit", "stored"))
		g := newGate("shared")
		single := begin(ctx, c, "busy", g.load)
		<-g.entered

		got, err := c.GetOrLoadMany(ctx, []string{"new", "hit", "busy", "absent", "new"}, func(_ context.Context, missing []string) (map[string]string, error) {
			if !slices.Equal(missing, []string{"new", "absent"}) {
				t.Errorf("the loader was asked for %q", missing)
			}
			slices.Sort(missing)
			g.open()
			return map[string]string{"new": "loaded", "unasked": "extra"}, nil
		})
		check(t, errors.Join(err, (<-single).err))
		if want := map[string]string{"hit": "stored", "busy": "shared", "new": "loaded"}; !maps.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
		wantHit(t, c, "new", "loaded")
		wantMiss(t, c, "absent")
		wantMiss(t, c, "unasked")

		got, err = c.GetOrLoadMany(ctx, []string{"hit", "absent"}, func(context.Context, []string) (map[string]string, error) {
			return map[string]string{"absent": "partial"}, errSource
		})
		wantError(t, err, errSource)
		equal(t, "the values beside an error", fmt.Sprint(got), "map[hit:stored]")
		wantMiss(t, c, "absent")
	})
}

func TestACallerLoadsWhatABatchLeavesOut(t *testing.T) {
	c := schema{}.open(t, onOwnServer(t))
	g := newGate("")
	batch := make(chan error)
	go func() {
		_, err := c.GetOrLoadMany(t.Context(), []string{"a"}, func(ctx context.Context, _ []string) (map[string]string, error) {
			_, err := g.load(ctx, "")
			return nil, err
		})
		batch <- err
	}()
	<-g.entered
	single := begin(t.Context(), c, "a", giving("own"))
	awaitMisses(t, c, 2)
	g.open()
	check(t, <-batch)
	equal(t, "the result", <-single, outcome{value: "own"})
}

func TestALoaderCanUseItsCache(t *testing.T) {
	c := schema{}.open(t, onOwnServer(t))
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
	defer cancel()
	got, err := c.GetOrLoadMany(ctx, []string{"child", "parent"}, func(ctx context.Context, _ []string) (map[string]string, error) {
		parent, err := c.GetOrLoad(ctx, "parent", giving("parent"))
		return map[string]string{"child": "of " + parent, "parent": parent}, err
	})
	check(t, err)
	equal(t, "the child", got["child"], "of parent")
}

func TestAnUnreadableValueIsAMiss(t *testing.T) {
	c := schema{}.open(t, onOwnServer(t))
	check(t, c.Set(t.Context(), "a", unreadable))
	wantMiss(t, c, "a")
	wantLoad(t, c, "a", "loaded", "loaded")
	wantHit(t, c, "a", "loaded")
}

func TestValuesTooLargeToKeep(t *testing.T) {
	t.Parallel()
	redistest.Each(t, func(t *testing.T, rdb redis.UniversalClient) {
		ctx := t.Context()
		var heard events
		c := schema{max: 100_000, maxMemory: 128 << 10}.open(t, rdb, heard.option())
		for name, length := range map[string]int{"for the budget": 80_000, "for the schema": 100_001} {
			large := strings.Repeat("x", length)
			for _, write := range []func() error{
				func() error { return c.Set(ctx, name, large) },
				func() error { return c.SetMany(ctx, maps.All(map[string]string{name: large, "other": "kept"})) },
			} {
				check(t, c.Set(ctx, name, "old"))
				wantError(t, write(), shard.ErrOutOfRange)
				wantMiss(t, c, name)
			}
			wantHit(t, c, "other", "kept")

			wantLoad(t, c, name, large, large)
			wantError(t, heard.last().Err, shard.ErrOutOfRange)
			wantMiss(t, c, name)
			wantLoad(t, c, name, "small", "small")
			wantHit(t, c, name, "small")
		}
		wantLoad(t, c, strings.Repeat("k", 70_000), "loaded", "loaded")
		wantError(t, heard.last().Err, shard.ErrOutOfRange)
	})
}
