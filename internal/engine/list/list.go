// Package list keeps a deque in bounded Redis LISTs that share a cluster slot.
//
// Every item has a position, and segment n holds the positions from n times the segment size on. A
// HASH holds the ends: the first position, and the one after the last. Pushing to the front goes
// below zero.
package list

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"sync/atomic"

	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
)

// stepItems bounds the items of one command.
const stepItems = 1000

// Side is an end of a list.
type Side string

// The sides.
const (
	Front Side = "front"
	Back  Side = "back"
)

// Deque reads and writes a list.
type Deque struct {
	*store.Store
	store.Unsharded

	// The ends as last seen. Every key that a script touches must be declared, so the client has to
	// guess the segment, and is corrected when it is wrong.
	first, end atomic.Int64
}

// Family tells a store about a list.
func Family(s *store.Store) store.Family { return &Deque{Store: s} }

// On returns the list of a store that was opened with [Family].
func On(s *store.Store) *Deque {
	d, _ := s.Engine().(*Deque)
	return d
}

func (d *Deque) endsKey(g *store.Generation) string { return d.Name.Together(g.Tag, "ends") }

func (d *Deque) segmentKey(g *store.Generation, segment int64) string {
	return d.Name.Together(g.Tag, strconv.FormatInt(segment, 10))
}

func segmentOf(g *store.Generation, position int64) int64 {
	if position < 0 {
		return (position+1)/g.Segment - 1
	}
	return position / g.Segment
}

// call returns a command for the segment that holds a position.
func (d *Deque) call(script *wire.Script, g *store.Generation, side Side, position int64) *wire.Command {
	segment := segmentOf(g, position)
	keys := []string{d.endsKey(g), d.segmentKey(g, segment)}
	if script == pushScript && side == Front {
		keys = append(keys, d.segmentKey(g, segment-1))
	} else if script == pushScript {
		keys = append(keys, d.segmentKey(g, segment+1))
	}
	return script.OnAll(keys, g.Deadline, g.Segment, segment, string(side))
}

// change runs a script at one end until it has guessed the segment, and returns the items that it
// gives. Once sent, the command is not interrupted, since that would lose them.
func (d *Deque) change(ctx context.Context, script *wire.Script, g *store.Generation, side Side, args ...any) ([]string, error) {
	for ctx.Err() == nil {
		position := d.first.Load()
		if side == Back {
			position = d.end.Load()
		}
		if (side == Front) == (script == pushScript) {
			position--
		}
		command := d.call(script, g, side, position).Add(args...).Once()
		if err := d.Run(context.WithoutCancel(ctx), d.endsKey(g)+" or a segment", command); err != nil {
			return nil, err
		}
		d.first.Store(command.IntAt(0))
		d.end.Store(command.IntAt(1))
		if command.Len() == 3 {
			return command.At(2).Texts(), nil
		}
	}
	return nil, ctx.Err()
}

// Step is the most items that are pushed atomically.
func Step(g *store.Generation) int { return int(min(g.Segment, stepItems)) }

// Push adds items one after another, up to a thousand in one atomic step.
func (d *Deque) Push(ctx context.Context, side Side, items [][]byte) error {
	if len(items) == 0 {
		return d.Writable()
	}
	g, err := d.Locate(ctx, store.Adding)
	if err != nil {
		return err
	}
	pushed := 0
	for step := range slices.Chunk(items, Step(g)) {
		args := make([]any, len(step))
		for i, item := range step {
			args[i] = item
		}
		if _, err := d.change(ctx, pushScript, g, side, args...); err != nil {
			if len(step) < len(items) {
				err = fmt.Errorf("the first %d items were pushed, and then the next %d: %w", pushed, len(step), err)
			}
			return err
		}
		pushed += len(step)
	}
	return nil
}

// Pop removes up to n items. With an error it also returns those that it had removed before.
func (d *Deque) Pop(ctx context.Context, side Side, n int) (items []string, err error) {
	g, err := d.Locate(ctx, store.Removing)
	for err == nil && g != nil && len(items) < n {
		var step []string
		if step, err = d.change(ctx, popScript, g, side, min(n-len(items), stepItems)); len(step) == 0 {
			break
		}
		items = append(items, step...)
	}
	return items, err
}

// ends reads the first position and the one after the last.
func (d *Deque) ends(ctx context.Context, g *store.Generation) (first, end int64, err error) {
	read := wire.Plain("hmget", d.endsKey(g), "first", "end")
	if err := d.Run(ctx, d.endsKey(g), read); err != nil {
		return 0, 0, err
	}
	var ends [2]int64
	for i := range ends {
		if text, ok := read.TextAt(i); ok && err == nil {
			ends[i], err = strconv.ParseInt(text, 10, 64)
		}
	}
	if err != nil || ends[0] > ends[1] {
		return 0, 0, store.Damaged(d.endsKey(g), "holds no ends")
	}
	return ends[0], ends[1], nil
}

// Len counts the items.
func (d *Deque) Len(ctx context.Context) (int64, error) {
	g, err := d.Locate(ctx, store.Reading)
	if err != nil || g == nil {
		return 0, err
	}
	first, end, err := d.ends(ctx, g)
	return end - first, err
}

// All yields the items from the front to where the back was when it began.
func (d *Deque) All(ctx context.Context) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		var at, end int64
		g, err := d.Locate(ctx, store.Reading)
		if err == nil && g != nil {
			at, end, err = d.ends(ctx, g)
		}
		for err == nil && at < end {
			read := d.call(rangeScript, g, Front, at).Add(at)
			if err = d.Run(ctx, d.endsKey(g)+" or a segment", read); err != nil {
				break
			}
			next, items := (segmentOf(g, at)+1)*g.Segment, read.At(2).Texts()
			at, end = max(at, read.IntAt(0)), min(end, read.IntAt(1))
			for i := 0; i < len(items) && at+int64(i) < end; i++ {
				if !yield(items[i], nil) {
					return
				}
			}
			at = max(at, next)
		}
		if err != nil {
			yield("", err)
		}
	}
}

// Clear implements [store.Clearer]. It drops segments from the front until the items that were there
// when it began are gone.
func (d *Deque) Clear(ctx context.Context, g *store.Generation) error {
	first, end, err := d.ends(ctx, g)
	for err == nil && first < end {
		if _, err = d.change(ctx, dropScript, g, Front); err == nil {
			var now int64
			first, now, err = d.ends(ctx, g)
			end = min(end, now)
		}
	}
	return err
}

// Inspect implements [store.Inspector]. The segments count as shards.
func (d *Deque) Inspect(ctx context.Context, g *store.Generation, stats *store.Stats) error {
	first, end, err := d.ends(ctx, g)
	stats.Entries += end - first
	for at := first; err == nil && at < end; {
		var keys []string
		for ; at < end && len(keys) < stepItems; at = (segmentOf(g, at) + 1) * g.Segment {
			stats.LargestShard = max(stats.LargestShard, min(end, (segmentOf(g, at)+1)*g.Segment)-at)
			keys = append(keys, d.segmentKey(g, segmentOf(g, at)))
		}
		err = d.Weigh(ctx, stats, keys)
	}
	return err
}
