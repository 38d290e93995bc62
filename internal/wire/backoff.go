package wire

import (
	"context"
	"math/rand/v2"
	"time"
)

// Backoff spaces out attempts, with jitter. The zero value is ready for use.
type Backoff struct {
	began time.Time
	pause time.Duration
}

// Wait sleeps a little longer each time, up to a tenth of a second.
func (b *Backoff) Wait(ctx context.Context) error {
	b.pause = min(max(2*b.pause, 200*time.Microsecond), 100*time.Millisecond)
	return Sleep(ctx, b.pause/2+rand.N(b.pause/2))
}

// WaitWithin waits and reports true, unless ctx has ended or limit has passed since its first call.
func (b *Backoff) WaitWithin(ctx context.Context, limit time.Duration) bool {
	if b.began.IsZero() {
		b.began = time.Now()
	}
	return time.Since(b.began) < limit && b.Wait(ctx) == nil
}

// Sleep returns after d, or with the error of ctx.
func Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
