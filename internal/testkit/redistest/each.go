package redistest

import (
	"context"
	"errors"
	"flag"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"sync"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/runtime/shardtest"
)

// pools is set by Main.
var pools []*pool

// Main runs a package's tests, and then stops the servers that Each started:
//
//	func TestMain(m *testing.M) { redistest.Main(m) }
func Main(m *testing.M) {
	pools = []*pool{serverPool("redis", defaultBinary), clusterPool()}
	for _, binary := range filepath.SplitList(os.Getenv("SHARDGEN_EXTRA_SERVERS")) {
		if binary != "" {
			pools = append(pools, serverPool(installationName(binary), binary))
		}
	}
	m.Run() // the test binary exits with its result when TestMain returns
	for _, p := range pools {
		p.close()
	}
}

// leastParallel is enough tests at once to keep two cores busy while most of the tests wait.
const leastParallel = 8

// MainParallel is [Main] for a package whose parallel tests spend much of their time waiting. It raises
// the default of -parallel, which is otherwise the number of cores.
func MainParallel(m *testing.M) {
	// The command line is parsed later, and so overrides this.
	parallel := max(leastParallel, runtime.GOMAXPROCS(0))
	if err := flag.Set("test.parallel", strconv.Itoa(parallel)); err != nil {
		panic(err)
	}
	Main(m)
}

// Each runs test as the subtest "shardtest", on the embedded server, and then as
// EachReal does.
func Each(t *testing.T, test func(t *testing.T, rdb redis.UniversalClient)) {
	t.Helper()
	t.Run("shardtest", func(t *testing.T) { test(t, shardtest.New(t)) })
	EachReal(t, test)
}

// EachReal runs test as the subtests "redis" and "cluster", and as one more for
// each of SHARDGEN_EXTRA_SERVERS. Each gets a new client, and has the servers to
// itself, with no keys and no scripts, even if other tests run in parallel. It must
// undo any other change to the servers, which later tests reuse.
func EachReal(t *testing.T, test func(t *testing.T, rdb redis.UniversalClient)) {
	t.Helper()
	if pools == nil {
		t.Fatal("redistest: this package needs func TestMain(m *testing.M) { redistest.Main(m) }")
	}
	for _, p := range pools {
		t.Run(p.name, func(t *testing.T) { test(t, emptyClient(t, p)) })
	}
}

// emptyClient returns a client of an empty deployment that the test has to itself.
func emptyClient(t *testing.T, p *pool) redis.UniversalClient {
	t.Helper()
	requireRedis(t)
	d, err := p.acquire()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { p.release(d) })

	// A client of its own flushes, so that the test's has no connection yet and
	// every hook that it adds sees every command.
	admin := d.dial()
	defer admin.Close()
	err = EachMaster(t.Context(), admin, func(ctx context.Context, node *redis.Client) error {
		return errors.Join(node.FlushAll(ctx).Err(), node.ScriptFlush(ctx).Err())
	})
	if err != nil {
		t.Fatalf("emptying the server: %v", err)
	}
	return closing(t, d.dial())
}

// EachMaster calls f for each master of a cluster, concurrently, or else for the
// one server. Commands such as FLUSHALL and KEYS otherwise reach a single node.
func EachMaster(ctx context.Context, rdb redis.UniversalClient, f func(context.Context, *redis.Client) error) error {
	if cluster, ok := rdb.(*redis.ClusterClient); ok {
		return cluster.ForEachMaster(ctx, f)
	}
	return f(ctx, rdb.(*redis.Client))
}

// Keys returns the keys of all masters, sorted.
func Keys(ctx context.Context, rdb redis.UniversalClient) (keys []string, err error) {
	var mu sync.Mutex
	err = EachMaster(ctx, rdb, func(ctx context.Context, node *redis.Client) error {
		some, err := node.Keys(ctx, "*").Result()
		mu.Lock()
		defer mu.Unlock()
		keys = append(keys, some...)
		return err
	})
	slices.Sort(keys)
	return keys, err
}

// installationName calls NAME/bin/redis-server NAME, since binaries share names.
func installationName(binary string) string {
	if dir := filepath.Dir(binary); filepath.Base(dir) == "bin" {
		return filepath.Base(filepath.Dir(dir))
	}
	return filepath.Base(binary)
}
