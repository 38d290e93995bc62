package linearize

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/redis/go-redis/v9"
)

// A trap springs once. A kill counts commands, and a pause counts round trips, from 1.
type trap struct {
	at            int
	kill          bool
	coarse        bool               // a kill counts a long pipeline as two halves
	only          func(command) bool // if set, only the round trips with such a command count
	before, after func()             // what happens while the process is paused
}

var noTrap trap

// pausing returns t with a pause before the round trip, or once that has been sent.
func (t trap) pausing(sent bool, meanwhile func()) trap {
	if sent {
		t.after = meanwhile
	} else {
		t.before = meanwhile
	}
	return t
}

// counts reports whether a round trip brings the trap nearer. One that asks if the manifest has changed
// does not: the clock decides how many of those there are, so a sweep over n would skip steps.
func (t trap) counts(trip []command) bool {
	if t.only != nil {
		return slices.ContainsFunc(trip, t.only)
	}
	return trip[0].Name != "getrange" || !trip[0].onManifest()
}

// tap is one process, whose [hook] kills or pauses it.
type tap struct {
	rdb      redis.UniversalClient // its connection, if it runs today's code
	released *process              // otherwise
	run      atomic.Pointer[run]   // in which it last opened the store
	unlinks  atomic.Int64          // by which it sweeps

	mu     sync.Mutex // held during a pause, so that all of the process stands still
	trap   trap
	seen   int
	sprung bool
	cancel context.CancelFunc
}

// under runs f with a trap set, and reports whether that sprang.
func (t *tap) under(ctx context.Context, trap trap, f func(context.Context)) bool {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	t.set(trap, cancel)
	f(ctx)
	return t.set(noTrap, nil)
}

func (t *tap) set(trap trap, cancel context.CancelFunc) (sprung bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	sprung = t.sprung
	t.trap = trap
	t.cancel = cancel
	t.seen = 0
	t.sprung = false
	return sprung
}

// admit is the tap's [hook].
func (t *tap) admit(trip []command) (alive int, replied func()) {
	alive, after, cancel := t.spring(trip)
	if trip[0].Name == "unlink" {
		t.unlinks.Add(1)
	}
	u := t.run.Load()
	u.journal.sending(trip[:alive])
	landed := u.watch.sending(trip[:alive])
	return alive, func() {
		landed()
		u.totals.countReplacements(trip)
		if after != nil {
			t.mu.Lock()
			defer t.mu.Unlock()
			after()
		}
		if alive < len(trip) {
			cancel() // It spares the dead process its retries.
		}
	}
}

// spring returns how many of the commands are sent, and a pause to make before their replies.
func (t *tap) spring(trip []command) (alive int, after func(), cancel context.CancelFunc) {
	t.mu.Lock()
	defer t.mu.Unlock()
	switch {
	case t.trap.kill && t.sprung:
		return 0, nil, t.cancel
	case t.trap.at == 0 || t.sprung || !t.trap.counts(trip):
		return len(trip), nil, nil
	case t.trap.kill:
		steps := len(trip)
		if t.trap.coarse {
			steps = min(steps, 2)
		}
		taken := min(steps, t.trap.at-1-t.seen)
		t.seen += taken
		t.sprung = taken < steps
		return len(trip) * taken / steps, nil, t.cancel
	}
	t.seen++
	t.sprung = t.seen == t.trap.at
	if !t.sprung {
		return len(trip), nil, nil
	}
	if t.trap.before != nil {
		t.trap.before()
	}
	return len(trip), t.trap.after, nil
}
