// Package list keeps a deque in bounded Redis LISTs that share a cluster slot.
//
// Every item has a position, and segment n holds the positions from n times the segment size on. A
// HASH holds the ends: the first position, and the one after the last. Pushing to the front goes
// below zero.
package list

import (
	"context"
	"iter"
	"strconv"
	"sync/atomic"

	"github.com/shardgen/shardgen/internal/format/keytype"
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

// Engine reads and writes a list.
type Engine struct {
	store *store.Store

	// The ends as last seen. Every key that a script touches must be declared, so the client has to
	// guess the segment, and is corrected when it is wrong.
	first, end atomic.Int64
}

// New returns an engine for a store. The store's own, from [store.EngineOf], remembers the ends.
func New(s *store.Store) *Engine { return &Engine{store: s} }

// Capabilities declares a kind that names its own keys.
func (e *Engine) Capabilities() store.Capabilities {
	return store.Capabilities{Clear: e.clear, Inspect: e.inspect, Dump: e.dump}
}

// Get gives an error for each key, since items have none.
func (e *Engine) Get(_ context.Context, keys []keytype.Key) ([][]byte, store.Failures) {
	return e.store.NoLookups(len(keys))
}

// Put appends the entries' values in atomic steps, so that a failure is of known items.
func (e *Engine) Put(ctx context.Context, entries []store.Entry) store.Failures {
	v, err := e.store.View(ctx)
	if err != nil {
		return store.FailAll(len(entries), err)
	}
	step := pushLimit(v.Current)
	for first := 0; first < len(entries); first += step {
		end := min(first+step, len(entries))
		err := e.Push(ctx, Back, store.ValuesOf(entries[first:end]))
		if err == nil {
			continue
		}
		failures := store.Failures{}
		for item := first; item < end; item++ {
			failures[item] = err
		}
		for item := end; item < len(entries); item++ {
			failures[item] = store.NotSent(err)
		}
		return failures
	}
	return nil
}

// Remove is not supported.
func (e *Engine) Remove(_ context.Context, keys []keytype.Key) store.Failures {
	return e.store.NoRemoval(len(keys))
}

// All yields the items from the front to where the back was when it began.
func (e *Engine) All(ctx context.Context) iter.Seq2[store.Entry, error] {
	return func(yield func(store.Entry, error) bool) {
		err := e.eachItem(ctx, func(item string) bool { return yield(store.Entry{Value: wire.Bytes(item)}, nil) })
		if err != nil {
			yield(store.Entry{}, err)
		}
	}
}

func (e *Engine) eachItem(ctx context.Context, yield func(item string) bool) error {
	g, err := e.store.Locate(ctx, store.Reading)
	if err != nil || g == nil {
		return err
	}
	position, end, err := e.readEnds(ctx, g)
	if err != nil {
		return err
	}
	for position < end {
		read := e.call(readScript, g, Front, segmentOf(g, position)).Add(position)
		if err := e.run(ctx, g, read); err != nil {
			return err
		}
		next := segmentEnd(g, position)
		// Items may have been popped from either side meanwhile.
		position = max(position, read.IntAt(0))
		end = min(end, read.IntAt(1))
		for i, item := range read.At(2).Texts() {
			if position+int64(i) >= end {
				break
			}
			if !yield(item) {
				return nil
			}
		}
		position = max(position, next)
	}
	return nil
}

// Len counts the items.
func (e *Engine) Len(ctx context.Context) (int64, error) {
	g, err := e.store.Locate(ctx, store.Reading)
	if err != nil || g == nil {
		return 0, err
	}
	first, end, err := e.readEnds(ctx, g)
	return end - first, err
}

// readEnds returns the first position, and the one after the last.
func (e *Engine) readEnds(ctx context.Context, g *store.Generation) (first, end int64, err error) {
	read := wire.Plain("hmget", e.endsKey(g), "first", "end")
	if err := e.store.Run(ctx, e.endsKey(g), read); err != nil {
		return 0, 0, err
	}
	first, firstErr := parseEnd(read.At(0))
	end, endErr := parseEnd(read.At(1))
	if firstErr != nil || endErr != nil || first > end {
		return 0, 0, store.Damaged(e.endsKey(g), "holds no ends")
	}
	return first, end, nil
}

// parseEnd reads a position. An end that has never moved is not stored.
func parseEnd(reply *wire.Command) (int64, error) {
	if reply.Nil() {
		return 0, nil
	}
	return strconv.ParseInt(reply.Text(), 10, 64)
}

// inspect counts the segments as shards.
func (e *Engine) inspect(ctx context.Context, g *store.Generation, stats *store.Stats) error {
	position, end, err := e.readEnds(ctx, g)
	if err != nil {
		return err
	}
	stats.Entries += end - position
	for position < end {
		var keys []string
		for position < end && len(keys) < stepItems {
			next := segmentEnd(g, position)
			stats.LargestShard = max(stats.LargestShard, min(end, next)-position)
			keys = append(keys, e.segmentKey(g, segmentOf(g, position)))
			position = next
		}
		if err := e.store.Measure(ctx, stats, keys); err != nil {
			return err
		}
	}
	return nil
}
