// Package redistest gives this module's tests real Redis servers, and ways to
// watch and disturb what is sent to them.
//
// [Each] runs a test on every kind of server, which the tests of one binary
// reuse; it needs [Main]. [Start] and [StartCluster] give a test servers of its
// own, to configure, restart or measure, and [StartSentinel] and
// [StartReplicatedCluster] a master to kill. A [Proxy] loses or delays replies,
// [Record] lists the commands that a client sends, and [Intercept] acts between
// them. A [Migration] moves slots.
//
// Servers listen on free loopback ports. A test that needs redis-server is
// skipped when that is not on PATH. Two environment variables change what runs:
//
//	SHARDGEN_REQUIRE_REDIS=1   fail instead of skipping
//	SHARDGEN_EXTRA_SERVERS     further server binaries for Each, listed as in PATH
package redistest

import (
	"errors"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/testkit/measure"
)

// A Server is a redis-server with the stock configuration, except for persistence.
type Server struct {
	Addr string // host:port, which restarts keep

	t       testing.TB // nil while the tests of a binary share it
	binary  string
	args    []string
	dir     string
	busPort string
	proc    *process
}

// Start starts a server that is stopped when the test ends. The args are
// redis-server's own, such as "--maxmemory", "8mb".
func Start(t testing.TB, args ...string) *Server {
	t.Helper()
	requireRedis(t)
	s, err := startServer(defaultBinary, args...)
	if err != nil {
		t.Fatal(err)
	}
	s.t = t
	t.Cleanup(s.remove)
	return s
}

func startServer(binary string, args ...string) (*Server, error) {
	dir, err := os.MkdirTemp("", "redistest")
	if err != nil {
		return nil, err
	}
	s := &Server{binary: binary, dir: dir}
	for range 10 {
		err = s.startOnFreePort(args)
		if !errors.Is(err, errPortTaken) {
			break
		}
	}
	if err != nil {
		s.remove()
		return nil, err
	}
	return s, nil
}

func (s *Server) startOnFreePort(args []string) error {
	ports, err := freePorts()
	if err != nil {
		return err
	}
	s.Addr = net.JoinHostPort(loopback, ports[0])
	s.busPort = ports[1]
	ours := []string{"--bind", loopback, "--port", ports[0], "--cluster-port", s.busPort, "--dir", s.dir, "--save", ""}
	s.args = slices.Concat(ours, args)
	if slices.Contains(args, "--sentinel") {
		s.args = slices.Concat(args, ours) // Its configuration file must come first.
	}
	s.proc, err = spawn(s.binary, s.args)
	return err
}

// Client returns a new client with default options, closed when the test ends.
func (s *Server) Client() *redis.Client {
	return closing(s.t, s.dial())
}

func (s *Server) dial() *redis.Client {
	return redis.NewClient(&redis.Options{Addr: s.Addr})
}

// Restart saves the data, kills the server and starts it again. Connections and
// loaded scripts are lost. After Stop, it starts from what was last saved.
func (s *Server) Restart() {
	s.t.Helper()
	if s.proc != nil {
		if err := s.Client().Save(s.t.Context()).Err(); err != nil {
			s.t.Fatalf("saving before a restart: %v", err)
		}
	}
	s.Stop()
	var err error
	s.proc, err = spawn(s.binary, s.args)
	if err != nil {
		s.t.Fatal(err)
	}
}

// RestartEmpty kills the server and starts it again without its data.
func (s *Server) RestartEmpty() {
	s.t.Helper()
	s.Stop()
	if err := os.Remove(filepath.Join(s.dir, "dump.rdb")); err != nil && !errors.Is(err, fs.ErrNotExist) {
		s.t.Fatal(err)
	}
	s.Restart()
}

// Stop kills the server, if it is running, and waits until it has gone.
func (s *Server) Stop() {
	if s.proc != nil {
		s.proc.stop()
		s.proc = nil
	}
}

func (s *Server) remove() {
	s.Stop()
	_ = os.RemoveAll(s.dir) // a leftover temporary folder fails no test
}

// UsedMemory returns the bytes by which load grows the memory of rdb's servers,
// as [measure.Growth] counts them.
func UsedMemory(t testing.TB, rdb redis.UniversalClient, load func()) int64 {
	t.Helper()
	grown, err := measure.Growth(t.Context(), rdb, func() error {
		load()
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return grown
}

func closing[C redis.UniversalClient](t testing.TB, client C) C {
	t.Cleanup(func() { _ = client.Close() }) // the test may have closed it
	return client
}
