package main

import (
	"context"
	"math/rand/v2"
	"sync"
	"time"
)

// traffic is random users logging in to one release of the service.
type traffic struct {
	quit   func()
	done   sync.WaitGroup
	logins int64 // that succeeded; this and err may be read after stop
	err    error // of the login that ended the traffic
}

// start returns once the first login has ended.
func (t *traffic) start(ctx context.Context, login func(ctx context.Context, user uint32) error) {
	// Stopping must not cancel a login, whose outcome would then be unknown.
	running, quit := context.WithCancel(ctx)
	t.quit = quit
	next := func() {
		t.err = login(ctx, rand.Uint32N(firstUsers))
		if t.err == nil {
			t.logins++
		}
	}
	next()
	t.done.Go(func() {
		for t.err == nil && running.Err() == nil {
			next()
			time.Sleep(time.Millisecond)
		}
	})
}

// stop waits for the last login. It is safe to repeat, and to call before start.
func (t *traffic) stop() {
	if t.quit != nil {
		t.quit()
	}
	t.done.Wait()
}
