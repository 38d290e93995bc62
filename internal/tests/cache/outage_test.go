package cache

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/runtime/shard"
)

// With a retry period of an hour, a call that waited it out would end with its context. That has no deadline, since a
// call gives Redis only half the time until one, and would then succeed in spite of its retries.
func TestADeadServer(t *testing.T) {
	t.Parallel()
	srv := redistest.Start(t)
	var heard events
	c := schema{}.open(t, srv.Client(), heard.option(), shard.WithRetryPeriod(time.Hour))
	impatient := schema{}.open(t, srv.Client(), shard.WithRetryPeriod(0))
	wantLoad(t, c, "a", "old", "old")
	srv.Stop()

	ctx, cancel := context.WithCancel(t.Context())
	defer time.AfterFunc(time.Minute, cancel).Stop()
	for range 3 {
		equal(t, "the result", <-begin(ctx, c, "a", giving("loaded")), outcome{value: "loaded"})
		if event := heard.last(); event.Err == nil || !event.Recovered || event.Misses != 1 {
			t.Fatalf("the observer heard %+v", event)
		}
	}
	if _, err := impatient.Delete(ctx, "a"); err == nil || impatient.Set(ctx, "a", "new") == nil {
		t.Fatal("a write to a dead server has succeeded")
	}

	// Without a token, a caller cannot know that no Delete came between an earlier load and its own call.
	earlier := newGate("earlier")
	defer earlier.open()
	begin(ctx, c, "a", earlier.load)
	<-earlier.entered
	wantLoad(t, c, "a", "own", "own")

	srv.RestartEmpty()
	eventually(t, "the cache works again", func() bool {
		wantLoad(t, c, "b", "new", "new")
		return heard.last().Hits == 1
	})
}

// silencer makes a server seem silent to the scripts of a client, as one master of a cluster can be while the manifest's answers.
type silencer struct {
	silent  atomic.Bool
	scripts atomic.Int64 // that were sent meanwhile
	ended   chan struct{}
}

// silence adds a silencer to a client. If timesOut is set, the first script fails, and only the later ones hang.
func silence(t *testing.T, rdb redis.UniversalClient, timesOut bool) *silencer {
	s := &silencer{ended: make(chan struct{})}
	rdb.AddHook(redistest.Hook(func(commands []redis.Cmder, send func() error) error {
		if !s.silent.Load() || !strings.HasPrefix(commands[0].Name(), "eval") {
			return send()
		}
		if s.scripts.Add(1) == 1 && timesOut {
			return errors.New("timed out")
		}
		select {
		case <-s.ended:
		case <-t.Context().Done():
		}
		return send()
	}))
	return s
}

func TestCallersDoNotEachWaitForASilentServer(t *testing.T) {
	for name, timesOut := range map[string]bool{"the client's timeout": true, "the caller's deadline": false} {
		t.Run(name, func(t *testing.T) {
			rdb := onOwnServer(t)
			c := schema{}.open(t, rdb)
			s := silence(t, rdb, timesOut)
			wantLoad(t, c, "a", "stored", "stored")

			s.silent.Store(true)
			ctx := t.Context()
			if !timesOut {
				var cancel func()
				ctx, cancel = context.WithTimeout(ctx, 3*time.Second)
				defer cancel()
			}
			equal(t, "the first result", <-begin(ctx, c, "a", giving("loaded")), outcome{value: "loaded"})
			for range 10 {
				wantLoad(t, c, "a", "loaded", "loaded")
			}
			eventually(t, "the first call and one probe have been sent", func() bool { return s.scripts.Load() >= 2 })
			equal(t, "the scripts that were sent", s.scripts.Load(), 2)
			close(s.ended)
			eventually(t, "the cache works again", func() bool { return (<-begin(t.Context(), c, "a", giving("loaded"))).value == "stored" })
		})
	}
}

func TestALoadedValueDoesNotWaitForASilentServer(t *testing.T) {
	rdb := onOwnServer(t)
	var heard events
	c := schema{}.open(t, rdb, heard.option())
	s := silence(t, rdb, false)
	got, err := c.GetOrLoad(t.Context(), "a", func(context.Context, string) (string, error) {
		s.silent.Store(true)
		return "loaded", nil
	})
	equal(t, "the result", outcome{got, err}, outcome{value: "loaded"})
	equal(t, "whether the observer heard of the fill", heard.last().Recovered, true)
}

