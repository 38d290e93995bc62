package linearize

import (
	"flag"
	"log"
	"os"
	"slices"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/runtime/layout"
)

var seed = flag.Uint64("seed", 1, "the seed of the operations, moves and faults")

func TestMain(m *testing.M) {
	folder, err := os.MkdirTemp("", "linearize-")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(folder)
	built.folder = folder
	redistest.MainParallel(m)
}

// rig is a server or a cluster, and the connections that one run after another uses.
type rig struct {
	variant
	t       *testing.T
	admin   redis.UniversalClient
	connect func() redis.UniversalClient
	proxy   *redistest.Proxy // nil unless replies are dropped
	clients []*tap
	movers  []*tap
	runs    uint64
	turns   map[layout.Kind]int // the runs of each kind
}

// newRig makes every second client, and the second mover, a released process if the variant has those.
func newRig(t *testing.T, v variant, proxy *redistest.Proxy, connect func() redis.UniversalClient) *rig {
	r := &rig{variant: v, t: t, admin: connect(), connect: connect, proxy: proxy, turns: map[layout.Kind]int{}}
	if proxy != nil {
		r.connect = func() redis.UniversalClient { return proxy.Client(r.admin) }
	}
	r.clients = []*tap{r.todaysTap(), r.otherTap(), r.todaysTap(), r.otherTap()}
	r.movers = []*tap{r.todaysTap(), r.otherTap()}
	return r
}

func (r *rig) todaysTap() *tap {
	t := &tap{rdb: r.connect()}
	t.rdb.AddHook(hook(t.admit))
	return t
}

// otherTap is of a released process if the variant has those.
func (r *rig) otherTap() *tap {
	if r.release == "" {
		return r.todaysTap()
	}
	t := new(tap)
	t.released = r.startProcess(t.admit)
	return t
}

// swapMovers gives each mover the part that the other had.
func (r *rig) swapMovers() { slices.Reverse(r.movers) }

func serverRig(t *testing.T, v variant, proxy *redistest.Proxy) *rig {
	server := redistest.Start(t)
	return newRig(t, v, proxy, func() redis.UniversalClient { return server.Client() })
}

func (r *rig) storedKeys() []string {
	keys, err := redistest.Keys(r.t.Context(), r.admin)
	r.must(err)
	return keys
}

// must is for the test's own goroutine.
func (r *rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}
