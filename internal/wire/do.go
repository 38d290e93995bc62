package wire

import (
	"context"
	"errors"
	"fmt"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/format/fault"
)

// Do runs commands in one pipeline, in no promised order, and sets the Err of each. It returns the
// first of these.
func (c *Client) Do(ctx context.Context, commands ...*Command) error {
	c.run(ctx, commands)
	for _, command := range commands {
		if command.Err != nil {
			return command.Err
		}
	}
	return nil
}

// run sends commands until each has its final Err.
func (c *Client) run(ctx context.Context, pending []*Command) {
	var retry Backoff
	var lastFailure error
	for len(pending) > 0 && ctx.Err() == nil {
		if !c.send(ctx, pending) {
			break
		}
		atOnce, later := toResend(ctx, pending)
		pending = append(atOnce, later...)
		if len(later) == 0 {
			continue
		}
		lastFailure = later[0].Err
		c.server.reloadSlots(ctx)
		if !retry.WaitWithin(ctx, c.RetryPeriod(ctx)) && ctx.Err() == nil {
			for _, command := range later {
				command.Err = outageError{command.Err}
			}
			pending = atOnce
		}
	}
	if len(pending) == 0 {
		return
	}
	err := c.Interrupted(ctx, lastFailure)
	for _, command := range pending {
		command.Err = err
	}
}

// send sends commands once. It reports false if ctx ended while they waited for a shared pipeline.
func (c *Client) send(ctx context.Context, commands []*Command) bool {
	if c.sharer != nil && len(commands) == 1 {
		return c.sharer.run(ctx, commands[0], c.server.send)
	}
	c.server.send(ctx, commands)
	return true
}

// toResend returns the commands to send again: some at once, and some when the server has had time. It gives
// each of the others its final Err.
func toResend(ctx context.Context, commands []*Command) (atOnce, later []*Command) {
	for _, command := range commands {
		err := command.Err
		_, replyLost := errors.AsType[lostReply](err)
		switch {
		case err == nil:
		case replyLost && command.once:
			command.Err = fmt.Errorf("%w: the write may or may not have been applied: %w", fault.ErrOutcomeUnknown, err)
		case errors.Is(err, redis.Nil):
			command.Err = nil
		case command.usesDigest() && redis.HasErrorPrefix(err, "NOSCRIPT"):
			command.useSource()
			atOnce = append(atOnce, command)
		case refused(err):
			later = append(later, command)
		case errors.Is(err, ctx.Err()): // The caller sees that ctx has ended, and names an earlier failure.
			atOnce = append(atOnce, command)
		case replyLost || lost(err): // This is a read, or a write whose connection broke before it was sent.
			later = append(later, command)
		default:
			command.Err = translate(err)
		}
	}
	return atOnce, later
}
