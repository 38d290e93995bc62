package linearize

import (
	"context"
	"strings"
)

// held is a call that stands still before a round trip, while the test does other things.
type held struct {
	stopped, resumed, ended chan struct{}
}

// hold starts a call under a trap, and returns once the call is about to send a command of some sort.
func (u *run) hold(what string, sort func(command) bool, call func(trap) (sprung bool)) *held {
	h := &held{stopped: make(chan struct{}), resumed: make(chan struct{}), ended: make(chan struct{})}
	stop := func() {
		select {
		case h.stopped <- struct{}{}:
			<-h.resumed
		case <-h.resumed:
		}
	}
	go func() {
		defer close(h.ended)
		if !call(trap{at: 1, only: sort, before: stop, after: stop}) {
			u.t.Errorf("%s: %s never sent the command to be held at", u.name, what)
		}
	}()
	h.await()
	return h
}

func (h *held) await() {
	select {
	case <-h.stopped:
	case <-h.ended:
	}
}

// send lets the server run the round trip, and keeps its replies from the call.
func (h *held) send() {
	select {
	case h.resumed <- struct{}{}:
		h.await()
	case <-h.ended:
	}
}

// finish lets the call run to its end.
func (h *held) finish() {
	close(h.resumed)
	<-h.ended
}

func (u *run) holdMove(tap *tap, m move, sort func(command) bool) *held {
	return u.hold(m.name, sort, func(trap trap) bool { return u.move(tap, m, trap) })
}

// holdFill holds a call that gives some keys entries.
func (c *client) holdFill(keys []uint64, sort func(command) bool) *held {
	return c.hold(c.fill.name, sort, func(trap trap) bool {
		return c.tap.under(c.ctx, trap, func(ctx context.Context) { c.do(ctx, c.fill, keys) })
	})
}

// These are the sorts of command at which a call is held.

func creates(c command) bool        { return c.Creates }
func createsEntries(c command) bool { return c.Entries }
func replaces(c command) bool       { return c.Replaces }
func isScript(c command) bool       { return strings.HasPrefix(c.Name, "eval") }
func announces(c command) bool      { return strings.Contains(c.Manifest, `"from":`) }
func retires(c command) bool        { return strings.Contains(c.Manifest, `"retired":`) && !announces(c) }
