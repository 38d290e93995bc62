package shard

import (
	"context"
	"time"
)

// Event describes one call on a collection, however many commands it took.
type Event struct {
	Collection string // as the schema names it
	Partition  string // as it stands in keys; empty for a whole collection
	Operation  string // such as "Get" or "SetMany"
	Items      int    // the keys or values that it was given or, if none, that it returned
	Duration   time.Duration
	Err        error // as returned, so also ErrNotFound; but see Recovered

	// Hits and Misses count the keys that a call on a cache has looked up.
	Hits, Misses int
	// Recovered means that Err was not returned. A cache's GetOrLoad or GetOrLoadMany met that error, and gave the
	// loader's values all the same.
	Recovered bool

	Namespace string // as given to WithNamespace
}

// WithObserver has observe called as each call on the collection ends, in the caller's goroutine and
// with its context. An iteration is one call, and its duration includes the loop's body.
func WithObserver(observe func(context.Context, Event)) Option {
	return func(s *settings) { s.observe = observe }
}

// WithTracer has start called as each call on the collection begins, and as Open does. The event has only its Collection,
// Namespace, Partition and Operation. The call gives the context that start returns to go-redis and to a cache's loader,
// so that context must derive from the caller's.
//
// The function end, which must not be nil, gets the whole event, once. If the call panics, the event's Err says so, and
// the panic then goes on. Both functions run in the caller's goroutine.
//
// A collection can have several tracers, and an observer too. Each tracer starts after those given before it, and ends
// before them. Package shardotel has a tracer for OpenTelemetry.
func WithTracer(start func(context.Context, Event) (_ context.Context, end func(Event))) Option {
	return func(s *settings) { s.trace = nest(s.trace, start) }
}

type tracer func(context.Context, Event) (context.Context, func(Event))

// nest makes one tracer of two, either of which may be nil.
func nest(outer, inner tracer) tracer {
	switch {
	case outer == nil:
		return inner
	case inner == nil:
		return outer
	}
	return func(ctx context.Context, e Event) (context.Context, func(Event)) {
		ctx, endOuter := outer(ctx, e)
		ctx, endInner := inner(ctx, e)
		return ctx, func(e Event) {
			defer endOuter(e)
			endInner(e)
		}
	}
}
