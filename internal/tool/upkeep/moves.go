package upkeep

import (
	"context"
	"sync"
	"time"

	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/internal/wire"
)

// A moveWatch follows the moves of one visit, which report their steps one at a time.
type moveWatch struct {
	keeper *Keeper
	place  dynamic.Place
	onMove func()

	begun bool
	last  store.Progress
	total int64 // entries
}

// step records a step, and holds the move up for as long as the rate requires.
func (w *moveWatch) step(ctx context.Context, p store.Progress) {
	entries := p.Entries
	sameMove := p.Partition == w.last.Partition && p.Entries >= w.last.Entries
	if sameMove {
		entries -= w.last.Entries
	}
	w.last = p
	w.total += entries
	w.keeper.board.moved(w.place, entries)
	if !w.begun {
		w.begun = true
		w.onMove()
	}
	_ = wire.Sleep(ctx, w.keeper.pacer.reserve(time.Now(), entries)) // The move notices by itself that ctx has ended.
}

// A pacer shares one rate among the moves that run at once. Each also keeps to that rate alone, in small steps.
type pacer struct {
	rate int64 // entries a second, or 0 for no limit

	mu   sync.Mutex
	free time.Time // when the time of the entries so far is over
}

// reserve sets time aside for some entries, and returns the wait until that time starts.
func (p *pacer) reserve(now time.Time, entries int64) time.Duration {
	if p.rate == 0 || entries == 0 {
		return 0
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	wait := max(0, p.free.Sub(now))
	p.free = now.Add(wait + time.Duration(entries)*time.Second/time.Duration(p.rate))
	return wait
}
