package list

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
)

// pushLimit is the most items that are pushed atomically.
func pushLimit(g *store.Generation) int { return int(min(g.Segment, stepItems)) }

// Push adds items one after another, up to a thousand in one atomic step.
func (e *Engine) Push(ctx context.Context, side Side, items [][]byte) error {
	if len(items) == 0 {
		return e.store.Writable()
	}
	g, err := e.store.Locate(ctx, store.Adding)
	if err != nil {
		return err
	}
	pushed := 0
	for step := range slices.Chunk(items, pushLimit(g)) {
		_, err := e.change(ctx, g, func() *wire.Command { return e.callPush(g, side, step) })
		if err != nil && len(step) < len(items) {
			return stoppedPush(pushed, len(step), err)
		}
		if err != nil {
			return err
		}
		pushed += len(step)
	}
	return nil
}

// stoppedPush is the error of a push that has several steps. Once a step has succeeded, the push must not
// pass for one that changed nothing.
func stoppedPush(pushed, failed int, cause error) error {
	err := fmt.Errorf("the first %d items were pushed, and then the next %d: %w", pushed, failed, cause)
	if pushed == 0 || errors.Is(cause, fault.ErrOutcomeUnknown) {
		return err
	}
	return fmt.Errorf("%w: %w", fault.ErrOutcomeUnknown, err)
}

// Pop removes up to n items. With an error it also returns those that it had removed before.
func (e *Engine) Pop(ctx context.Context, side Side, n int) (items []string, err error) {
	g, err := e.store.Locate(ctx, store.Removing)
	if err != nil || g == nil {
		return nil, err
	}
	for len(items) < n {
		count := min(n-len(items), stepItems)
		popped, err := e.change(ctx, g, func() *wire.Command { return e.callAtEnd(popScript, g, side).Add(count) })
		if err != nil || len(popped) == 0 {
			return items, err
		}
		items = append(items, popped...)
	}
	return items, nil
}

// clear drops segments from the front until the items that were there when it began are gone.
func (e *Engine) clear(ctx context.Context, g *store.Generation) error {
	first, target, err := e.readEnds(ctx, g)
	if err != nil {
		return err
	}
	for first < target {
		_, err := e.change(ctx, g, func() *wire.Command { return e.callAtEnd(dropScript, g, Front) })
		if err != nil {
			return err
		}
		var end int64
		first, end, err = e.readEnds(ctx, g)
		if err != nil {
			return err
		}
		target = min(target, end)
	}
	return nil
}

// callPush guesses the segment of the position just outside one end.
func (e *Engine) callPush(g *store.Generation, side Side, items [][]byte) *wire.Command {
	segment := segmentOf(g, e.end.Load())
	beyond := segment + 1
	if side == Front {
		segment = segmentOf(g, e.first.Load()-1)
		beyond = segment - 1
	}
	push := e.call(pushScript, g, side, segment, beyond).Grow(len(items))
	for _, item := range items {
		push.Add(item)
	}
	return push
}

// callAtEnd guesses the segment of the item at one end.
func (e *Engine) callAtEnd(script *wire.Script, g *store.Generation, side Side) *wire.Command {
	position := e.first.Load()
	if side == Back {
		position = e.end.Load() - 1
	}
	return e.call(script, g, side, segmentOf(g, position))
}

// change runs a script until guess has picked the right segment, and returns the items that the script
// gives. Once sent, a command is not interrupted, since that would lose those items.
func (e *Engine) change(ctx context.Context, g *store.Generation, guess func() *wire.Command) ([]string, error) {
	const withItems = 3 // the length of the reply to a right guess
	for ctx.Err() == nil {
		command := guess().Once()
		if err := e.run(context.WithoutCancel(ctx), g, command); err != nil {
			return nil, err
		}
		e.first.Store(command.IntAt(0))
		e.end.Store(command.IntAt(1))
		if command.Len() == withItems {
			return command.At(2).Texts(), nil
		}
	}
	return nil, ctx.Err()
}
