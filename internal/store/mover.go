package store

import (
	"context"
	"math"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/wire"
)

// mover is one run of a move.
type mover struct {
	*Store
	Move
	v     *View
	force bool
	began time.Time

	mu       sync.Mutex
	entries  int64
	perShard int64   // entries, in the last step
	done     float64 // the greatest share reported
	dead     []grave
}

// grave is old shards whose successors exist.
type grave struct {
	shards []uint64
	due    time.Time
}

func (m *mover) pass(ctx context.Context) error {
	steps, stepCtx := errgroup.WithContext(ctx)
	if steps.SetLimit(movers); m.Rate > 0 {
		steps.SetLimit(1)
	}
	var err error
	for over := m.v.From.All(); stepCtx.Err() == nil; {
		var old []uint64
		if old, err = m.feeders(stepCtx, m.v, over, m.stepSize()); err != nil || len(old) == 0 {
			break
		}
		over.Lo = m.v.From.Range(old[len(old)-1]).Hi
		steps.Go(func() error { return m.step(stepCtx, old) })
	}
	for _, err := range []error{steps.Wait(), err, ctx.Err()} {
		if err != nil {
			return err
		}
	}
	if len(m.dead) > 0 {
		if err := wire.Sleep(ctx, time.Until(m.dead[len(m.dead)-1].due)); err != nil {
			return err
		}
	}
	return m.buryDue(ctx, nil)
}

// stepSize is the number of old shards to take next. Under a rate limit a step is about a
// millisecond's worth, since other clients wait while the server runs it.
func (m *mover) stepSize() int {
	if m.v.Current.Cleared {
		return maxStep
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	entries := int64(stepEntries)
	if m.Rate > 0 {
		entries = min(entries, m.Rate/1000)
	}
	// Shards that merge are taken together. An old shard that splits many ways counts for each.
	together := 1 << max(0, m.v.From.Bits-m.v.Current.Bits)
	cost := max(m.perShard, 1<<max(0, m.v.Current.Bits-m.v.From.Bits), m.v.From.Span/8, 16)
	return max(1, int(entries/cost)/together) * together
}

// step pulls every successor of some old shards, and buries them.
func (m *mover) step(ctx context.Context, old []uint64) error {
	if err := m.still(ctx, m.v); err != nil {
		return err
	}
	var entries int64
	if !m.v.Current.Cleared {
		sources, successors, err := m.kin(ctx, old)
		if err == nil {
			entries, err = m.pullFrom(ctx, m.v, sources, successors, m.force)
		}
		if err != nil {
			return err
		}
	}
	if err := m.buryDue(ctx, old); err != nil {
		return err
	}
	m.mu.Lock()
	m.perShard = entries / int64(len(old))
	m.mu.Unlock()
	total := m.report(entries, float64(m.v.From.Range(old[len(old)-1]).Hi)/float64(m.v.From.All().Hi))
	return m.pace(ctx, m.began, total)
}

// pace waits until the rate limit allows for so many entries.
func (m Move) pace(ctx context.Context, began time.Time, entries int64) error {
	if m.Rate <= 0 {
		return nil
	}
	return wire.Sleep(ctx, time.Duration(float64(entries)/float64(m.Rate)*float64(time.Second))-time.Since(began))
}

// kin returns the successors of some consecutive old shards, and every source of those.
func (m *mover) kin(ctx context.Context, old []uint64) (sources, successors []uint64, err error) {
	over := route.Range{Lo: math.MaxUint64}
	cover := func(s route.Range) { over = route.Range{Lo: min(over.Lo, s.Lo), Hi: max(over.Hi, s.Hi)} }
	for _, shard := range old {
		cover(m.v.From.Range(shard))
		successors = slices.AppendSeq(successors, m.v.Current.Covering(m.v.From.Range(shard)))
	}
	if successors = slices.Compact(successors); len(successors) > 0 {
		cover(m.v.Current.Range(successors[0]))
		cover(m.v.Current.Range(successors[len(successors)-1]))
	}
	sources, err = m.feeders(ctx, m.v, over, math.MaxInt32)
	return sources, successors, err
}

// buryDue queues old shards, and buries those that have waited long enough.
func (m *mover) buryDue(ctx context.Context, old []uint64) error {
	m.mu.Lock()
	if m.v.Current.Cleared {
		m.mu.Unlock()
		return m.bury(ctx, m.v, old)
	}
	if old != nil {
		m.dead = append(m.dead, grave{old, time.Now().Add(m.burialDelay(m.v))})
	}
	var due []uint64
	for ; len(m.dead) > 0 && !m.dead[0].due.After(time.Now()); m.dead = m.dead[1:] {
		due = append(due, m.dead[0].shards...)
	}
	m.mu.Unlock()
	if err := m.still(ctx, m.v); err != nil {
		return err
	}
	return m.buryIfPulled(ctx, due)
}

// report counts entries, tells the caller, and returns the count so far.
func (m *mover) report(entries int64, done float64) int64 {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.entries, m.done = m.entries+entries, max(m.done, done)
	if m.Progress != nil {
		m.Progress(Progress{Partition: m.Name.Partition(), Done: m.done, Entries: m.entries})
	}
	return m.entries
}
