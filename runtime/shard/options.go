package shard

import (
	"context"
	"time"

	"github.com/shardgen/shardgen/internal/store"
)

// Option changes how a collection is opened.
type Option func(*settings)

type settings struct {
	store.Options
	observe func(context.Context, Event) // or nil
	trace   tracer                       // or nil
}

// WithNamespace puts a name in front of every key, so that several copies of a collection can share
// a server. Any text will do, and the empty one is no namespace.
func WithNamespace(namespace string) Option {
	return func(s *settings) { s.Namespace = namespace }
}

// ReadOnly opens a collection without ever writing to the server, so it works on a replica or for a
// user who may only read. Writes give [ErrReadOnly], and opening a store that does not exist gives
// [ErrNotFound].
func ReadOnly() Option {
	return func(s *settings) { s.ReadOnly = true }
}

// WithGracePeriod changes how long replaced data stays for those who may still be using it, which is
// a minute by default: the chunks of a blob's earlier or abandoned versions, and the traces of a move.
// For moves every client must agree, so there it counts only when this Open creates the store.
//
// A period of zero or less means the default, and any other is at least a millisecond.
func WithGracePeriod(period time.Duration) Option {
	if period <= 0 {
		return func(s *settings) { s.Grace = 0 }
	}
	return func(s *settings) { s.Grace = max(period, time.Millisecond) }
}

// WithRetryPeriod changes how long a call goes on trying while a server cannot be reached or cannot
// serve, which is three seconds by default. A period of zero or less turns these retries off. A write
// that may have been applied is never sent again, whatever the period.
func WithRetryPeriod(period time.Duration) Option {
	if period <= 0 {
		period = store.NoRetries
	}
	return func(s *settings) { s.RetryPeriod = period }
}

// WithAutoPipeline lets concurrent calls for single entries share round trips, which multiplies the
// throughput of a busy program and costs an idle one nothing. Writes are still sent at most once. A
// command that shares a pipeline is not interrupted by its context, only by the client's timeouts.
func WithAutoPipeline() Option {
	return func(s *settings) { s.AutoPipeline = true }
}
