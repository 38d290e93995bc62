package conformance

import (
	"context"
	"iter"
	"maps"
	"math"
	"slices"
	"testing"

	"github.com/shardgen/shardgen/runtime/shard"
)

// idSet is a bitmap, or a combination of several.
type idSet interface {
	Len(context.Context) (int64, error)
	All(context.Context) iter.Seq2[uint64, error]
}

type bitmapRepository interface {
	collection
	idSet
	Set(context.Context, uint64, bool) error
	Get(context.Context, uint64) (bool, error)
	SetMany(context.Context, iter.Seq2[uint64, bool]) error
	GetMany(context.Context, []uint64) ([]bool, error)
}

// flagID draws ids at the start, across the edge of a shard, far out, and near the end.
func flagID(r *run) uint64 {
	return pick[uint64](r, 0, 490, 192_329_230_202, math.MaxInt64-110) + r.Uint64N(30)
}

func (r *run) holds(set idSet, ids map[uint64]bool) {
	r.Helper()
	got(collect(set.All(r.ctx))).is(r, append([]uint64{}, slices.Sorted(maps.Keys(ids))...))
	got(set.Len(r.ctx)).is(r, int64(len(ids)))
}

func bitmapKind[R bitmapRepository](r *run) func(R) machine {
	ids, id := map[uint64]bool{}, func() uint64 { return flagID(r) }
	set := func(id uint64, flag bool) (uint64, bool) {
		ids[id] = true
		if !flag {
			delete(ids, id)
		}
		return id, flag
	}
	judge := func(r *run, id uint64, flag bool) { got(flag, nil).is(r, ids[id]) }
	// runs yields stretches of neighbours, which may overlap.
	runs := func(yield func(uint64, bool) bool) {
		for _, first := range some(r, 5, id) {
			flag := r.IntN(2) == 0
			for i := range pick[uint64](r, 1, 2, 32, 33, 70) {
				if !yield(set(first+i, flag)) {
					return
				}
			}
		}
	}
	return func(repo R) machine {
		return machine{
			steps: map[string]func(){
				"Set": func() {
					id, flag := set(id(), r.IntN(2) == 0)
					r.ok(repo.Set(r.ctx, id, flag))
				},
				"Get": func() {
					id := id()
					got(repo.Get(r.ctx, id)).is(r, ids[id])
				},
				"SetMany": func() { r.ok(repo.SetMany(r.ctx, runs)) },
				"GetMany": func() { eachFlag(r, some(r, pick(r, 3, 200), id), repo.GetMany, judge) },
				"the last id": func() {
					id, flag := set(math.MaxInt64-1, r.IntN(2) == 0)
					r.ok(repo.Set(r.ctx, id, flag))
					r.fails(repo.Set(r.ctx, id+1, flag), shard.ErrOutOfRange)
					r.fails(got(repo.Get(r.ctx, pick(r, id+1, math.MaxUint64))).err, shard.ErrOutOfRange)
				},
			},
			compare: func() {
				r.holds(repo, ids)
				got(got(repo.Stats(r.ctx)).must(r).Entries, nil).is(r, int64(len(ids)))
			},
			write: func() error { return repo.Set(r.ctx, id(), true) },
			clear: func() {
				r.ok(repo.Clear(r.ctx))
				clear(ids)
			},
			repo:   repo,
			lastID: func() int64 { return int64(greatest(ids)) },
		}
	}
}

func TestBitmap(t *testing.T) { conform(t, whole(OpenFlags, FlagsV1, bitmapKind[*Flags])) }

func TestPartitionedBitmap(t *testing.T) {
	conform(t, daily(OpenDailyFlags, DailyFlagsV1, bitmapKind[*DailyFlagsPartition]))
}

func TestBitmapOperations(t *testing.T) {
	t.Parallel()
	everywhere(t, func(r *run) {
		flags := got(OpenDailyFlags(r.ctx, r.rdb, DailyFlagsV1)).must(r)
		operands := fillOperands(r, flags.In, flagID, []int{2, 5, 100, 200}, func(p *DailyFlagsPartition, ids []uint64) error {
			return p.SetMany(r.ctx, maps.All(setOf(ids)))
		})
		r.combinations(len(operands), func(chosen []int) {
			partitions, models := choose(operands, chosen)
			union := map[uint64]bool{}
			intersection := map[uint64]bool{}
			difference := map[uint64]bool{}
			holders := map[uint64]int{}
			for _, ids := range models {
				for id := range ids {
					holders[id]++
				}
			}
			for id, n := range holders {
				union[id] = true
				if n == len(models) {
					intersection[id] = true
				}
				if n == 1 && models[0][id] {
					difference[id] = true
				}
			}
			r.holds(flags.Union(partitions...), union)
			r.holds(flags.Intersect(partitions...), intersection)
			r.holds(flags.Difference(partitions...), difference)
		})
	})
}
