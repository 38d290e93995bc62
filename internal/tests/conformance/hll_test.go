package conformance

import (
	"context"
	"maps"
	"testing"
)

// hllTolerance is nearly four standard errors.
const hllTolerance = 0.03

type hllRepository[K any] interface {
	collection
	Add(context.Context, K) error
	AddMany(context.Context, []K) error
	Len(context.Context) (int64, error)
}

func hllKind[R hllRepository[K], K comparable](key func(*run) K) kind[R] {
	return func(r *run) func(R) machine {
		seen := map[K]bool{}
		draw := func() K {
			k := key(r)
			seen[k] = true
			return k
		}
		return func(repo R) machine {
			checkLen := func() { r.near(got(repo.Len(r.ctx)).must(r), int64(len(seen)), hllTolerance) }
			return machine{
				steps: map[string]func(){
					"Add":     func() { r.ok(repo.Add(r.ctx, draw())) },
					"AddMany": func() { r.ok(repo.AddMany(r.ctx, some(r, pick(r, 3, 3, 600), draw))) },
					"Len":     checkLen,
				},
				compare: func() {
					checkLen()
					got(repo.Len(r.ctx)).is(r, got(repo.Stats(r.ctx)).must(r).Entries)
				},
				write: func() error { return repo.Add(r.ctx, key(r)) },
				clear: func() {
					r.ok(repo.Clear(r.ctx))
					clear(seen)
				},
				repo: repo,
			}
		}
	}
}

// visitor draws from enough ids to make a counter dense.
func visitor(r *run) uint64 { return pick(r, unsigned(r), r.Uint64N(20_000)) }

func TestHLLOfIntegers(t *testing.T) { conform(t, whole(OpenReach, ReachV1, hllKind[*Reach](visitor))) }

func TestHLLOfTexts(t *testing.T) {
	conform(t, whole(OpenSearches, SearchesV1, hllKind[*Searches](text)))
}

func TestPartitionedHLL(t *testing.T) {
	conform(t, daily(OpenDailyReach, DailyReachV1, hllKind[*DailyReachPartition](visitor)))
}

func TestHLLUnion(t *testing.T) {
	t.Parallel()
	everywhere(t, func(r *run) {
		reach := got(OpenDailyReach(r.ctx, r.rdb, DailyReachV1)).must(r)
		operands := fillOperands(r, reach.In, visitor, []int{3, 300, 8000, 12_000}, func(p *DailyReachPartition, ids []uint64) error {
			return p.AddMany(r.ctx, ids)
		})
		r.combinations(len(operands), func(chosen []int) {
			partitions, models := choose(operands, chosen)
			union := map[uint64]bool{}
			for _, ids := range models {
				maps.Copy(union, ids)
			}
			r.near(got(reach.Union(partitions...).Len(r.ctx)).must(r), int64(len(union)), hllTolerance)
		})
	})
}
