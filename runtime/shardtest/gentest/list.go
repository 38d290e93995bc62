package gentest

import (
	"context"
	"iter"
	"testing"

	"github.com/shardgen/shardgen/internal/format/sample"
	"github.com/shardgen/shardgen/runtime/shard"
)

// listRepo is a generated repository of the kind list.
type listRepo[V any] interface {
	anyRepo
	PushBack(ctx context.Context, values ...V) error
	PushFront(ctx context.Context, values ...V) error
	PopFront(ctx context.Context) (V, error)
	PopBack(ctx context.Context) (V, error)
	PopFrontMany(ctx context.Context, n int) ([]V, error)
	PopBackMany(ctx context.Context, n int) ([]V, error)
	WaitPopFront(ctx context.Context) (V, error)
	WaitPopBack(ctx context.Context) (V, error)
	Len(ctx context.Context) (int64, error)
	All(ctx context.Context) iter.Seq2[V, error]
}

// CheckList exercises an empty list, and leaves it empty.
func CheckList[V any](t testing.TB, r listRepo[V], c Codec[V]) {
	t.Helper()
	ctx := t.Context()
	_, err := r.PopFront(ctx)
	wantError(t, "PopFront of an empty list", err, shard.ErrNotFound)

	// The ends differ even where the type has only two values.
	var zero V
	v := []V{c.Full(), c.Full()}
	for _, in := range sample.Random(c.Record, 5) {
		v = append(v, c.Build(in))
	}
	v = append(v, zero, zero)
	must(t, "PushBack", r.PushBack(ctx, v[3:]...))
	must(t, "PushFront", r.PushFront(ctx, v[2], v[1], v[0]))
	for _, in := range sample.PastBounds(c.Record) {
		wantError(t, "PushBack with a value past a bound", r.PushBack(ctx, zero, c.Build(in)), shard.ErrOutOfRange)
	}
	expect(t, "Len", int64(len(v)))(r.Len(ctx))
	var all []V
	for value, err := range r.All(ctx) {
		must(t, "All", err)
		all = append(all, value)
	}
	wantEqual(t, "the result of All", all, v)

	expect(t, "PopFront", v[0])(r.PopFront(ctx))
	expect(t, "PopBack", v[8])(r.PopBack(ctx))
	expect(t, "WaitPopFront", v[1])(r.WaitPopFront(ctx))
	expect(t, "WaitPopBack", v[7])(r.WaitPopBack(ctx))
	expect(t, "PopFrontMany", v[2:4])(r.PopFrontMany(ctx, 2))
	expect(t, "PopBackMany", []V{v[6], v[5]})(r.PopBackMany(ctx, 2))
	checkClear(t, r, 1)
}
