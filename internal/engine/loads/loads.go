// Package loads lets the callers in one process share the loading of a key that a cache has missed.
//
// A caller may take the result of another's load only if no write can have come between the start of that load and the
// start of its own call. It knows that in two cases: it holds the same token, or the load began during its call.
package loads

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"sync"
	"time"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/store"
)

// Patience is how long a load takes on new callers. After that it is cancelled as soon as no caller waits for it, so a
// loader that hangs holds up its key for no longer than this.
const Patience = 30 * time.Second

var errExited = errors.New("the loader ended its goroutine without returning")

// ErrSlowFill is the error of a fill that a caller has stopped waiting for.
var ErrSlowFill = errors.New("the server has not yet confirmed that it stored the loaded value")

// Group is the loads of one cache, whose results are of type R. The zero value is ready for use.
type Group[R any] struct {
	mu    sync.Mutex
	slots map[keytype.Key]*slot[R]
}

// slot is a key that some call or load is busy with. A call takes it before it asks the cache, so the slot still has a
// load that has ended by the time the call learns of its miss.
type slot[R any] struct {
	users int
	last  share[R]
}

// share is a key's part in a load.
type share[R any] struct {
	load  *load[R] // or nil
	index int      // of the key's result
	token string
}

// load is one call of a loader, for one key or for several.
type load[R any] struct {
	began  time.Time
	cancel context.CancelFunc
	loaded chan struct{} // closed when results and err are set
	done   chan struct{} // closed when unstored is set too

	// The group's lock guards these.
	waiters int
	ended   bool

	results  []R
	err      error
	unstored store.Failures
}

// Call is one caller's interest in some keys, all different.
type Call[R any] struct {
	group *Group[R]
	keys  []keytype.Key
	seats []seat[R]
}

// seat is a key of a call.
type seat[R any] struct {
	slot     *slot[R]
	earlier  *load[R] // the key's last load when the call began, or nil
	wasEnded bool     // that load had ended by then
	joined   share[R] // the load that the call waits for
}

// Enter begins a call. The caller must end it with [Call.Leave].
func (g *Group[R]) Enter(keys []keytype.Key) Call[R] {
	c := Call[R]{group: g, keys: keys, seats: make([]seat[R], len(keys))}
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.slots == nil {
		g.slots = map[keytype.Key]*slot[R]{}
	}
	for i, key := range keys {
		s := g.slots[key]
		if s == nil {
			s = new(slot[R])
			g.slots[key] = s
		}
		s.users++
		c.seats[i] = seat[R]{slot: s, earlier: s.last.load, wasEnded: s.last.load != nil && s.last.load.ended}
	}
	return c
}

// Leave ends a call. The loads that it began go on.
func (c Call[R]) Leave() {
	c.group.mu.Lock()
	defer c.group.mu.Unlock()
	for i := range c.seats {
		c.stopWaiting(&c.seats[i])
		c.release(i)
	}
}

// release gives up one use of a key's slot. The caller holds the lock.
func (c Call[R]) release(item int) {
	s := c.seats[item].slot
	s.users--
	if s.users == 0 {
		delete(c.group.slots, c.keys[item])
	}
}

// stopWaiting takes a seat out of its load, if it has one. The caller holds the lock.
func (c Call[R]) stopWaiting(s *seat[R]) {
	l := s.joined.load
	if l == nil {
		return
	}
	s.joined = share[R]{}
	l.waiters--
	if l.waiters > 0 || l.ended {
		return
	}
	time.AfterFunc(Patience-time.Since(l.began), func() {
		c.group.mu.Lock()
		defer c.group.mu.Unlock()
		if l.waiters == 0 {
			l.cancel()
		}
	})
}

// mayJoin reports whether a seat, whose caller holds a token or none, may take the result of its key's last load.
func (s *seat[R]) mayJoin(token string) bool {
	last := s.slot.last
	switch {
	case last.load == nil || time.Since(last.load.began) >= Patience:
		return false
	case last.load != s.earlier:
		return true
	}
	return !s.wasEnded && token != "" && token == last.token
}

