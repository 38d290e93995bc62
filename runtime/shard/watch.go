package shard

import (
	"context"
	"fmt"
	"time"

	"github.com/shardgen/shardgen/internal/format/fault"
)

var errPanicked = fmt.Errorf("the call %w", fault.ErrPanicked)

// watchers are those who hear of a collection's calls.
type watchers struct {
	observe   func(context.Context, Event) // or nil
	trace     tracer                       // or nil
	namespace string
}

// watchers returns nil if there are none.
func (s *settings) watchers() *watchers {
	if s.observe == nil && s.trace == nil {
		return nil
	}
	return &watchers{observe: s.observe, trace: s.trace, namespace: s.Namespace}
}

// watch follows one call. Without watchers it is empty, and reads no clock.
type watch struct {
	observe  func(context.Context, Event) // or nil
	endTrace func(Event)                  // or nil
	ctx      context.Context              // the caller's
	began    time.Time

	event    Event // The call adds what it counts.
	survived error // the first failure that the caller is not told of
}

// watch begins a call. The call must use the returned context in place of its caller's, and defer [watch.end].
func (c *collection[K]) watch(ctx context.Context, operation string, items int) (context.Context, watch) {
	if c.watchers == nil {
		return ctx, watch{}
	}
	return c.watchers.begin(ctx, Event{Collection: c.store.Spec.Name, Partition: c.store.Name.Partition(), Operation: operation}, items)
}

// watchOpen is like [collection.watch] for Open, of which an observer does not hear.
func (s *settings) watchOpen(ctx context.Context, name string) (context.Context, watch) {
	if s.trace == nil {
		return ctx, watch{}
	}
	tracers := watchers{trace: s.trace, namespace: s.Namespace}
	return tracers.begin(ctx, Event{Collection: name, Operation: "Open"}, 0)
}

func (all *watchers) begin(ctx context.Context, event Event, items int) (context.Context, watch) {
	w := watch{observe: all.observe, ctx: ctx, event: event}
	w.event.Namespace = all.namespace
	if all.trace != nil {
		ctx, w.endTrace = all.trace(ctx, w.event)
	}
	w.event.Items = items
	w.began = time.Now()
	return ctx, w
}

// end reports the call. It sees a panic only if it is itself the deferred function.
func (w *watch) end(err *error) {
	if w.observe == nil && w.endTrace == nil {
		return
	}
	w.event.Duration = time.Since(w.began)
	w.event.Err = *err
	if *err == nil && w.survived != nil {
		w.event.Err = w.survived
		w.event.Recovered = true
	}
	if w.endTrace != nil {
		traced := w.event
		cause := recover()
		if cause != nil {
			defer panic(cause)
			traced.Err = errPanicked
			traced.Recovered = false
		}
		w.endTrace(traced)
	}
	if w.observe != nil {
		w.observe(w.ctx, w.event)
	}
}
