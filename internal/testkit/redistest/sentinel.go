package redistest

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/redis/go-redis/v9"
)

const masterName = "main"

// StartSentinel starts a master, its replica, and one Sentinel that watches them.
func StartSentinel(t testing.TB) *Failover {
	t.Helper()
	master := Start(t, replicationArgs...)
	f := &Failover{t: t, master: master, replica: Start(t, "--replicaof", loopback, master.port())}
	f.Sync() // A Sentinel asks for the replicas at once, and then not for ten seconds.

	config := filepath.Join(t.TempDir(), "sentinel.conf")
	text := fmt.Sprintf("sentinel monitor %s %s %s 1\nsentinel failover-timeout %[1]s 5000\n", masterName, loopback, master.port())
	if err := os.WriteFile(config, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	sentinel := Start(t, config, "--sentinel")
	f.sentinel = sentinel
	f.SentinelAddr = sentinel.Addr
	awaitReply(sentinel, "master-link-status:ok", "SENTINEL", "REPLICAS", masterName)

	f.dial = func() redis.UniversalClient {
		return redis.NewFailoverClient(&redis.FailoverOptions{MasterName: masterName, SentinelAddrs: []string{sentinel.Addr}})
	}
	f.elect = func() {
		do(sentinel, "SENTINEL", "SET", masterName, "down-after-milliseconds", failureTimeoutMillis)
		awaitReply(sentinel, f.replica.port(), "SENTINEL", "GET-MASTER-ADDR-BY-NAME", masterName)
	}
	return f
}

// Switch has the Sentinel promote the replica while the master is alive, and returns once it has told
// its clients. The old master goes on answering for some seconds.
func (f *Failover) Switch() {
	f.t.Helper()
	do(f.sentinel, "SENTINEL", "FAILOVER", masterName)
	awaitReply(f.sentinel, "name:"+f.master.Addr, "SENTINEL", "REPLICAS", masterName)
}
