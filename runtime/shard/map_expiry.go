package shard

import (
	"context"
	"fmt"
	"time"

	"github.com/shardgen/shardgen/internal/engine/keyed"
)

var errNoTTL = fmt.Errorf("%w: entries expire only where the schema has ttl", ErrOutOfRange)

func checkTTL(ttl time.Duration) error {
	if ttl <= 0 {
		return fmt.Errorf("%w: the time to live is %v, and must be positive; Delete removes an entry now", ErrOutOfRange, ttl)
	}
	return nil
}

// SetFor stores a value that expires after ttl, in place of the collection's.
func (m *Map[K, V]) SetFor(ctx context.Context, key K, value V, ttl time.Duration) (err error) {
	ctx, w := m.watch(ctx, "SetFor", 1)
	defer w.end(&err)
	if !m.store.Spec.Layout.Expires {
		return m.failAt(key, errNoTTL)
	}
	if err := checkTTL(ttl); err != nil {
		return m.failAt(key, err)
	}
	v, err := m.store.View(ctx)
	if err == nil && !m.store.LayoutOf(v.Current).Expires {
		err = keyed.ErrNoDeadlines
	}
	if err != nil {
		return m.failAt(key, err)
	}
	return m.put(ctx, m.engine().WithTTL(ttl).Table(), key, value)
}

// GetAndTouch returns a key's value, or [ErrNotFound], and makes the entry expire after the collection's time
// to live from now on. It never brings back an entry that has been deleted or has expired.
func (m *Map[K, V]) GetAndTouch(ctx context.Context, key K) (value V, err error) {
	ctx, w := m.watch(ctx, "GetAndTouch", 1)
	defer w.end(&err)
	if !m.store.Spec.Layout.Expires {
		return value, m.failAt(key, errNoTTL)
	}
	record, err := m.engine().Touch(ctx, m.keys.erase(key))
	switch {
	case err != nil:
	case record == nil:
		err = ErrNotFound
	default:
		value, err = m.codec.Decode(record)
	}
	return value, m.failAt(key, err)
}

// TTL returns how long a key's entry has left to live, or [ErrNotFound].
func (m *Map[K, V]) TTL(ctx context.Context, key K) (_ time.Duration, err error) {
	ctx, w := m.watch(ctx, "TTL", 1)
	defer w.end(&err)
	if !m.store.Spec.Layout.Expires {
		return 0, m.failAt(key, errNoTTL)
	}
	left, err := m.engine().TimeLeft(ctx, m.keys.erase(key))
	if err == nil && left == 0 {
		err = ErrNotFound
	}
	return left, m.failAt(key, err)
}
