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
	"math/rand/v2"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/fault"
)

// patience is how long refused commands are retried: enough for a slot migration or a short failover.
const patience = 3 * time.Second

// Client runs commands. It is safe for concurrent use.
type Client struct {
	rdb      redis.UniversalClient
	combiner *combiner // or nil
}

// New refuses a client on which the promises cannot be kept. Reads from replicas are allowed only to
// a program that never writes.
func New(rdb redis.UniversalClient, readOnly bool) (*Client, error) {
	switch rdb := rdb.(type) {
	case nil:
		return nil, errors.New("the Redis client is nil")
	case *redis.Ring:
		return nil, errors.New("a redis.Ring sends a key to another server when one is down, which loses data; " +
			"use a single server, Sentinel or Cluster")
	case *redis.ClusterClient:
		if rdb.Options().ReadOnly && !readOnly {
			return nil, errors.New("this client reads from replicas (ReadOnly, RouteByLatency or RouteRandomly), " +
				"which lag behind writes; use a client without those options, or open with shard.ReadOnly()")
		}
	}
	return &Client{rdb: rdb}, nil
}

// OneServer reports whether all keys are known to live on one master.
func (c *Client) OneServer() bool {
	_, ok := c.rdb.(*redis.Client)
	return ok
}

// Do runs commands in one pipeline, in no promised order, and sets the Err of each. It returns the
// first of these.
func (c *Client) Do(ctx context.Context, commands ...*Command) error {
	var retry Backoff
	for pending := commands; len(pending) > 0; {
		if err := ctx.Err(); err != nil {
			for _, command := range pending {
				command.Err = err
			}
			break
		}
		if c.combiner == nil || len(pending) > 1 {
			c.send(ctx, pending)
		} else if !c.combiner.run(ctx, pending[0], c.send) {
			continue
		}
		var wait bool
		if pending, wait = triage(pending); wait && !retry.Within(ctx, patience) && ctx.Err() == nil {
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

// triage returns the commands to send again, and whether the server needs time first.
func triage(commands []*Command) (again []*Command, wait bool) {
	for _, command := range commands {
		switch err := command.Err; {
		case err == nil:
		case errors.Is(err, redis.Nil):
			command.Err = nil
		case command.script != nil && redis.HasErrorPrefix(err, "NOSCRIPT") && command.args[1] == command.script.digest:
			command.spell()
			again = append(again, command)
		case refused(err), !command.once && lost(err):
			again, wait = append(again, command), true
		case command.once && lost(err):
			command.Err = fmt.Errorf("%w: the write may or may not have been applied: %w", fault.ErrOutcomeUnknown, err)
		default:
			command.Err = explain(err)
		}
	}
	return again, wait
}

func (c *Client) send(ctx context.Context, commands []*Command) {
	if len(commands) == 1 {
		command := commands[0]
		a := newAttempt(ctx, command, true)
		command.Err = c.rdb.Process(ctx, a.cmder())
		command.reply = a.cmd.Val()
		return
	}
	pipe, attempts := c.rdb.Pipeline(), make([]*attempt, len(commands))
	for i, command := range commands {
		attempts[i] = newAttempt(ctx, command, c.OneServer())
		_ = pipe.Process(ctx, attempts[i].cmder()) // It only queues.
	}
	_, err := pipe.Exec(ctx)
	for i, a := range attempts {
		commands[i].reply, commands[i].Err = a.cmd.Val(), a.outcome(err)
	}
}

// Backoff spaces out attempts, with jitter. The zero value is ready for use.
type Backoff struct {
	began time.Time
	pause time.Duration
}

// Wait sleeps a little longer each time, up to a tenth of a second.
func (b *Backoff) Wait(ctx context.Context) error {
	b.pause = min(max(2*b.pause, 200*time.Microsecond), 100*time.Millisecond)
	return Sleep(ctx, b.pause/2+rand.N(b.pause/2))
}

// Within waits and reports true, unless ctx has ended or limit has passed since its first call.
func (b *Backoff) Within(ctx context.Context, limit time.Duration) bool {
	if b.began.IsZero() {
		b.began = time.Now()
	}
	return time.Since(b.began) < limit && b.Wait(ctx) == nil
}

// Sleep returns after d, or with the error of ctx.
func Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
