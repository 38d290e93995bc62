package store

import (
	"context"
	"time"

	"github.com/shardgen/shardgen/internal/wire"
)

// outage is a failed attempt to reach a store's manifest.
type outage struct {
	err error
	at  time.Time
}

// manifestAccess reads or writes the manifest, and publishes the view that results.
type manifestAccess func(context.Context) (*View, error)

// accessManifest runs access under the store's lock, and retries during an outage.
//
// Each caller has a retry period of its own, and waits between attempts without the lock. The callers
// that wait for the lock share the attempt under way if it fails. So however many callers there are, each
// gives up after about one retry period.
func (s *Store) accessManifest(ctx context.Context, access manifestAccess) (*View, error) {
	var retry wire.Backoff
	for {
		v, err := s.attempt(ctx, access)
		if wire.Outage(err) && retry.WaitWithin(ctx, s.Client.RetryPeriod(ctx)) {
			continue
		}
		if last := s.outage.Load(); err != nil && ctx.Err() != nil && last != nil {
			return nil, wire.Interrupted(ctx, last.err)
		}
		return v, err
	}
}

func (s *Store) attempt(ctx context.Context, access manifestAccess) (*View, error) {
	before := s.outage.Load()
	select {
	case s.syncing <- struct{}{}:
		defer func() { <-s.syncing }()
	case <-ctx.Done():
		return nil, s.Client.Interrupted(ctx, nil)
	}
	if meanwhile := s.outage.Load(); meanwhile != nil && meanwhile != before {
		return nil, meanwhile.err
	}
	v, err := access(wire.WithoutRetries(ctx))
	if wire.Unavailable(err) && ctx.Err() == nil {
		s.outage.Store(&outage{err: err, at: time.Now()})
	}
	return v, err
}

// viewForLiveShards is like [Store.View], but on a cluster it goes on with an older view while the
// manifest's master is out of reach.
//
// Such a view is good only for replies from live shards. A move leaves a frozen shard or a tombstone in
// place of each of those, for longer than the view is trusted. A caller that finds a shard absent must
// check the view before it believes that.
func (s *Store) viewForLiveShards(ctx context.Context) (*View, error) {
	v := s.view.Load()
	switch {
	case v == nil || v.Absent():
		return s.View(ctx)
	case v.fresh():
		return v, nil
	case s.Client.OneServer() || !v.outlastsOutage():
		return s.View(ctx)
	}
	if last := s.outage.Load(); last != nil {
		s.refreshInBackground(last, v)
		return v, nil
	}
	fresh, err := s.View(wire.WithoutRetries(ctx))
	switch {
	case !wire.Outage(err) || ctx.Err() != nil:
		return fresh, err
	case v.outlastsOutage():
		return v, nil
	}
	return s.View(ctx)
}

// outlastsOutage reports whether a command that is sent by v now has time for a reply that is trusted.
func (v *View) outlastsOutage() bool {
	return v.From == nil && time.Since(v.checked) < v.trustedFor()-v.freshFor()
}

// refreshInBackground tries the manifest again, unless an attempt is under way or has just failed.
func (s *Store) refreshInBackground(last *outage, v *View) {
	if time.Since(last.at) < v.freshFor()/4 || !s.refreshing.CompareAndSwap(false, true) {
		return
	}
	go func() {
		defer s.refreshing.Store(false)
		_, err := s.Refresh(wire.WithoutRetries(context.Background()))
		if !wire.Outage(err) {
			s.outage.Store(nil) // The next caller then asks for itself, and hears of any other error.
		}
	}()
}
