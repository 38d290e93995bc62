package conformance

import (
	"context"
	"errors"
	"flag"
	"iter"
	"maps"
	"math"
	"math/rand/v2"
	"net/netip"
	"reflect"
	"runtime/debug"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/internal/testkit/slow"
	"github.com/shardgen/shardgen/runtime/shard"
)

var seed = flag.Uint64("seed", 1, "the seed of the random operations and moves")

func TestMain(m *testing.M) {
	// The embedded server makes a Lua machine for each script. With so small a heap, the default
	// setting would spend most of the time collecting them.
	debug.SetGCPercent(800)
	redistest.MainParallel(m)
}

// subject starts an empty model of one collection, and returns a function that opens the collection
// and ties it to that model.
type subject func(r *run) func(options ...shard.Option) machine

// kind starts an empty model, and returns a function that ties a repository or a partition to it.
type kind[R any] func(r *run) func(R) machine

// opener is a generated Open function.
type opener[V, R any] = func(context.Context, redis.UniversalClient, V, ...shard.Option) (R, error)

// whole makes a subject of a collection that has no partitions.
func whole[V, R any](open opener[V, R], version V, k kind[R]) subject {
	return func(r *run) func(...shard.Option) machine {
		tie := k(r)
		return func(options ...shard.Option) machine {
			return tie(got(open(r.ctx, r.rdb, version, options...)).must(r))
		}
	}
}

// collection is what every repository and every partition has.
type collection interface {
	Clear(context.Context) error
	Maintain(context.Context, ...shard.MoveOption) error
	Stats(context.Context) (shard.Stats, error)
}

// machine is an open repository beside its model. Each function works on both.
type machine struct {
	steps   map[string]func() // one random operation each, with its result compared
	compare func()            // the whole content; it only reads
	write   func() error      // any write, without the model
	clear   func()
	repo    collection

	lastID    func() int64   // of a kind that routes by range: the greatest id in the model, or 0
	partition func() machine // of a partitioned collection: any one of them
}

// run is one subject on one server.
type run struct {
	*testing.T
	*rand.Rand
	ctx  context.Context
	rdb  redis.UniversalClient
	step string // for messages
}

// newRun draws from one of the seed's streams of random numbers, and reports the seed if the test fails.
func newRun(t *testing.T, rdb redis.UniversalClient, stream uint64) *run {
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("to repeat these operations, use -seed=%d and %s=%s", *seed, slow.Variable, slow.Size("0", "1"))
		}
	})
	return &run{T: t, Rand: rand.New(rand.NewPCG(*seed, stream)), ctx: t.Context(), rdb: rdb, step: "the result"}
}

// conform runs the suite on every kind of server, in parallel with other tests. The options are those
// that create the stores.
func conform(t *testing.T, s subject, options ...shard.Option) {
	t.Parallel()
	options = append([]shard.Option{shard.WithGracePeriod(grace)}, options...)
	redistest.Each(t, func(t *testing.T, rdb redis.UniversalClient) {
		r := newRun(t, rdb, uint64(len(t.Name())))
		open, openOther := s(r), s(r)
		first, second := open(options...), open(options...)
		other := openOther(append(slices.Clip(options), shard.WithNamespace("a:{b}*"))...)
		r.step = "empty"
		first.compare()
		storage := r.storage(first)

		r.walk(slow.Size(8, 40), other)
		sweep := r.retire(other, "a%3A")
		r.walk(slow.Size(25, 150), first, second)
		r.leaveStorage(first, storage)
		r.walk(slow.Size(25, 150), second, first)
		sweep()
		r.step = "another namespace"
		other.compare()

		r.leaveMoving(second)
		r.step = "read-only"
		reader := open(shard.ReadOnly())
		r.fails(reader.write(), shard.ErrReadOnly)
		r.fails(reader.repo.Maintain(r.ctx), shard.ErrReadOnly)
		reader.compare()

		r.step = "Stats"
		stats, err := first.repo.Stats(r.ctx)
		r.ok(err)
		if stats.Promoted != 0 || stats.Version != 1 {
			r.Fatalf("Stats = %+v, want version 1 and no promoted shard", stats)
		}

		r.step = "Clear"
		first.clear()
		second.compare()
		other.compare()
		r.walk(slow.Size(8, 60), second, first)
	})
}

// walk takes random steps on clients of one store, and now and then compares everything. Maintain
// and moves come between them at random, and must change nothing that a model knows.
func (r *run) walk(steps int, clients ...machine) {
	for i := range steps {
		m := pick(r, clients...)
		r.step = pick(r, slices.Sorted(maps.Keys(m.steps))...)
		m.steps[r.step]()
		if r.IntN(20) == 0 {
			r.step = "Maintain after " + r.step
			r.ok(pick(r, clients...).repo.Maintain(r.ctx))
		}
		moved := m.moves() && r.IntN(30) == 0
		if moved {
			r.move(m)
		}
		if moved && r.IntN(2) == 0 || i%50 == 49 || i == steps-1 {
			r.step = "comparing after " + r.step
			pick(r, clients...).compare()
		}
	}
}

func (r *run) ok(err error) {
	r.Helper()
	r.fails(err, nil)
}

func (r *run) fails(err, want error) {
	r.Helper()
	if !errors.Is(err, want) {
		r.Fatalf("%s: error = %v, want %v", r.step, err, want)
	}
}

// near allows a count to be off by a share of the true one, rounded up.
func (r *run) near(count, want int64, tolerance float64) {
	r.Helper()
	if math.Abs(float64(count-want)) > math.Ceil(tolerance*float64(want)) {
		r.Fatalf("%s: count = %d, want %d within %v%%", r.step, count, want, 100*tolerance)
	}
}

// result is what a call returned.
type result[T any] struct {
	value T
	err   error
}

func got[T any](value T, err error) result[T] { return result[T]{value, err} }

// must returns the value of a call that has to succeed.
func (res result[T]) must(r *run) T {
	r.Helper()
	r.ok(res.err)
	return res.value
}

func (res result[T]) is(r *run, want T) {
	r.Helper()
	if reflect.DeepEqual(want, res.must(r)) {
		return // far sooner than Diff, for long values
	}
	if diff := cmp.Diff(want, res.value, cmpopts.EquateComparable(netip.Addr{})); diff != "" {
		r.Fatalf("%s (-model +store):\n%s", r.step, diff)
	}
}

// isOr expects want where present is true, and the error absent elsewhere.
func (res result[T]) isOr(r *run, want T, present bool, absent error) {
	r.Helper()
	if present {
		res.is(r, want)
	} else {
		r.fails(res.err, absent)
	}
}

func pick[T any](r *run, choices ...T) T { return choices[r.IntN(len(choices))] }

// some returns up to limit draws, so with repeats.
func some[T any](r *run, limit int, draw func() T) []T {
	drawn := make([]T, r.IntN(limit+1))
	for i := range drawn {
		drawn[i] = draw()
	}
	return drawn
}

func collect[T any](all iter.Seq2[T, error]) ([]T, error) {
	list := []T{}
	for item, err := range all {
		if err != nil {
			return nil, err
		}
		list = append(list, item)
	}
	return list, nil
}
