package gentest

import (
	"context"
	"testing"
)

// The checks in this file are for a map whose value is a list or a set. Each works at the zero key, whatever that key holds.

// CheckPush starts a list, fills it, and pushes its first item out.
func CheckPush[K comparable, T any](t testing.TB, r mapRepo[K, []T], c Codec[[]T], push func(context.Context, K, ...T) error) {
	t.Helper()
	ctx := t.Context()
	key := absentKey(t, r)
	full := c.Full()
	var zero T
	must(t, "Push to an absent key", push(ctx, key, zero))
	expect(t, "Get after one Push", []T{zero})(r.Get(ctx, key))
	must(t, "Push of a whole list", push(ctx, key, full...))
	expect(t, "Get after Push of a whole list", full)(r.Get(ctx, key))
	must(t, "Push to a full list", push(ctx, key, zero))
	expect(t, "Get after Push to a full list", append(full[1:], zero))(r.Get(ctx, key))
}

// CheckMembers fills a set, and empties it.
func CheckMembers[K comparable, T any](t testing.TB, r mapRepo[K, []T], c Codec[[]T],
	add, remove func(context.Context, K, ...T) (int, error), contains func(context.Context, K, T) (bool, error),
) {
	t.Helper()
	ctx := t.Context()
	key := absentKey(t, r)
	full := c.Full()
	last := full[len(full)-1]
	expect(t, "Contains of an absent key", false)(contains(ctx, key, last))
	expect(t, "Add to an absent key", 1)(add(ctx, key, last, last))
	expect(t, "Add of every member", len(full)-1)(add(ctx, key, full...))
	expect(t, "Get after Add", full)(r.Get(ctx, key))
	expect(t, "Contains of a member", true)(contains(ctx, key, last))
	expect(t, "Remove of one member", 1)(remove(ctx, key, last))
	expect(t, "Contains after Remove", false)(contains(ctx, key, last))
	expect(t, "Remove of every member", len(full)-1)(remove(ctx, key, full...))
	expect(t, "Has after Remove of every member", false)(r.Has(ctx, key))
}
