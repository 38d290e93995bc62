package linearize

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/shardgen/shardgen/runtime/shard"
)

type upkeep interface {
	Reshard(context.Context, ...shard.MoveOption) error
	Maintain(context.Context, ...shard.MoveOption) error
	Clear(context.Context) error
	Stats(context.Context) (shard.Stats, error)
}

// handle is an open collection of any kind.
type handle struct {
	upkeep
	migrate func(context.Context, ...shard.MoveOption) error
	len     func(context.Context) (int64, error)
	move    func(context.Context, order) error
	verbs   []verb
	get     verb // reads its keys
	fill    verb // gives each of its keys an entry
	drain   verb // takes its key's entry
	all     verb
}

// An order asks for a move.
type order struct {
	Method                    string
	Capacity, ShardSize, Rate int64  // 0 leaves the option out
	Storage                   string // empty keeps the store's
}

func (h *handle) carryOut(ctx context.Context, o order, options ...shard.MoveOption) error {
	if o.Capacity > 0 {
		options = append(options, shard.Capacity(o.Capacity), shard.ShardSize(o.ShardSize))
	}
	if o.Rate > 0 {
		options = append(options, shard.RateLimit(o.Rate))
	}
	switch o.Method {
	case "Reshard":
		return h.Reshard(ctx, options...)
	case "Migrate":
		return h.migrate(ctx, options...)
	case "Maintain":
		return h.Maintain(ctx, options...)
	}
	return h.Clear(ctx)
}

// A call gives an answer for each key, in order.
type call func(ctx context.Context, keys []uint64, arg int64) ([]int64, error)

type verb struct {
	name    string
	effect  effect
	width   int // keys a call, or 0 for all
	call    call
	removes bool
	flag    bool // its argument is always 1
	inCrowd bool // its keys all share a shard
}

const batchWidth = 5

func single(name string, e effect, f func(ctx context.Context, key uint64, arg int64) (int64, error)) verb {
	return verb{name: name, effect: e, width: 1, call: func(ctx context.Context, keys []uint64, arg int64) ([]int64, error) {
		answer, err := f(ctx, keys[0], arg)
		if errors.Is(err, shard.ErrNotFound) {
			err = nil
		}
		return []int64{answer}, err
	}}
}

func question(name string, e effect, f func(context.Context, uint64) (bool, error)) verb {
	return single(name, e, func(ctx context.Context, key uint64, _ int64) (int64, error) {
		yes, err := f(ctx, key)
		return number(yes), err
	})
}

func batch(name string, e effect, c call) verb {
	return verb{name: name, effect: e, width: batchWidth, call: c}
}

func questions(name string, e effect, f func(context.Context, []uint64) ([]bool, error)) verb {
	return batch(name, e, func(ctx context.Context, keys []uint64, _ int64) (answers []int64, err error) {
		flags, err := f(ctx, keys)
		for _, yes := range flags {
			answers = append(answers, number(yes))
		}
		return answers, err
	})
}

func removing(v verb) verb {
	v.removes = true
	return v
}
func flagging(v verb) verb {
	v.flag = true
	return v
}

func setMany[V any](e effect, f func(context.Context, iter.Seq2[uint64, V]) error, value func(arg int64) V) verb {
	return batch("SetMany", e, func(ctx context.Context, keys []uint64, arg int64) ([]int64, error) {
		return make([]int64, len(keys)), f(ctx, func(yield func(uint64, V) bool) {
			for _, key := range keys {
				if !yield(key, value(arg)) {
					return
				}
			}
		})
	})
}

// scan reads every key through All.
func scan[E any](all func(context.Context) iter.Seq2[E, error], split func(E) (uint64, int64)) verb {
	return verb{name: "All", effect: read, call: func(ctx context.Context, keys []uint64, _ int64) ([]int64, error) {
		answers := make([]int64, len(keys))
		for entry, err := range all(ctx) {
			if err != nil {
				return nil, err
			}
			key, value := split(entry)
			i := slices.Index(keys, key)
			if i < 0 || value == 0 || answers[i] != 0 {
				return nil, fmt.Errorf("it yielded %d = %d twice, or although no one wrote that", key, value)
			}
			answers[i] = value
		}
		return answers, nil
	}}
}

func member(key uint64) (uint64, int64) { return key, 1 }

// inDoubt returns the keys whose outcome is unknown, and false if any simply failed.
func inDoubt(keys []uint64, err error) ([]uint64, bool) {
	if batch, ok := errors.AsType[*shard.BatchError[uint64]](err); ok {
		return batch.Unknown, len(batch.Failed) == 0
	}
	if errors.Is(err, shard.ErrOutcomeUnknown) {
		return keys, true
	}
	return nil, err == nil
}
