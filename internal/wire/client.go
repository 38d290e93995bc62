// Package wire sends commands through go-redis so that no write runs twice.
//
// Left alone, go-redis resends a command whose reply was lost, and on a cluster it may replay a
// whole pipeline, each time with a nil error. This package turns that off for writes, reports
// [fault.ErrOutcomeUnknown] where one may have run, and itself retries what certainly did not.
package wire

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/format/fault"
)

// Client runs commands. It is safe for concurrent use.
type Client struct {
	server      server
	sharer      *sharer // or nil
	retryPeriod time.Duration
}

// server keeps go-redis's client types out of [Client] and [Conn].
type server interface {
	oneServer() bool
	send(ctx context.Context, commands []*Command)
	scan(ctx context.Context, pattern string, limit int, visit func(key string) bool) error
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

// OneServer reports whether all keys are known to live on one master.
func (c *Client) OneServer() bool { return c.server.oneServer() }

// Do runs commands in one pipeline, in no promised order, and sets the Err of each. It returns the
// first of these.
func (c *Client) Do(ctx context.Context, commands ...*Command) error {
	var retry Backoff
	var lastFailure error
	for pending := commands; len(pending) > 0; {
		if ctx.Err() != nil {
			err := Interrupted(ctx, lastFailure)
			for _, command := range pending {
				command.Err = err
			}
			break
		}
		if !c.send(ctx, pending) {
			continue
		}
		var wait bool
		pending, wait = toResend(pending)
		if !wait || ctx.Err() != nil {
			continue
		}
		lastFailure = pending[0].Err
		c.server.reloadSlots(ctx)
		if !retry.WaitWithin(ctx, c.RetryPeriod(ctx)) && ctx.Err() == nil {
			for _, command := range pending {
				command.Err = outageError{command.Err}
			}
			break
		}
	}
	for _, command := range commands {
		if command.Err != nil {
			return command.Err
		}
	}
	return nil
}

// send sends commands once. It reports false if ctx ended while they waited for a shared pipeline.
func (c *Client) send(ctx context.Context, commands []*Command) bool {
	if c.sharer != nil && len(commands) == 1 {
		return c.sharer.run(ctx, commands[0], c.server.send)
	}
	c.server.send(ctx, commands)
	return true
}

// toResend returns the commands to send again, and whether the server needs time first. It gives each
// of the others its final Err.
func toResend(commands []*Command) (again []*Command, wait bool) {
	for _, command := range commands {
		switch err := command.Err; {
		case err == nil:
		case errors.Is(err, redis.Nil):
			command.Err = nil
		case command.usesDigest() && redis.HasErrorPrefix(err, "NOSCRIPT"):
			command.useSource()
			again = append(again, command)
		case refused(err), !command.once && lost(err):
			again = append(again, command)
			wait = true
		case command.once && lost(err):
			command.Err = fmt.Errorf("%w: the write may or may not have been applied: %w", fault.ErrOutcomeUnknown, err)
		default:
			command.Err = translate(err)
		}
	}
	return again, wait
}
