package upkeep

import (
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/runtime/layout"
)

// A board holds what the passes have found. They write it, and scrapes read it.
type board struct {
	mu          sync.Mutex
	passes      passRecord
	collections map[dynamic.Place]*record
	outcomes    []Outcome // since the last pass ended
}

// A record is what is known of one collection.
type record struct {
	kind        layout.Kind
	stats       *store.Stats // nil if unknown; never changed in place
	moving      bool         // a visit has begun to move entries, and has not ended
	moved       int64
	errors      int64
	took        time.Duration // by the last visit; 0 before it has ended
	lastSuccess time.Time
}

// A result is how a pass ended.
type result string

const (
	succeeded result = "success" // for every collection
	partial   result = "partial" // it came to every collection, and some failed
	failed    result = "failure" // it did not come to every collection
)

type passRecord struct {
	interval     time.Duration
	counts       map[result]int64
	took         time.Duration // by the last pass; 0 before it has ended
	errors       int           // of the last pass
	lastComplete time.Time
	lastSuccess  time.Time
}

func newBoard() *board {
	return &board{
		passes:      passRecord{counts: map[result]int64{succeeded: 0, partial: 0, failed: 0}},
		collections: map[dynamic.Place]*record{},
	}
}

// snapshot returns copies, so that a slow scrape holds up no work.
func (b *board) snapshot() (passRecord, map[dynamic.Place]record) {
	b.mu.Lock()
	defer b.mu.Unlock()
	passes := b.passes
	passes.counts = maps.Clone(passes.counts)
	collections := make(map[dynamic.Place]record, len(b.collections))
	for place, r := range b.collections {
		collections[place] = *r
	}
	return passes, collections
}

func (b *board) setInterval(interval time.Duration) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.passes.interval = interval
}

// keepOnly gives each of some collections a record, and forgets and returns the others. The record of one that is moving stays
// until its visit ends, so that no collection has two visits at once.
func (b *board) keepOnly(places []dynamic.Place) (forgotten []dynamic.Place) {
	b.mu.Lock()
	defer b.mu.Unlock()
	kept := make(map[dynamic.Place]*record, len(places))
	for _, place := range places {
		kept[place] = new(record)
	}
	for place, r := range b.collections {
		if kept[place] != nil || r.moving {
			kept[place] = r
		} else {
			forgotten = append(forgotten, place)
		}
	}
	b.collections = kept
	return forgotten
}

func (b *board) forget(place dynamic.Place) {
	b.mu.Lock()
	defer b.mu.Unlock()
	delete(b.collections, place)
}

// recordOf is for a caller that holds the lock. A visit in the background may forget a collection just after a pass has
// listed it, so the record may be new.
func (b *board) recordOf(place dynamic.Place) *record {
	if b.collections[place] == nil {
		b.collections[place] = new(record)
	}
	return b.collections[place]
}

func (b *board) isMoving(place dynamic.Place) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.recordOf(place).moving
}

func (b *board) moved(place dynamic.Place, entries int64) {
	b.mu.Lock()
	defer b.mu.Unlock()
	r := b.recordOf(place)
	r.moving = true
	r.moved += entries
}

// recounted takes the figures of a collection that is moving. If the move has ended meanwhile, its visit has later ones.
func (b *board) recounted(outcome Outcome) {
	b.mu.Lock()
	defer b.mu.Unlock()
	r := b.collections[outcome.Place]
	if r != nil && r.moving {
		r.kind = outcome.Kind
		r.stats = outcome.Stats
	}
}

func (b *board) endVisit(outcome Outcome, took time.Duration) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.outcomes = append(b.outcomes, outcome)
	r := b.recordOf(outcome.Place)
	r.kind = outcome.Kind
	r.stats = outcome.Stats
	r.moving = false
	r.took = took
	if outcome.Err != nil {
		r.errors++
		return
	}
	r.lastSuccess = time.Now()
}

// takeOutcomes returns the outcomes since its last call, in the order of the names.
func (b *board) takeOutcomes() []Outcome {
	b.mu.Lock()
	defer b.mu.Unlock()
	outcomes := b.outcomes
	b.outcomes = nil
	slices.SortStableFunc(outcomes, func(a, b Outcome) int { return a.Compare(b.Place) })
	return outcomes
}

// endPass takes the number of collections that failed, and the error of a pass that failed as a whole. After such a pass
// no collection's figures are known.
func (b *board) endPass(took time.Duration, failures int, err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	p := &b.passes
	p.took = took
	p.errors = failures
	switch {
	case err != nil:
		p.counts[failed]++
		for _, r := range b.collections {
			r.stats = nil
		}
	case failures > 0:
		p.counts[partial]++
		p.lastComplete = time.Now()
	default:
		p.counts[succeeded]++
		p.lastComplete = time.Now()
		p.lastSuccess = p.lastComplete
	}
}
