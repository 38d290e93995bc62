package wire

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"
)

// defaultRetryPeriod is enough for a slot migration or a short failover.
const defaultRetryPeriod = 3 * time.Second

type withoutRetriesKey struct{}

// WithoutRetries returns a context under which an outage fails a command at once. It is for a caller
// that retries by itself.
func WithoutRetries(ctx context.Context) context.Context {
	return context.WithValue(ctx, withoutRetriesKey{}, struct{}{})
}

// SetRetryPeriod changes the default of [Client.RetryPeriod]. Call it before the first command.
func (c *Client) SetRetryPeriod(period time.Duration) { c.retryPeriod = period }

// RetryPeriod is how long an operation goes on trying during an outage.
func (c *Client) RetryPeriod(ctx context.Context) time.Duration {
	if ctx.Value(withoutRetriesKey{}) != nil {
		return 0
	}
	return c.retryPeriod
}

// Outage reports whether an error means that a server cannot be reached, or cannot serve for now.
func Outage(err error) bool {
	_, ok := errors.AsType[outageError](err)
	return ok
}

// outageError marks the last error of a command that was given up during an outage.
type outageError struct{ error }

func (e outageError) Unwrap() error { return e.error }

// Interrupted returns the error of a context that has ended, together with the last failure before
// that, if there was one.
func Interrupted(ctx context.Context, lastFailure error) error {
	if lastFailure == nil {
		return ctx.Err()
	}
	return fmt.Errorf("%w; the last failure was: %w", ctx.Err(), lastFailure)
}

// Interrupted is like the function [Interrupted], but if lastFailure is nil it names a dial that has just failed.
func (c *Client) Interrupted(ctx context.Context, lastFailure error) error {
	return Interrupted(ctx, cmp.Or(lastFailure, c.server.dialFailure()))
}
