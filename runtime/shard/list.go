package shard

import (
	"context"
	"errors"
	"fmt"
	"iter"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/engine/list"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
	"github.com/shardgen/shardgen/runtime/layout"
)

// List is a deque in bounded segments, all in one cluster slot. A pop whose reply is lost gives
// [ErrOutcomeUnknown], and may have lost its items. It is for generated code.
type List[V any] struct {
	collection[struct{}]
	codec  Codec[V]
	engine *list.Engine
}

// OpenList checks the store against spec, and creates it if it is new.
func OpenList[V any](ctx context.Context, rdb redis.UniversalClient, spec *layout.Collection, codec Codec[V], options ...Option) (*List[V], error) {
	return open(ctx, rdb, spec, Keys[struct{}]{}, list.New, options, func(c collection[struct{}]) *List[V] { return newList(c, codec) })
}

func newList[V any](c collection[struct{}], codec Codec[V]) *List[V] {
	return &List[V]{c, codec, store.EngineOf[*list.Engine](c.store)}
}

// In returns a partition.
func (l *List[V]) In(parts ...Part) *List[V] { return newList(l.in(parts), l.codec) }

// PushBack appends values. If one does not fit, none is pushed. Many values take several steps, and
// a failure after the first step is [ErrOutcomeUnknown], whose text says how many were pushed.
func (l *List[V]) PushBack(ctx context.Context, values ...V) error {
	return l.push(ctx, "PushBack", list.Back, values)
}

// PushFront puts each value in front in turn, so that the last ends up first.
func (l *List[V]) PushFront(ctx context.Context, values ...V) error {
	return l.push(ctx, "PushFront", list.Front, values)
}

func (l *List[V]) push(ctx context.Context, operation string, side list.Side, values []V) (err error) {
	ctx, w := l.watch(ctx, operation, len(values))
	defer w.end(&err)
	items := make([][]byte, len(values))
	for i, value := range values {
		items[i], err = l.codec.encode(value)
		if err != nil {
			return l.fail(fmt.Errorf("item %d of %d: %w", i+1, len(values), err))
		}
	}
	return l.fail(l.engine.Push(ctx, side, items))
}

// PopFront removes and returns the first value, or gives [ErrNotFound].
func (l *List[V]) PopFront(ctx context.Context) (V, error) {
	return l.popOne(ctx, "PopFront", list.Front)
}

// PopBack removes and returns the last value, or gives [ErrNotFound].
func (l *List[V]) PopBack(ctx context.Context) (V, error) {
	return l.popOne(ctx, "PopBack", list.Back)
}

// PopFrontMany removes and returns up to n values, the first first. With an error it also returns
// those that it had removed before.
func (l *List[V]) PopFrontMany(ctx context.Context, n int) ([]V, error) {
	return l.popMany(ctx, "PopFrontMany", list.Front, n)
}

// PopBackMany is like [List.PopFrontMany] from the back, the last first.
func (l *List[V]) PopBackMany(ctx context.Context, n int) ([]V, error) {
	return l.popMany(ctx, "PopBackMany", list.Back, n)
}

// WaitPopFront is like [List.PopFront], but polls, at most a tenth of a second apart, until there is
// a value or ctx ends. Ending ctx loses no value.
func (l *List[V]) WaitPopFront(ctx context.Context) (V, error) {
	return l.waitPop(ctx, "WaitPopFront", list.Front)
}

// WaitPopBack is like [List.WaitPopFront] from the back.
func (l *List[V]) WaitPopBack(ctx context.Context) (V, error) {
	return l.waitPop(ctx, "WaitPopBack", list.Back)
}

func (l *List[V]) pop(ctx context.Context, side list.Side, n int) ([]V, error) {
	items, failure := l.engine.Pop(ctx, side, n)
	values := make([]V, 0, len(items))
	for _, item := range items {
		if value, err := l.codec.Decode(wire.Bytes(item)); err != nil {
			failure = errors.Join(failure, fmt.Errorf("the popped item %x: %w", item, err))
		} else {
			values = append(values, value)
		}
	}
	return values, l.fail(failure)
}

func (l *List[V]) popMany(ctx context.Context, operation string, side list.Side, n int) (values []V, err error) {
	ctx, w := l.watch(ctx, operation, 0)
	defer w.end(&err)
	values, err = l.pop(ctx, side, n)
	w.event.Items = len(values)
	return values, err
}

func (l *List[V]) popOne(ctx context.Context, operation string, side list.Side) (none V, err error) {
	ctx, w := l.watch(ctx, operation, 1)
	defer w.end(&err)
	values, err := l.pop(ctx, side, 1)
	switch {
	case len(values) == 1:
		return values[0], nil
	case err != nil:
		return none, err
	}
	return none, l.fail(ErrNotFound)
}

func (l *List[V]) waitPop(ctx context.Context, operation string, side list.Side) (none V, err error) {
	ctx, w := l.watch(ctx, operation, 1)
	defer w.end(&err)
	var retry wire.Backoff
	for {
		values, err := l.pop(ctx, side, 1)
		switch {
		case len(values) == 1:
			return values[0], nil
		case err != nil:
			return none, err
		}
		if err := retry.Wait(ctx); err != nil {
			return none, l.fail(err)
		}
	}
}

// Len counts the values.
func (l *List[V]) Len(ctx context.Context) (int64, error) {
	return l.count(ctx, "Len", l.engine.Len)
}

// All yields the values from front to back, a segment at a time. One that is present throughout
// appears exactly once. An error is yielded last.
func (l *List[V]) All(ctx context.Context) iter.Seq2[V, error] {
	return decodeAll(ctx, &l.collection, l.engine.All, func(item store.Entry) (V, error) {
		value, err := l.codec.Decode(item.Value)
		return value, l.fail(err)
	})
}
