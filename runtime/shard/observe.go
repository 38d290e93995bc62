package shard

import (
	"context"
	"iter"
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
}

// WithObserver has observe called as each call on the collection ends, in the caller's goroutine and
// with its context. An iteration is one call, and its duration includes the loop's body.
func WithObserver(observe func(context.Context, Event)) Option {
	return func(s *settings) { s.observe = observe }
}

// watch times one call. Without an observer it is empty, and reads no clock.
type watch struct {
	observe func(context.Context, Event)
	ctx     context.Context // It lives no longer than the call.
	event   Event
	began   time.Time
}

func (c *collection[K]) watch(ctx context.Context, operation string, items int) watch {
	if c.observe == nil {
		return watch{}
	}
	event := Event{Collection: c.store.Spec.Name, Partition: c.store.Name.Partition(), Operation: operation, Items: items}
	return watch{observe: c.observe, ctx: ctx, event: event, began: time.Now()}
}

func (w watch) end(err *error) { w.endWith(&w.event.Items, err) }

func (w watch) endWith(items *int, err *error) {
	if w.observe != nil {
		w.event.Items = *items
		w.event.Duration = time.Since(w.began)
		w.event.Err = *err
		w.observe(w.ctx, w.event)
	}
}

// decodeAll yields what decode makes of a sequence, and an error last, as one call named All.
func decodeAll[K, From, To any](ctx context.Context, c *collection[K], all iter.Seq2[From, error], decode func(From) (To, error)) iter.Seq2[To, error] {
	return func(yield func(To, error) bool) {
		var items int
		var failure error
		defer c.watch(ctx, "All", 0).endWith(&items, &failure)
		for stored, err := range all {
			var item To
			failure = c.fail(err)
			if failure == nil {
				item, failure = decode(stored)
			}
			if failure == nil {
				items++
			}
			if !yield(item, failure) || failure != nil {
				return
			}
		}
	}
}