// Loader returns a result for each of some items of a call, and the function that stores those results.
type Loader[R any] func(ctx context.Context, items []int) (results []R, fill func() store.Failures)

// withinLoad is the key under which a load's context names its group.
type withinLoad[R any] struct{ group *Group[R] }

// Share has each of some items wait for a load: one that it may join, or else a new one for all such items. A call from
// within a loader joins none, since that load might be its own, or be waiting for its own.
func (c Call[R]) Share(ctx context.Context, items []int, tokenOf func(item int) string, loader Loader[R]) {
	nested := ctx.Value(withinLoad[R]{c.group}) != nil
	c.group.mu.Lock()
	defer c.group.mu.Unlock()
	var own []int
	for _, item := range items {
		s := &c.seats[item]
		if !nested && s.mayJoin(tokenOf(item)) {
			s.joined = s.slot.last
			s.joined.load.waiters++
		} else {
			own = append(own, item)
		}
	}
	c.start(ctx, own, tokenOf, loader)
}

// Start has some items wait for a new load, in place of the one that they have joined.
func (c Call[R]) Start(ctx context.Context, items []int, tokenOf func(item int) string, loader Loader[R]) {
	c.group.mu.Lock()
	defer c.group.mu.Unlock()
	c.start(ctx, items, tokenOf, loader)
}

// start is Start for a caller that holds the lock. The load has the values of ctx, but does not end with it.
func (c Call[R]) start(ctx context.Context, items []int, tokenOf func(item int) string, loader Loader[R]) {
	if len(items) == 0 {
		return
	}
	ctx = context.WithValue(context.WithoutCancel(ctx), withinLoad[R]{c.group}, struct{}{})
	ctx, cancel := context.WithCancel(ctx)
	l := &load[R]{began: time.Now(), cancel: cancel, loaded: make(chan struct{}), done: make(chan struct{}), waiters: len(items)}
	for i, item := range items {
		s := &c.seats[item]
		c.stopWaiting(s)
		s.joined = share[R]{load: l, index: i, token: tokenOf(item)}
		s.slot.last = s.joined
		s.slot.users++
	}
	go func() {
		defer c.end(l, items)
		if fill := l.run(ctx, items, loader); fill != nil {
			l.unstored = fill()
		}
	}()
}

// run calls the loader, and returns its function that stores the results, or nil.
func (l *load[R]) run(ctx context.Context, items []int, loader Loader[R]) (fill func() store.Failures) {
	defer close(l.loaded)
	defer func() {
		if cause := recover(); cause != nil {
			l.err = fmt.Errorf("the loader %w: %v\n\n%s", fault.ErrPanicked, cause, debug.Stack())
		}
	}()
	l.err = errExited
	l.results, fill = loader(ctx, items)
	l.err = nil
	return fill
}

func (c Call[R]) end(l *load[R], items []int) {
	c.group.mu.Lock()
	defer c.group.mu.Unlock()
	l.ended = true
	for _, item := range items {
		c.release(item)
	}
	l.cancel()
	close(l.done)
}

// Wait returns an item's result. Its error is that of ctx, or says that the loader did not return.
func (c Call[R]) Wait(ctx context.Context, item int) (result R, err error) {
	joined := c.seats[item].joined
	select {
	case <-joined.load.loaded:
	case <-ctx.Done():
		return result, ctx.Err()
	}
	if joined.load.err != nil {
		return result, joined.load.err
	}
	return joined.load.results[joined.index], nil
}

// WaitForFill waits until the load that gave an item its result has ended, and returns why that result was not stored, if
// it was not. It gives up with ctx.
func (c Call[R]) WaitForFill(ctx context.Context, item int) error {
	joined := c.seats[item].joined
	select {
	case <-joined.load.done:
		return joined.load.unstored[joined.index]
	case <-ctx.Done():
		return ErrSlowFill
	}
}
