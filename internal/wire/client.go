// Package wire sends commands through go-redis so that no write runs twice.
//
// Left alone, go-redis resends a command whose reply was lost, and on a cluster it may replay a
// whole pipeline, each time with a nil error. This package turns that off for writes, reports
// ErrOutcomeUnknown where one may have run, and itself retries what certainly did not.
package wire

import (
	"context"
	"errors"
	"sync/atomic"
	"time"
)

// Client runs commands. It is safe for concurrent use.
type Client struct {
	server      server
	sharer      *sharer // or nil
	retryPeriod time.Duration
	oneMaster   atomic.Pointer[bool] // nil until the server has been asked
}

// server keeps go-redis's client types out of [Client] and [Conn].
type server interface {
	oneServer() bool
	dialFailure() error
	send(ctx context.Context, commands []*Command)
	masters(ctx context.Context, keyPrefix string) ([]master, error)
	mastersFor(ctx context.Context, key string) ([]master, error)
	reloadSlots(ctx context.Context)
}

// New returns a client for a program that may write. It refuses a connection on which the promises
// cannot be kept.
func New(conn Conn) (*Client, error) {
	if conn.readsReplicas {
		return nil, errors.New("this client reads from replicas (ReadOnly, RouteByLatency or RouteRandomly), " +
			"which lag behind writes; use a client without those options, or open with shard.ReadOnly()")
	}
	return NewReader(conn)
}

// NewReader is like [New] for a program that never writes, and so may read from replicas.
func NewReader(conn Conn) (*Client, error) {
	if conn.unusable != nil {
		return nil, conn.unusable
	}
	return &Client{server: conn.server, retryPeriod: defaultRetryPeriod}, nil
}
