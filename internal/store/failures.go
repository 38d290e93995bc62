package store

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/wire"
)

// Failures holds the error of each item that failed, by the item's index.
type Failures map[int]error

// Join adds the failures of a later step to f.
func (f Failures) Join(later Failures) Failures {
	if f == nil {
		return later
	}
	maps.Copy(f, later)
	return f
}

// FailAll returns the failure of n items for one cause.
func FailAll(n int, err error) Failures {
	failures := make(Failures, n)
	for item := range n {
		failures[item] = err
	}
	return failures
}

// NotSent is the error of a write that was given up because another failed.
func NotSent(cause error) error {
	if errors.Is(cause, fault.ErrOutcomeUnknown) {
		return errors.New("not sent, because the reply to an earlier part of the batch was lost")
	}
	return cause
}

// First returns the lowest item that failed. There must be one.
func (f Failures) First() int { return slices.Min(slices.Collect(maps.Keys(f))) }

// Outage returns a failure after which nothing more should be sent, because the server is unavailable or ctx has ended.
// It returns nil if there is none.
func (f Failures) Outage(ctx context.Context) error {
	for _, err := range f {
		if wire.Unavailable(err) || ctx.Err() != nil {
			return err
		}
	}
	return nil
}

// RunEach runs an operation for each item, several at a time, and returns the failures. Once an item has
// found the server unavailable, the items that have not begun fail without being run.
func RunEach(items []int, run func(item int) error) Failures {
	const atOnce = 16
	return runAtOnce(items, atOnce, run)
}

// RunSteps runs the steps of a bulk write, each on some shards and a few at a time. A step returns an error only if nothing
// more should be sent. RunSteps then calls giveUp for each shard of that step and of those that have not begun, and
// returns the error for whatever else is not sent.
func RunSteps[Shard any](shards []Shard, perStep int, step func([]Shard) error, giveUp func(Shard, error)) (outage error) {
	const atOnce = 3
	steps := slices.Collect(slices.Chunk(shards, perStep))
	for i, err := range runAtOnce(AllItems(len(steps)), atOnce, func(i int) error { return step(steps[i]) }) {
		outage = NotSent(err)
		for _, shard := range steps[i] {
			giveUp(shard, outage)
		}
	}
	return outage
}

func runAtOnce(items []int, atOnce int, run func(item int) error) Failures {
	var mu sync.Mutex
	var group errgroup.Group
	group.SetLimit(atOnce)
	var outage atomic.Pointer[error]
	failures := Failures{}
	fail := func(item int, err error) {
		mu.Lock()
		defer mu.Unlock()
		failures[item] = err
	}
	for _, item := range items {
		group.Go(func() error {
			if cause := outage.Load(); cause != nil {
				fail(item, NotSent(*cause))
				return nil
			}
			err := run(item)
			if wire.Unavailable(err) {
				outage.CompareAndSwap(nil, &err)
			}
			if err != nil {
				fail(item, err)
			}
			return nil
		})
	}
	_ = group.Wait() // Errors go to failures.
	return failures
}
