package cache

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
)

// probeWait is how long after a probe began a caller still waits for it.
const probeWait = 50 * time.Millisecond

// ErrSlow is the error of a claim that [Cache.Promptly] has given up.
var ErrSlow = errors.New("the server has not answered in half the time until the caller's deadline")

// outage keeps callers from each waiting for the client's timeouts while a server is out of reach. After one has failed,
// the others send nothing until a probe in the background has repeated that lookup.
type outage struct {
	cause atomic.Pointer[failure] // nil while there is none

	mu    sync.Mutex
	probe *probe // under way, or nil
}

type failure struct {
	key keytype.Key
	err error
}

type probe struct {
	began time.Time
	done  chan struct{}
}

// note starts an outage if any failure is about reaching a server.
func (o *outage) note(keys []keytype.Key, failures store.Failures) {
	for item, err := range failures {
		if wire.Unavailable(err) {
			o.cause.Store(&failure{keys[item], err})
			return
		}
	}
}

// checkOutage returns the cause of the outage, unless there is none or a probe soon ends it.
func (c *Cache) checkOutage(ctx context.Context) error {
	cause := c.outage.cause.Load()
	if cause == nil {
		return nil
	}
	p := c.startProbe(cause.key)
	select {
	case <-p.done:
	case <-time.After(probeWait - time.Since(p.began)):
	case <-ctx.Done():
	}
	if cause := c.outage.cause.Load(); cause != nil {
		return cause.err
	}
	return nil
}

// startProbe returns the probe that is under way, or a new one.
func (c *Cache) startProbe(key keytype.Key) *probe {
	o := &c.outage
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.probe == nil {
		o.probe = &probe{began: time.Now(), done: make(chan struct{})}
		go c.runProbe(key)
	}
	return o.probe
}

func (c *Cache) runProbe(key keytype.Key) {
	l := lookup{cache: c, keys: []keytype.Key{key}, receive: func(int, []byte) error { return nil }}
	err := l.run(wire.WithoutRetries(context.Background()), mark, nil)[0]
	o := &c.outage
	if wire.Unavailable(err) {
		o.cause.Store(&failure{key, err})
	} else {
		o.cause.Store(nil)
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	close(o.probe.done)
	o.probe = nil
}

// Promptly runs a claim of some keys, and leaves the caller at least half the time until its deadline to load them. If it
// returns an error, then claim may still be running, since go-redis usually reads on past a deadline.
func (c *Cache) Promptly(ctx context.Context, keys []keytype.Key, claim func(context.Context)) error {
	deadline, ok := ctx.Deadline()
	if !ok || len(keys) == 0 {
		claim(ctx)
		return nil
	}
	shorter, cancel := context.WithTimeout(ctx, time.Until(deadline)/2)
	defer cancel()
	done := make(chan struct{})
	go func() {
		defer close(done)
		claim(shorter)
	}()
	select {
	case <-done:
	case <-shorter.Done():
	}
	switch {
	case shorter.Err() == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	}
	c.outage.cause.CompareAndSwap(nil, &failure{keys[0], ErrSlow})
	return ErrSlow
}
