package store

import (
	"cmp"
	"context"
	"sync"
	"time"
)

// Now is the time of the server that holds the manifest, in Unix milliseconds.
func (s *Store) Now(ctx context.Context) (int64, error) {
	now := nowScript.On(s.Name.Manifest())
	err := s.Client.Do(ctx, now)
	return now.Int(), err
}

// CheckClock fails if the server does not tell the time. It is for work that would find that out halfway.
func (s *Store) CheckClock(ctx context.Context) error {
	_, err := s.Now(ctx)
	return err
}

// NowIfTTL is like [Store.Now] for a collection with a time to live. For any other it is 0, and sends nothing.
func (s *Store) NowIfTTL(ctx context.Context) (int64, error) {
	if s.Spec.TTL <= 0 {
		return 0, nil
	}
	return s.Now(ctx)
}

// expired judges a generation's deadline by the server's clock, as the keys' expiry does.
func (s *Store) expired(ctx context.Context, g *Generation) (bool, error) {
	return s.Clock(ctx).Passed(g.Deadline)
}

// Clock judges deadlines by one reading of the server's time, which it takes only if it meets a deadline.
// So what cannot expire needs no TIME.
type Clock struct{ now func() (int64, error) }

// Clock returns a clock that has not read the time yet.
func (s *Store) Clock(ctx context.Context) Clock {
	return Clock{sync.OnceValues(func() (int64, error) { return s.Now(ctx) })}
}

// Passed reports whether a time in Unix milliseconds has come. A deadline of 0 is none.
func (c Clock) Passed(deadline int64) (bool, error) {
	if deadline == 0 {
		return false, nil
	}
	now, err := c.now()
	return now >= deadline, err
}

// EntryTTL is the time to live, in milliseconds, of an entry that is stored with its deadline. A ttl of
// 0 asks for the collection's.
//
// The result is at least 1, since scripts take 0 for entries without deadlines. It is at most a century,
// so that a deadline fits its five bytes. A program whose schema has dropped ttl uses a century too, for
// as long as its store still has deadlines.
func (s *Store) EntryTTL(ttl time.Duration) int64 {
	const century = 100 * 365 * 24 * time.Hour
	return max(1, Milliseconds(min(cmp.Or(ttl, s.Spec.TTL, century), century)))
}

// Milliseconds rounds up, so that a short time does not become none.
func Milliseconds(d time.Duration) int64 {
	ms := d.Milliseconds()
	if d%time.Millisecond > 0 {
		ms++
	}
	return ms
}
