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

	"github.com/shardgen/shardgen/internal/format/fault"
)

// patience is how long refused commands are retried: enough for a slot migration or a short failover.
const patience = 3 * time.Second

// Client runs commands. It is safe for concurrent use.
type Client struct {
	server   server
	combiner *combiner // or nil
}

// server keeps go-redis's client types out of [Client]. The compiler spends seconds on their method
// wrappers in every package that can reach them.
type server interface {
	alone() bool
	send(ctx context.Context, commands []*Command)
	scan(ctx context.Context, pattern string, limit int, visit func(key string) bool) error
	relocate(ctx context.Context)
}

// OneServer reports whether all keys are known to live on one master.
func (c *Client) OneServer() bool { return c.server.alone() }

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
			c.server.send(ctx, pending)
		} else if !c.combiner.run(ctx, pending[0], c.server.send) {
			continue
		}
		var wait bool
		if pending, wait = triage(pending); !wait {
			continue
		}
		if c.server.relocate(ctx); !retry.Within(ctx, patience) && ctx.Err() == nil {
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
