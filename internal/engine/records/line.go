package records

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/store"
)

// The goroutines that change one record stand in a line, and take turns in the order of their arrival.
// Otherwise they would spoil each other's compare-and-set, and the one that has lost most would wait longest.
//
// A turn is not a lock: the compare-and-set alone keeps a record right. So a turn can run out, and then
// the next goroutine goes ahead too. That is what happens when a callback blocks or changes its own
// record, and when the server is out of reach. Each turn that runs out halves the next, so the whole
// line is under way within twice the length of a turn.
const (
	usualTurn   = 100 * time.Millisecond
	longestTurn = 2 * time.Second
)

// lineID names a record. It does not hold a partition's store, since a partition may have several.
type lineID struct {
	collection *store.Store
	partition  string
	key        keytype.Key
}

// lines has a line for each record that is being changed.
type lines struct {
	mu       sync.Mutex
	byID     map[lineID]*line
	arrivals uint64
}

type line struct {
	holder   *ticket   // never nil
	waiting  []*ticket // in the order of their numbers
	overruns int       // turns in a row that ran out
	timer    *time.Timer
}

// ticket is one caller's place in a line, which it keeps for all its attempts.
type ticket struct {
	id      lineID
	number  uint64
	length  time.Duration // of its turn
	began   time.Time     // of its last turn
	overran bool          // its last turn ran out
	called  chan struct{} // closed when it gets the turn that it waits for
}

// takeTurn waits for a ticket's turn. If the ticket has the turn already, that starts again.
func (ls *lines) takeTurn(ctx context.Context, t *ticket) error {
	called := ls.enter(t)
	if called == nil {
		return nil
	}
	select {
	case <-called:
		return nil
	case <-ctx.Done():
		ls.leave(t)
		return ctx.Err()
	}
}

// enter returns what a ticket must wait for, or nil if it has the turn.
func (ls *lines) enter(t *ticket) <-chan struct{} {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	if t.number == 0 {
		ls.arrivals++
		t.number = ls.arrivals
		t.length = usualTurn
	}
	l := ls.lineFor(t)
	if t.overran {
		t.adjustLength()
		l.overruns = 0 // The attempts are slow, but they do end.
	}
	defer ls.watch(l)
	if l.holder == t {
		t.began = time.Now()
		return nil
	}
	t.called = make(chan struct{})
	i, _ := slices.BinarySearchFunc(l.waiting, t, func(a, b *ticket) int { return cmp.Compare(a.number, b.number) })
	l.waiting = slices.Insert(l.waiting, i, t)
	return t.called
}

// lineFor returns a ticket's line. If there is none, it starts one in which the ticket has the turn.
func (ls *lines) lineFor(t *ticket) *line {
	l := ls.byID[t.id]
	if l == nil {
		l = &line{holder: t}
		ls.byID[t.id] = l
	}
	return l
}

// adjustLength gives a slow caller the time that it needs. If a longer turn did not help, the caller is
// probably waiting for someone behind it, and goes back to the usual length.
func (t *ticket) adjustLength() {
	t.overran = false
	if t.length > usualTurn {
		t.length = usualTurn
	} else {
		t.length = min(max(2*time.Since(t.began), usualTurn), longestTurn)
	}
}

// leave gives up a ticket's turn or its wait, if it has either.
func (ls *lines) leave(t *ticket) {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	switch l := ls.byID[t.id]; {
	case l == nil:
	case l.holder != t:
		l.waiting = slices.DeleteFunc(l.waiting, func(other *ticket) bool { return other == t })
	case len(l.waiting) == 0:
		delete(ls.byID, t.id)
	default:
		l.overruns = 0
		l.callNext()
		ls.watch(l)
	}
}

func (l *line) callNext() {
	l.holder = l.waiting[0]
	l.waiting = l.waiting[1:]
	l.holder.began = time.Now()
	close(l.holder.called)
}

// watch passes the turn on if it has run out, and sets the timer for the next time. It does nothing
// while no one is waiting. The caller holds the lock.
func (ls *lines) watch(l *line) {
	for len(l.waiting) > 0 {
		if left := l.holder.length>>l.overruns - time.Since(l.holder.began); left > 0 {
			ls.watchAfter(l, left)
			return
		}
		l.holder.overran = true
		l.overruns++
		l.callNext()
	}
}

func (ls *lines) watchAfter(l *line, d time.Duration) {
	if l.timer != nil {
		l.timer.Reset(d)
		return
	}
	l.timer = time.AfterFunc(d, func() {
		ls.mu.Lock()
		defer ls.mu.Unlock()
		ls.watch(l)
	})
}