func TestAFullServerHidesNoNewGeneration(t *testing.T) {
	rdb := onOwnServer(t)
	c, other := schema{}.open(t, rdb), schema{maxMemory: 64 << 10}.open(t, rdb)
	check(t, other.Reshard(t.Context()))
	check(t, other.Set(t.Context(), "a", "stored"))
	check(t, rdb.ConfigSet(t.Context(), "maxmemory", "1").Err())
	wantLoad(t, c, "a", "loaded", "stored")
}

func TestAServerThatKeepsNoManifest(t *testing.T) {
	rdb := onOwnServer(t, "--maxmemory-policy", "allkeys-lru")
	c := schema{}.open(t, rdb)
	check(t, rdb.ConfigSet(t.Context(), "maxmemory", "1").Err())
	if err := c.Reshard(t.Context(), shard.MaxMemory(8<<20)); err == nil || !strings.Contains(err.Error(), "keeps vanishing") {
		t.Fatalf("Reshard gave %v", err)
	}
	wantLoad(t, c, "a", "loaded", "loaded")
}

func TestAFullServerThatDoesNotEvict(t *testing.T) {
	rdb := onOwnServer(t)
	ctx := t.Context()
	var heard events
	c := schema{maxMemory: 64 << 10}.open(t, rdb, heard.option())
	check(t, c.SetMany(ctx, numbered(0, 10, 3)))
	check(t, rdb.ConfigSet(ctx, "maxmemory", "1").Err())

	keys := []string{"new"}
	for n := range 10 {
		keys = append(keys, keyName(n))
	}
	got, err := c.GetOrLoadMany(ctx, keys, func(_ context.Context, missing []string) (map[string]string, error) {
		return map[string]string{"new": strings.Join(missing, ",")}, nil
	})
	check(t, err)
	equal(t, "what was loaded", got["new"], "new")
	equal(t, "the hits", heard.last().Hits, 10)
	equal(t, "whether the observer heard of the refusal", heard.last().Recovered, true)

	if err := c.Set(ctx, keyName(0), "newer"); err == nil || !strings.Contains(err.Error(), "maxmemory") {
		t.Fatalf("Set gave %v", err)
	}
	wantMiss(t, c, keyName(0))
	remove(t, c, keyName(1))
	wantMiss(t, c, keyName(1))
	check(t, c.Maintain(ctx))
	check(t, c.Clear(ctx))
	wantMiss(t, c, keyName(2))
}

func TestALostReplyToAWriteIsReturned(t *testing.T) {
	rdb := onOwnServer(t)
	proxy := redistest.NewProxy(t)
	c := schema{}.open(t, proxy.Client(rdb))
	proxy.Drop(redistest.Named("EVAL", "EVALSHA"))
	wantError(t, c.Set(t.Context(), "a", "one"), shard.ErrOutcomeUnknown)
	proxy.Drop(redistest.Named("EVAL", "EVALSHA"))
	_, err := c.Delete(t.Context(), "a")
	wantError(t, err, shard.ErrOutcomeUnknown)
}

func TestDamageIsAMiss(t *testing.T) {
	t.Parallel()
	everyBucket := func(content string) []any {
		return []any{"eval", "for i = 0, redis.call('LLEN', KEYS[1]) - 2 do redis.call('LSET', KEYS[1], i, ARGV[1]) end", 1, nil, content}
	}
	damages := map[string][]any{
		"another type":    {"set", nil, "text"},
		"cut short":       {"ltrim", nil, 0, 0},
		"shifted":         {"lpush", nil, ""},
		"foreign buckets": everyBucket("foreign bytes"),
		"short buckets":   everyBucket("x"),
	}
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		ctx := t.Context()
		var heard events
		c := schema{maxMemory: 64 << 10}.open(t, rdb, heard.option())
		for name, damage := range damages {
			check(t, c.Clear(ctx))
			check(t, c.Set(ctx, "a", "old"))
			command := append([]any(nil), damage...)
			for i := range command {
				if command[i] == nil {
					command[i] = shardKeys(t, rdb)[0]
				}
			}
			if err := rdb.Do(ctx, command...).Err(); !errors.Is(err, redis.Nil) {
				check(t, err)
			}
			wantMiss(t, c, "a")
			equal(t, "the entries when "+name, statsOf(t, c).Entries, 0)
			wantLoad(t, c, "a", name, name)
			check(t, heard.last().Err)
			wantHit(t, c, "a", name)
		}
	})
}
