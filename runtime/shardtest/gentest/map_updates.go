package gentest

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/shardgen/shardgen/runtime/shard"
)

// The checks in this file are for the methods of a map whose lock names a storage. Each works at the zero
// key, whatever that key holds.

// CheckReplace replaces a value, and fails to replace an absent one.
func CheckReplace[K comparable, V any](t testing.TB, r mapRepo[K, V], c Codec[V], replace func(context.Context, K, V) (bool, error)) {
	t.Helper()
	ctx := t.Context()
	key := absentKey(t, r)
	full := c.Full()
	expect(t, "Replace of an absent key", false)(replace(ctx, key, full))
	expect(t, "Has after Replace of an absent key", false)(r.Has(ctx, key))

	var zero V
	must(t, "Set", r.Set(ctx, key, zero))
	expect(t, "Replace of a present key", true)(replace(ctx, key, full))
	expect(t, "Get after Replace", full)(r.Get(ctx, key))
}

// CheckUpsert creates an entry from the zero value, and then changes it.
func CheckUpsert[K comparable, V any](t testing.TB, r mapRepo[K, V], c Codec[V], upsert func(context.Context, K, func(*V) error) (V, error)) {
	t.Helper()
	ctx := t.Context()
	key := absentKey(t, r)
	refusal := errors.New("the change is refused")
	_, err := upsert(ctx, key, func(*V) error { return refusal })
	wantError(t, "Upsert with a change that fails", err, refusal)
	expect(t, "Has after a change that fails", false)(r.Has(ctx, key))

	var held V
	for _, what := range []string{"Upsert of an absent key", "Upsert of a present key"} {
		expect(t, what, c.Full())(upsert(ctx, key, func(v *V) error {
			wantEqual(t, "the value given to "+what, *v, held)
			*v = c.Full()
			return nil
		}))
		held = c.Full()
		expect(t, "Get after "+what, held)(r.Get(ctx, key))
	}
}

// CheckGetAndTouch renews the deadline of an entry. The map must have been opened after [Shrink].
func CheckGetAndTouch[K comparable, V any](t testing.TB, r interface {
	mapRepo[K, V]
	SetFor(ctx context.Context, key K, value V, ttl time.Duration) error
	TTL(ctx context.Context, key K) (time.Duration, error)
}, c Codec[V], getAndTouch func(context.Context, K) (V, error),
) {
	t.Helper()
	ctx := t.Context()
	key := absentKey(t, r)
	_, err := getAndTouch(ctx, key)
	wantError(t, "GetAndTouch of an absent key", err, shard.ErrNotFound)
	_, err = r.TTL(ctx, key)
	wantError(t, "TTL of an absent key", err, shard.ErrNotFound)

	outlastsHalfAnHour := func() (bool, error) {
		left, err := r.TTL(ctx, key)
		return left > 30*time.Minute, err
	}
	full := c.Full()
	must(t, "SetFor", r.SetFor(ctx, key, full, 20*time.Minute))
	expect(t, "TTL > 30m after SetFor 20m", false)(outlastsHalfAnHour())
	expect(t, "GetAndTouch", full)(getAndTouch(ctx, key))
	expect(t, "TTL > 30m after GetAndTouch", true)(outlastsHalfAnHour())
}

// CheckIncrUpTo counts from zero to a limit of one, which every integer type holds, and no further.
func CheckIncrUpTo[K comparable, V ~int8 | ~int16 | ~int32 | ~int64 | ~uint8 | ~uint16 | ~uint32 | ~uint64](
	t testing.TB, r mapRepo[K, V], incrUpTo func(context.Context, K, int64, int64) (V, bool, error),
) {
	t.Helper()
	ctx := t.Context()
	key := absentKey(t, r)
	for _, step := range []struct {
		what string
		adds bool
	}{{"IncrUpTo below the limit", true}, {"IncrUpTo at the limit", false}} {
		value, added, err := incrUpTo(ctx, key, 1, 1)
		expect(t, step.what, V(1))(value, err)
		wantEqual(t, "whether "+step.what+" added", added, step.adds)
		expect(t, "Get after "+step.what, V(1))(r.Get(ctx, key))
	}
}

// absentKey deletes the zero key, and returns it.
func absentKey[K comparable, V any](t testing.TB, r valueRepo[K, V]) (key K) {
	t.Helper()
	_, err := r.Delete(t.Context(), key)
	must(t, "Delete", err)
	return key
}
