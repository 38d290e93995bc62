package redistest

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/runtime/shardtest"
)

// A deployment is a server or a cluster that the tests of one binary take turns
// on. The first to need it starts it.
type deployment struct {
	name  string
	start func() error

	turn    sync.Mutex
	started bool
	err     error
	dial    func() redis.UniversalClient
	remove  func()
}

// deployments is set by Main.
var deployments []*deployment

// Main runs a package's tests, and then stops the servers that Each started:
//
//	func TestMain(m *testing.M) { redistest.Main(m) }
func Main(m *testing.M) {
	deployments = []*deployment{sharedServer("redis", defaultBinary), sharedCluster()}
	for _, binary := range filepath.SplitList(os.Getenv("SHARDGEN_EXTRA_SERVERS")) {
		if binary != "" {
			deployments = append(deployments, sharedServer(installationName(binary), binary))
		}
	}
	m.Run() // the test binary exits with its result when TestMain returns
	for _, d := range deployments {
		if d.remove != nil {
			d.remove()
		}
	}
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
// itself, with no keys and no scripts. It must undo any other change to them.
func EachReal(t *testing.T, test func(t *testing.T, rdb redis.UniversalClient)) {
	t.Helper()
	if deployments == nil {
		t.Fatal("redistest: this package needs func TestMain(m *testing.M) { redistest.Main(m) }")
	}
	for _, d := range deployments {
		t.Run(d.name, func(t *testing.T) { test(t, d.acquire(t)) })
	}
}

func (d *deployment) acquire(t *testing.T) redis.UniversalClient {
	t.Helper()
	requireRedis(t)
	d.turn.Lock()
	t.Cleanup(d.turn.Unlock)
	if !d.started {
		d.started, d.err = true, d.start()
	}
	if d.err != nil {
		t.Fatal(d.err)
	}
	// A client of its own flushes, so that the test's has no connection yet and
	// every hook that it adds sees every command.
	admin := d.dial()
	defer admin.Close()
	err := EachMaster(t.Context(), admin, func(ctx context.Context, node *redis.Client) error {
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

func sharedServer(name, binary string) *deployment {
	d := &deployment{name: name}
	d.start = func() error {
		s, err := startServer(binary)
		if err == nil {
			d.dial, d.remove = func() redis.UniversalClient { return s.dial() }, s.remove
		}
		return err
	}
	return d
}

func sharedCluster() *deployment {
	d := &deployment{name: "cluster"}
	d.start = func() error {
		c, err := startCluster()
		if err == nil {
			d.dial, d.remove = func() redis.UniversalClient { return c.dial() }, c.remove
		}
		return err
	}
	return d
}

// installationName calls NAME/bin/redis-server NAME, since binaries share names.
func installationName(binary string) string {
	if dir := filepath.Dir(binary); filepath.Base(dir) == "bin" {
		return filepath.Base(filepath.Dir(dir))
	}
	return filepath.Base(binary)
}
