package store

import (
	"cmp"
	"context"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/shardgen/shardgen/internal/format/route"
)

const (
	// A mover without a rate limit takes about stepEntries at a time, or fewer if they are long.
	stepEntries    = 8192
	moverStepBytes = 1 << 20
	stepsAtOnce    = 2

	// maxPasses stops a move whose work keeps being undone.
	maxPasses = 8
)

// mover is one process's run of a move: it pulls the new shards and buries the old ones.
type mover struct {
	store   *Store
	view    *View
	options Move
	limit   memoryLimit
	began   time.Time

	skipsAbsent bool // the old views have expired, so an absent old shard needs no guard

	mu         sync.Mutex
	entries    int64
	perShard   int64   // entries, in the last step
	shardBytes int64   // in the last step
	done       float64 // the greatest share reported
	burials    []burial
}

func newMover(s *Store, v *View, options Move, limit memoryLimit) *mover {
	return &mover{store: s, view: v, options: options, limit: limit, began: time.Now(), perShard: stepEntries}
}

// run passes over the old shards until none holds an entry that the new shards lack. One pass is enough
// unless a failover undoes some of its work.
func (m *mover) run(ctx context.Context) error {
	if err := m.outwaitOldViews(ctx); err != nil {
		return err
	}
	for range maxPasses {
		if err := m.pass(ctx); err != nil {
			return err
		}
		done, err := m.allMoved(ctx)
		if err != nil {
			return err
		}
		if done {
			m.report(0, 1)
			return nil
		}
		if err := m.store.refreshIfRanged(ctx); err != nil {
			return err
		}
	}
	return errUnsettled
}

// pass takes every old shard through a step.
func (m *mover) pass(ctx context.Context) error {
	steps, stepCtx := errgroup.WithContext(ctx)
	if m.options.Rate > 0 {
		steps.SetLimit(1)
	} else {
		steps.SetLimit(stepsAtOnce)
	}
	var listErr error
	rest := m.view.From.All()
	for stepCtx.Err() == nil {
		old, err := m.store.listSources(stepCtx, m.view, rest, m.stepSize())
		if err != nil || len(old) == 0 {
			listErr = err
			break
		}
		rest.Lo = endOf(m.view.From, old)
		steps.Go(func() error { return m.step(stepCtx, old) })
	}
	stepErr := steps.Wait()
	if err := cmp.Or(stepErr, listErr, ctx.Err()); err != nil {
		return err
	}
	return m.buryRest(ctx)
}

// stepSize is the number of old shards to take next. Under a rate limit a step is about a
// millisecond's worth, since other clients wait while the server runs it.
func (m *mover) stepSize() int {
	from, to := m.view.From, m.view.Current
	if to.Cleared {
		return maxStep
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	entries := int64(stepEntries)
	if m.options.Rate > 0 {
		entries = min(entries, m.options.Rate/1000)
	}
	// Shards that merge are taken together. An old shard that splits many ways counts for each.
	merged := 1 << max(0, from.Bits-to.Bits)
	splits := int64(1) << max(0, to.Bits-from.Bits)
	cost := max(m.perShard, splits, from.Span/8, 16)
	shards := min(entries/cost, moverStepBytes/max(m.shardBytes, 1))
	return max(1, int(shards)/merged) * merged
}

// step moves some consecutive old shards, and reports the progress.
func (m *mover) step(ctx context.Context, old []uint64) error {
	if err := m.store.checkView(ctx, m.view); err != nil {
		return err
	}
	entries, err := m.moveShards(ctx, old)
	if err != nil {
		return err
	}
	m.mu.Lock()
	m.perShard = entries / int64(len(old))
	m.mu.Unlock()
	done := float64(endOf(m.view.From, old)) / float64(m.view.From.All().Hi)
	total := m.report(entries, done)
	return m.options.pace(ctx, m.began, total)
}

// moveShards pulls the successors of some old shards, and has those old shards buried.
func (m *mover) moveShards(ctx context.Context, old []uint64) (entries int64, err error) {
	old, err = m.withoutAbsent(ctx, old)
	if err != nil || len(old) == 0 {
		return 0, err
	}
	if m.view.Current.Cleared {
		return 0, m.store.bury(ctx, m.view, old)
	}
	sources, err := m.related(ctx, old)
	if err != nil {
		return 0, err
	}
	frozen, err := m.store.freeze(ctx, m.view, sources)
	if err != nil {
		return 0, err
	}
	m.noteBytes(frozen.sections)
	successors, toBury, err := m.chooseSuccessors(old, frozen)
	if err != nil {
		return 0, err
	}
	entries, err = m.store.createFrom(ctx, m.view, frozen, successors, m.limit)
	if err != nil {
		return 0, err
	}
	m.scheduleBurial(ctx, toBury)
	return entries, m.buryDue(ctx)
}

// noteBytes keeps the mean size of some old shards, by which later steps are sized.
func (m *mover) noteBytes(sections []*Section) {
	if len(sections) == 0 {
		return
	}
	total := 0
	for _, section := range sections {
		total += approximateBytes(section)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.shardBytes = int64(total / len(sections))
}

// related returns some old shards, which are in the order of their positions, and every other source of
// their successors.
func (m *mover) related(ctx context.Context, old []uint64) ([]uint64, error) {
	from, to := m.view.From, m.view.Current
	over := route.Range{Lo: from.Range(old[0]).Lo, Hi: endOf(from, old)}
	successors := m.view.successorsOf(old)
	if len(successors) > 0 {
		over.Lo = min(over.Lo, to.Range(successors[0]).Lo)
		over.Hi = max(over.Hi, endOf(to, successors))
	}
	sources, err := m.store.listSources(ctx, m.view, over, allShards)
	if err != nil {
		return nil, err
	}
	return m.withoutAbsent(ctx, sources)
}

// report counts entries, tells the caller, and returns the count so far.
func (m *mover) report(entries int64, done float64) int64 {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.entries += entries
	m.done = max(m.done, done)
	m.options.report(Progress{Partition: m.store.Name.Partition(), Done: m.done, Entries: m.entries})
	return m.entries
}
