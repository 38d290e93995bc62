package store

import (
	"context"
	"errors"
	"time"

	"github.com/shardgen/shardgen/internal/format/keyspace"
	"github.com/shardgen/shardgen/internal/wire"
)

// errStale means that the manifest changed under an operation, which must start again by a new view.
var errStale = errors.New("the move is no longer under way")

// View is the manifest as this client last saw it.
type View struct {
	*Manifest
	checked   time.Time // when the request that confirmed it was sent
	firstSeen time.Time // when this client first saw this revision of the manifest
	tagSeen   time.Time // when this client first saw the current generation
}

// freshFor is how long a client may go on sending without checking the manifest: far less than the
// grace period.
func (v *View) freshFor() time.Duration { return min(time.Second, v.grace()/16) }

// trustedFor is how long after a check of the manifest a client believes the replies to its commands.
func (v *View) trustedFor() time.Duration { return v.grace() / 2 }

func (v *View) fresh() bool { return time.Since(v.checked) < v.freshFor() }

// routesLike reports whether both views send every key to the same shards.
func (v *View) routesLike(other *View) bool {
	return v.Current.Tag == other.Current.Tag && v.Absent() == other.Absent() && (v.From == nil) == (other.From == nil)
}

// View returns a view that is fresh enough to send commands by.
func (s *Store) View(ctx context.Context) (*View, error) {
	v := s.view.Load()
	switch {
	case v == nil || v.Absent(): // Another client may begin the partition at any moment.
		return s.Refresh(ctx)
	case v.fresh():
		return v, nil
	}
	return s.viewSince(ctx, time.Now().Add(-v.freshFor()))
}

// Refresh returns a view that was true at some moment during the call.
func (s *Store) Refresh(ctx context.Context) (*View, error) { return s.viewSince(ctx, time.Now()) }

// refreshIfRanged refreshes the view of a ranged store. There a move leaves no trace in the old
// generation of the shards that only the new generation has, so no reply would reveal the move.
func (s *Store) refreshIfRanged(ctx context.Context) error {
	v := s.view.Load()
	if v == nil || !v.Current.Ranged() {
		return nil
	}
	_, err := s.Refresh(ctx)
	return err
}

// BulkSize is how many scattered entries a write should have, to give each shard enough for one command to be
// worth while. It is 0 if keys are routed by range or nothing has been seen. It is a hint, and sends nothing.
func (s *Store) BulkSize() uint64 {
	const (
		perShard  = 32
		perBucket = 16 // A bulk write replaces the whole shard, so it should do that only a few times.
	)
	v := s.view.Load()
	if v == nil || v.Current.Ranged() {
		return 0
	}
	return v.Current.Shards() * uint64(max(perShard, perBucket*v.Current.Buckets))
}

// checkView returns [errStale] unless a fresh enough view routes like v.
func (s *Store) checkView(ctx context.Context, v *View) error {
	fresh, err := s.View(ctx)
	if err == nil && !fresh.routesLike(v) {
		return errStale
	}
	return err
}

// recheckView is like checkView, but always asks the server.
func (s *Store) recheckView(ctx context.Context, v *View) error {
	fresh, err := s.Refresh(ctx)
	if err == nil && !fresh.routesLike(v) {
		return errStale
	}
	return err
}

// checkAbsence returns an error unless hashed shards that were found absent by v are really empty.
//
// A move guards the absent shards, or skips them only once the old views are no longer fresh. But all
// the shards of a generation that a move made are absent from a server that has gone back to an earlier
// state, as after a restart from a snapshot. Only the manifest shows that.
func (s *Store) checkAbsence(ctx context.Context, v *View) error {
	if v.Current.Number > 0 {
		return s.recheckView(ctx, v)
	}
	return s.checkView(ctx, v)
}

// checkReplies returns an error if the replies to commands that were sent by v cannot be trusted. The
// error is [errStale] if they took so long that v's generation may have been swept meanwhile, and that
// generation has indeed been replaced.
func (s *Store) checkReplies(ctx context.Context, v *View) error {
	if time.Since(v.checked) < v.trustedFor() {
		return nil
	}
	return s.recheckView(ctx, v)
}

// viewSince returns a view that was confirmed after a given time. Callers that wait for the same news
// share one request.
func (s *Store) viewSince(ctx context.Context, since time.Time) (*View, error) {
	if err := s.checkPartition(ctx); err != nil {
		return nil, err
	}
	return s.accessManifest(ctx, func(ctx context.Context) (*View, error) { return s.confirm(ctx, since) })
}

// confirm is viewSince for a caller that holds the lock.
func (s *Store) confirm(ctx context.Context, since time.Time) (*View, error) {
	v := s.view.Load()
	switch {
	case v == nil:
		return s.sync(ctx, syncRequest{})
	case v.Absent() && v.pattern != s.Root().view.Load().Stamp:
		return s.sync(ctx, syncRequest{known: v.Manifest})
	case v.checked.After(since):
		return v, nil
	}
	sent := time.Now()
	head := readHead(s.Name)
	if err := s.Client.Do(ctx, head); err != nil && !wire.WrongType(err) {
		return nil, err
	}
	if head.Text() != v.head() {
		return s.sync(ctx, syncRequest{known: v.Manifest})
	}
	return s.publish(v.Manifest, sent), nil
}

// readHead starts a read of the bytes that tell whether the manifest has changed.
func readHead(name keyspace.Name) *wire.Command {
	return wire.Plain("getrange", name.Manifest(), 0, headLength-1)
}

func (s *Store) publish(m *Manifest, checked time.Time) *View {
	now := time.Now()
	v := &View{Manifest: m, checked: checked, firstSeen: now, tagSeen: now}
	last := s.view.Load()
	if last != nil && last.Stamp == m.Stamp {
		v.firstSeen = last.firstSeen
	}
	if last != nil && last.Current.Tag == m.Current.Tag {
		v.tagSeen = last.tagSeen
	}
	s.view.Store(v)
	s.outage.Store(nil)
	return v
}
