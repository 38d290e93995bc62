package cache

import (
	"math/rand/v2"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/internal/testkit/slow"
	"github.com/shardgen/shardgen/runtime/shard"
)

// chaos is traffic from three programs, of two versions, while everything goes wrong at once.
type chaos struct {
	*traffic
	lostReplies, lateReplies, reshards, clears, lostManifests, lostShards atomic.Int64
}

// startChaos gives each program's client to sabotage, which may be nil.
func startChaos(t *testing.T, rdb redis.UniversalClient, sabotage func(redis.UniversalClient)) *chaos {
	c := &chaos{traffic: newTraffic(t, 12, 150, 20*time.Millisecond)}
	proxy := redistest.NewProxy(t)
	var programs []*pages
	for _, version := range []int{1, 1, 2} {
		client := proxy.Client(rdb)
		if sabotage != nil {
			sabotage(client)
		}
		programs = append(programs, schema{version: version, maxMemory: 256 << 10}.open(t, client, c.option()))
	}
	for _, program := range programs {
		c.use(program, 2, 40*time.Millisecond)
	}
	anyProgram := func(r *rand.Rand) *pages { return programs[r.IntN(len(programs))] }
	anyCommand := redistest.Named("EVAL", "EVALSHA", "EVALSHA_RO", "GETRANGE", "GET", "UNLINK")

	c.repeat(100*time.Millisecond, func(*rand.Rand) {
		if c.await(proxy.Drop(anyCommand)) {
			c.lostReplies.Add(1)
		}
	})
	c.repeat(500*time.Millisecond, func(r *rand.Rand) {
		fault := proxy.Hold(anyCommand)
		defer fault.Release()
		if c.await(fault) {
			time.Sleep(time.Duration(r.Int64N(int64(2 * lease))))
			c.lateReplies.Add(1)
		}
	})
	c.repeat(2*time.Second, func(r *rand.Rand) {
		c.tolerate(anyProgram(r).Reshard(t.Context(), shard.MaxMemory(64<<10+r.Int64N(1<<20))))
		c.reshards.Add(1)
	})
	c.repeat(time.Second, func(r *rand.Rand) {
		c.clear(anyProgram(r))
		c.clears.Add(1)
	})
	c.repeat(100*time.Millisecond, func(r *rand.Rand) { c.deleteAnyKey(rdb, r) })
	return c
}

// await reports whether a fault struck before the traffic stopped.
func (c *chaos) await(fault *redistest.Fault) bool {
	select {
	case <-fault.Applied():
		return true
	case <-c.stopping:
		return false
	}
}

func (c *chaos) deleteAnyKey(rdb redis.UniversalClient, r *rand.Rand) {
	keys, err := redistest.Keys(c.t.Context(), rdb)
	if err != nil || len(keys) == 0 {
		return
	}
	key := keys[r.IntN(len(keys))]
	// While a new generation is pending, the manifest is the only key, and the cache would never get going.
	if key == manifestKey && r.IntN(3) > 0 {
		return
	}
	lost := &c.lostShards
	if key == manifestKey {
		lost = &c.lostManifests
	}
	lost.Add(rdb.Del(c.t.Context(), key).Val())
}

// hasSeen reports whether each kind of event has happened some times.
func (c *chaos) hasSeen(times int64) bool {
	for _, rare := range []*atomic.Int64{&c.lostReplies, &c.lateReplies, &c.reshards, &c.clears, &c.lostManifests, &c.lostShards} {
		if rare.Load() < times {
			return false
		}
	}
	return min(c.hits.Load(), c.loads.Load(), c.writes.Load()) >= 50*times
}

func TestHistoriesKeepTheRule(t *testing.T) {
	t.Parallel()
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		c := startChaos(t, rdb, nil)
		violations := c.runUntil("every fault has struck", func() bool { return c.hasSeen(slow.Size[int64](1, 5)) })
		if len(violations) > 0 {
			t.Fatal(strings.Join(violations, "\n"))
		}
		t.Logf("%d hits, %d loads, %d writes, %d lost replies, %d reshards, %d lost manifests",
			c.hits.Load(), c.loads.Load(), c.writes.Load(), c.lostReplies.Load(), c.reshards.Load(), c.lostManifests.Load())
	})
}

// withoutTokens has the server run a script for fills that stores its entry whatever the bucket holds.
func withoutTokens(rdb redis.UniversalClient) {
	const guard = "if hasToken and entry"
	rdb.AddHook(redistest.Hook(func(commands []redis.Cmder, send func() error) error {
		for _, cmd := range commands {
			args := cmd.Args()
			if source, ok := args[min(1, len(args)-1)].(string); ok && cmd.Name() == "eval" {
				args[1] = strings.Replace(source, guard, "if entry", 1)
			}
		}
		return send()
	}))
}

func TestHistoriesBreakTheRuleWithoutTokens(t *testing.T) {
	c := startChaos(t, onOwnServer(t), withoutTokens)
	if violations := c.runUntil("the rule is broken", func() bool { return false }); len(violations) == 0 {
		t.Fatal("no read gave an old value")
	}
}

var policies = []string{
	"noeviction", "allkeys-lru", "allkeys-lfu", "allkeys-random", "volatile-lru", "volatile-lfu", "volatile-random", "volatile-ttl",
}

func TestAServerWithHalfTheMemory(t *testing.T) {
	t.Parallel()
	for _, policy := range policies {
		t.Run(policy, func(t *testing.T) {
			rdb := onOwnServer(t, "--maxmemory", "3mb", "--maxmemory-policy", policy)
			tr := newTraffic(t, 3000, 8000, 0)
			s := schema{max: 8100, maxMemory: 6 << 20}
			tr.use(s.open(t, rdb, tr.option()), 2, 5*time.Millisecond)
			tr.use(s.open(t, rdb, tr.option()), 2, 5*time.Millisecond)
			violations := tr.runUntil("the server is full", func() bool {
				if tr.loads.Load() < slow.Size[int64](1500, 4000) || tr.hits.Load() < 10 {
					return false
				}
				return tr.failedWrites.Load() > 0 || rdb.InfoMap(t.Context(), "stats").Item("Stats", "evicted_keys") != "0"
			})
			if len(violations) > 0 {
				t.Fatal(strings.Join(violations, "\n"))
			}
		})
	}
}
