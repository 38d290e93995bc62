// Package shardtest runs a Redis inside the process, for the tests of
// applications that use generated repositories:
//
//	cities, err := geo.OpenCities(ctx, shardtest.New(t), geo.CitiesV1)
//
// The server is miniredis with what the repositories need added to it: BITFIELD
// and BITFIELD_RO, OBJECT ENCODING, PFADD of no element, PFCOUNT of a union, and
// keys that expire by the real clock. The additions are atomic, and work
// directly, in MULTI and from Lua.
//
// It differs from a real server in ways that a test may notice:
//
//   - A script call costs about a millisecond, so load data in batches.
//   - MEMORY USAGE answers, but its figure says nothing about Redis.
//   - OBJECT ENCODING judges what a key holds now, by the default limits of Redis
//     7.0. A real key that once outgrew its compact encoding never returns to it.
//   - A HyperLogLog is as accurate as Redis's, but its estimates are not the same
//     numbers, and GET cannot read it. So use a plain client, not a cluster's.
//   - EVAL_RO and EVALSHA_RO do not stop a script from writing.
package shardtest

import (
	"fmt"
	"testing"

	"github.com/alicebob/miniredis/v2"
	"github.com/redis/go-redis/v9"
)

// New starts an empty server and returns a client of it. Both are closed when
// the test ends.
func New(t testing.TB) *redis.Client {
	t.Helper()
	srv, err := Start()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(srv.Close)
	return srv.Client()
}

// A Server is an embedded Redis that listens on a free loopback port and keeps
// its data in memory only.
type Server struct {
	mini   *miniredis.Miniredis
	client *redis.Client
}

// Start starts an empty server outside a test. The caller must close it.
func Start() (*Server, error) {
	mini, err := miniredis.Run()
	if err != nil {
		return nil, fmt.Errorf("shardtest: starting the server: %w", err)
	}
	if err := extend(mini); err != nil {
		mini.Close()
		return nil, fmt.Errorf("shardtest: adding commands: %w", err)
	}
	return &Server{mini: mini, client: redis.NewClient(&redis.Options{Addr: mini.Addr()})}, nil
}

// Addr returns the host and port, for clients with options of their own.
func (s *Server) Addr() string { return s.client.Options().Addr }

// Client returns the server's own client, which Close closes.
func (s *Server) Client() *redis.Client { return s.client }

// Close stops the server and discards its data.
func (s *Server) Close() {
	_ = s.client.Close() // fails only if the caller has closed it already
	s.mini.Close()
}
