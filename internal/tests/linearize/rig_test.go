package linearize

import (
	"context"
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/runtime/layout"
)

var seed = flag.Uint64("seed", 1, "the seed of the operations, moves and faults")

func TestMain(m *testing.M) { redistest.MainParallel(m) }

// rig is a server or a cluster, and the connections that one run after another uses.
type rig struct {
	t       *testing.T
	admin   redis.UniversalClient
	connect func() redis.UniversalClient
	proxy   *redistest.Proxy // nil unless replies are dropped
	clients []*tap
	movers  []*tap
	totals  *totals
	runs    uint64
}

func newRig(t *testing.T, totals *totals, proxy *redistest.Proxy, connect func() redis.UniversalClient) *rig {
	r := &rig{t: t, admin: connect(), connect: connect, proxy: proxy, totals: totals}
	if proxy != nil {
		r.connect = func() redis.UniversalClient { return proxy.Client(r.admin) }
	}
	r.clients, r.movers = r.moreTaps(4), r.moreTaps(2)
	return r
}

func (r *rig) moreTaps(n int) []*tap {
	taps := make([]*tap, n)
	for i := range taps {
		taps[i] = newTap(r.connect())
	}
	return taps
}

func serverRig(t *testing.T, totals *totals, proxy *redistest.Proxy) *rig {
	server := redistest.Start(t)
	return newRig(t, totals, proxy, func() redis.UniversalClient { return server.Client() })
}

// eachKind runs a subtest for every kind, all at once since they mostly wait for grace periods.
func eachKind(t *testing.T, test func(*testing.T, *totals, layout.Kind)) {
	totals := newTotals(t)
	var subtests sync.WaitGroup
	for _, kind := range kinds {
		subtests.Go(func() { t.Run(string(kind), func(t *testing.T) { test(t, totals, kind) }) })
	}
	subtests.Wait()
}

func (r *rig) storedKeys() (all []string) {
	var mu sync.Mutex
	r.must(redistest.EachMaster(r.t.Context(), r.admin, func(ctx context.Context, master *redis.Client) error {
		names, err := master.Keys(ctx, "*").Result()
		mu.Lock()
		defer mu.Unlock()
		all = append(all, names...)
		return err
	}))
	return all
}

// must is for the test's own goroutine.
func (r *rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

// totals counts what a test really did, and logs it at the end.
type totals struct {
	mu     sync.Mutex
	counts map[string]int
}

func newTotals(t *testing.T) *totals {
	totals := &totals{counts: map[string]int{}}
	t.Cleanup(func() {
		var parts []string
		for _, name := range slices.Sorted(maps.Keys(totals.counts)) {
			parts = append(parts, fmt.Sprintf("%s %d", name, totals.counts[name]))
		}
		t.Logf("seed %d: %s", *seed, strings.Join(parts, ", "))
	})
	return totals
}

// add returns the new count.
func (t *totals) add(name string, n int) int {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.counts[name] += n
	return t.counts[name]
}
