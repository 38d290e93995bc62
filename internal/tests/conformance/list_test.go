package conformance

import (
	"context"
	"iter"
	"slices"
	"testing"

	"github.com/shardgen/shardgen/runtime/shard"
)

type listRepository[V any] interface {
	collection
	PushBack(context.Context, ...V) error
	PushFront(context.Context, ...V) error
	PopFront(context.Context) (V, error)
	PopBack(context.Context) (V, error)
	PopFrontMany(context.Context, int) ([]V, error)
	PopBackMany(context.Context, int) ([]V, error)
	WaitPopFront(context.Context) (V, error)
	WaitPopBack(context.Context) (V, error)
	Len(context.Context) (int64, error)
	All(context.Context) iter.Seq2[V, error]
}

// listModel is the items from front to back, and a supply of them.
type listModel[V any] struct {
	items []V
	value func() V
	batch int // the most items of one call
}

// listEnd is the methods of one end of a list.
type listEnd[V any] struct {
	front        bool
	push         func(context.Context, ...V) error
	pop, waitPop func(context.Context) (V, error)
	popMany      func(context.Context, int) ([]V, error)
}

func reversed[V any](items []V) []V {
	items = append([]V{}, items...)
	slices.Reverse(items)
	return items
}

func (m *listModel[V]) push(front bool, values []V) {
	if front {
		m.items = append(reversed(values), m.items...)
	} else {
		m.items = append(m.items, values...)
	}
}

func (m *listModel[V]) pop(front bool, n int) (popped []V) {
	n = min(n, len(m.items))
	if front {
		popped = append([]V{}, m.items[:n]...)
		m.items = m.items[n:]
	} else {
		popped = reversed(m.items[len(m.items)-n:])
		m.items = m.items[:len(m.items)-n]
	}
	return popped
}

func listSteps[V any](r *run, m *listModel[V], ends ...listEnd[V]) map[string]func() {
	return map[string]func(){
		"Push": func() {
			end := pick(r, ends...)
			values := some(r, pick(r, 2, 9, m.batch), m.value)
			r.ok(end.push(r.ctx, values...))
			m.push(end.front, values)
		},
		"Pop": func() {
			end := pick(r, ends...)
			if want := m.pop(end.front, 1); len(want) == 1 {
				got(pick(r, end.pop, end.waitPop)(r.ctx)).is(r, want[0])
			} else {
				r.fails(got(end.pop(r.ctx)).err, shard.ErrNotFound)
			}
		},
		"PopMany": func() {
			end := pick(r, ends...)
			n := r.IntN(pick(r, 2, 6, m.batch))
			got(end.popMany(r.ctx, n)).is(r, m.pop(end.front, n))
		},
		"WaitPop cancelled": func() {
			ctx, cancel := context.WithCancel(r.ctx)
			cancel()
			r.fails(got(pick(r, ends...).waitPop(ctx)).err, context.Canceled)
		},
	}
}

func listKind[R listRepository[V], V any](value func(*run) V, segment int64, batch int) kind[R] {
	return func(r *run) func(R) machine {
		m := &listModel[V]{items: []V{}, value: func() V { return value(r) }, batch: batch}
		return func(repo R) machine {
			steps := listSteps(r, m,
				listEnd[V]{true, repo.PushFront, repo.PopFront, repo.WaitPopFront, repo.PopFrontMany},
				listEnd[V]{false, repo.PushBack, repo.PopBack, repo.WaitPopBack, repo.PopBackMany})
			steps["Len"] = func() { got(repo.Len(r.ctx)).is(r, int64(len(m.items))) }
			return machine{
				steps: steps,
				compare: func() {
					got(collect(repo.All(r.ctx))).is(r, m.items)
					if stats := got(repo.Stats(r.ctx)).must(r); stats.Entries != int64(len(m.items)) || stats.LargestShard > segment {
						r.Fatalf("%s: Stats = %+v, want %d entries in segments of %d", r.step, stats, len(m.items), segment)
					}
				},
				write: func() error { return repo.PushBack(r.ctx, m.value()) },
				clear: func() {
					r.ok(repo.Clear(r.ctx))
					m.items = []V{}
				},
				repo: repo,
			}
		}
	}
}

func TestListOfRecords(t *testing.T) {
	conform(t, whole(OpenJobs, JobsV1, listKind[*Jobs](note, 3, 20)))
}

func TestListWithASegmentForEachItem(t *testing.T) {
	line := func(r *run) string { return string(filler(r, 200)) }
	conform(t, whole(OpenLines, LinesV1, listKind[*Lines](line, 1, 6)))
}

func TestListInLargeBatches(t *testing.T) {
	conform(t, whole(OpenSamples, SamplesV1, listKind[*Samples](signed, 4096, 2500)))
}

func TestPartitionedList(t *testing.T) {
	conform(t, daily(OpenDailyJobs, DailyJobsV1, listKind[*DailyJobsPartition](note, 3, 20)))
}
