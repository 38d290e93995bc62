package redistest

import (
	"context"
	"fmt"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
)

// failureTimeoutMillis is how long a killed master is given to answer. Until the kill the
// stock timeouts hold, so that a busy machine causes no failover of its own.
const failureTimeoutMillis = 400

var replicationArgs = []string{"--repl-diskless-sync-delay", "0"}

// A Failover is a deployment in which one master has a replica, which takes its
// place a second or two after Kill. It fails over once.
type Failover struct {
	SentinelAddr string // of the Sentinel, if there is one; it calls the master "main"

	t               testing.TB
	master, replica *Server
	sentinel        *Server // or nil
	dial            func() redis.UniversalClient
	elect           func() // hurries those who watch the master, and returns once they agree on the replica
}

// Client returns a new client with default options, closed when the test ends.
func (f *Failover) Client() redis.UniversalClient { return closing(f.t, f.dial()) }

// Sync returns once the replica has every write that the master has acknowledged.
func (f *Failover) Sync() {
	f.t.Helper()
	// WAIT covers only the writes of its own connection, so a harmless one goes first.
	rdb := f.master.Client()
	await(f.t, "the replica to catch up", func(ctx context.Context) bool {
		pipe := rdb.Pipeline()
		pipe.Do(ctx, "FUNCTION", "FLUSH")
		wait := pipe.Do(ctx, "WAIT", 1, 100)
		_, err := pipe.Exec(ctx)
		return err == nil && wait.Val() == int64(1)
	})
}

// Lag syncs and then cuts the replica off, so that the failover loses every later
// write to its master. Kill must follow within a few seconds.
func (f *Failover) Lag() {
	f.t.Helper()
	f.Sync()
	do(f.replica, "CONFIG", "SET", "masteruser", "nobody", "masterauth", "wrong")
	do(f.replica, "CLIENT", "KILL", "TYPE", "master")
}

// Kill kills the master, and returns once the deployment has promoted the replica.
// Clients are left to find that out.
func (f *Failover) Kill() {
	f.t.Helper()
	f.master.Stop()
	f.elect()
}

// StartReplicatedCluster starts a cluster in which the master of key has a replica.
func StartReplicatedCluster(t testing.TB, key string) *Failover {
	t.Helper()
	args := append([]string{"--cluster-enabled", "yes", "--cluster-replica-validity-factor", "0"}, replicationArgs...)
	c := StartCluster(t, args...)
	replica := Start(t, args...)
	owner, err := c.Client().MasterForKey(t.Context(), key)
	if err != nil {
		t.Fatal(err)
	}
	f := &Failover{t: t, replica: replica, dial: func() redis.UniversalClient { return c.dial() }}
	survivors := []*Server{replica}
	for _, m := range c.masters {
		do(replica, "CLUSTER", "MEET", loopback, m.port(), m.busPort)
		if m.Addr == owner.Options().Addr {
			f.master = m
		} else {
			survivors = append(survivors, m)
		}
	}
	id := do(f.master, "CLUSTER", "MYID")
	replicaID := do(replica, "CLUSTER", "MYID")
	awaitReply(replica, "OK", "CLUSTER", "REPLICATE", id)
	for _, s := range survivors {
		awaitReply(s, replicaID, "CLUSTER", "REPLICAS", id)
	}
	f.elect = func() { electInCluster(survivors, replica) }
	f.Sync()
	return f
}

func electInCluster(survivors []*Server, replica *Server) {
	for _, s := range survivors {
		do(s, "CONFIG", "SET", "cluster-node-timeout", failureTimeoutMillis)
	}
	awaitReply(replica, "role:master", "INFO", "replication")
	for _, s := range survivors {
		awaitReply(s, "cluster_state:ok", "CLUSTER", "INFO")
		awaitReply(s, fmt.Sprint("cluster_slots_ok:", slotCount), "CLUSTER", "INFO")
		do(s, "CONFIG", "SET", "cluster-node-timeout", waitLimit.Milliseconds())
	}
}

func (s *Server) port() string {
	_, port, _ := net.SplitHostPort(s.Addr) // It was made by JoinHostPort.
	return port
}

// do returns the reply to a command that must succeed.
func do(s *Server, args ...any) string {
	s.t.Helper()
	rdb := s.dial()
	defer rdb.Close()
	reply, err := rdb.Do(s.t.Context(), args...).Result()
	if err != nil {
		s.t.Fatalf("%v: %v", args, err)
	}
	return fmt.Sprint(reply)
}

// awaitReply repeats a command until its reply contains want.
func awaitReply(s *Server, want string, args ...any) {
	s.t.Helper()
	rdb := s.dial()
	defer rdb.Close()
	await(s.t, fmt.Sprintf("%q in reply to %v", want, args), func(ctx context.Context) bool {
		return strings.Contains(fmt.Sprint(rdb.Do(ctx, args...).Val()), want)
	})
}

func await(t testing.TB, what string, done func(context.Context) bool) {
	t.Helper()
	for began := time.Now(); !done(t.Context()); time.Sleep(20 * time.Millisecond) {
		if time.Since(began) > waitLimit {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}
