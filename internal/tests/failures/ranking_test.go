package failures

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/redis/go-redis/v9"
	"golang.org/x/sync/errgroup"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/internal/testkit/slow"
	"github.com/shardgen/shardgen/runtime/shard"
)

type (
	score  = shard.Entry[uint64, int64]
	scores map[uint64]int64
)

type ranked interface {
	Set(context.Context, uint64, int64) error
	Incr(context.Context, uint64, int64) (int64, error)
	Remove(context.Context, uint64) (bool, error)
	Top(context.Context, int) ([]score, error)
	Bottom(context.Context, int) ([]score, error)
}

func lowestFirst(a, b score) int {
	return cmp.Or(cmp.Compare(a.Value, b.Value), cmp.Compare(a.Key, b.Key))
}

func highestFirst(a, b score) int {
	return cmp.Or(cmp.Compare(b.Value, a.Value), cmp.Compare(a.Key, b.Key))
}

func (s scores) sorted(order func(a, b score) int) []score {
	all := make([]score, 0, len(s))
	for key, value := range s {
		all = append(all, score{Key: key, Value: value})
	}
	slices.SortFunc(all, order)
	return all
}

// change sets a member to value, moves it there by a rise or a fall, or removes it.
func (s scores) change(ctx context.Context, r ranked, random *rand.Rand, key uint64, value int64) error {
	old := s[key]
	s[key] = value
	switch random.IntN(5) {
	case 0:
		delete(s, key)
		return errOf(r.Remove(ctx, key))
	case 1, 2:
		return errOf(r.Incr(ctx, key, value-old))
	}
	return r.Set(ctx, key, value)
}

// expectEnd compares an end with a full sort, which it returns.
func (s scores) expectEnd(t *testing.T, end func(context.Context, int) ([]score, error), order func(a, b score) int, n int) []score {
	t.Helper()
	got, err := end(t.Context(), n)
	check(t, err)
	all := s.sorted(order)
	if want := all[:min(n, len(all))]; !slices.Equal(got, want) {
		t.Fatalf("the end is %v, want %v", got, want)
	}
	return all
}

func (s scores) expect(t *testing.T, r ranked) {
	t.Helper()
	s.expectEnd(t, r.Top, highestFirst, podiumKeep)
	s.expectEnd(t, r.Bottom, lowestFirst, podiumKeep)
}

func TestMemoryOfARanking(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	ctx := t.Context()
	rdb := measurable(t)
	random := rand.New(rand.NewPCG(4, 4))
	model := make(scores, million)
	var league *League
	used := redistest.UsedMemory(t, rdb, func() {
		league = open(t, rdb, OpenLeague)
		check(t, league.SetMany(ctx, func(yield func(uint64, int64) bool) {
			for id := range uint64(million) {
				model[id] = int64(random.Uint32())
				if !yield(id, model[id]) {
					return
				}
			}
		}))
	})
	expectMemory(t, used, million, 12, league.Stats)

	// The 400 best are more than an end holds, so their falls force it to refill.
	for _, writers := range []int{1, 8} {
		all := model.expectEnd(t, league.Top, highestFirst, 100)
		var group errgroup.Group
		shares := make([]scores, writers)
		for w := range shares {
			shares[w] = scores{}
			var keys []uint64
			for i := w; i < 800; i += writers {
				key := all[i+i/400*i*1000].Key
				keys = append(keys, key)
				shares[w][key] = model[key]
				delete(model, key)
			}
			group.Go(func() error { return shares[w].shake(ctx, league, keys, all[50].Value) })
		}
		check(t, group.Wait())
		for _, share := range shares {
			maps.Copy(model, share)
		}
	}
	model.expectEnd(t, league.Top, highestFirst, 100)
}

// shake changes each key, one in twenty to a score near high, and now and then reads the top.
func (s scores) shake(ctx context.Context, r ranked, keys []uint64, high int64) (err error) {
	random := rand.New(rand.NewPCG(keys[0], 5))
	for i := 0; i < len(keys) && err == nil; i++ {
		value := int64(random.Uint32())
		if random.IntN(20) == 0 {
			value = high + random.Int64N(5)
		}
		err = s.change(ctx, r, random, keys[i], value)
		if err == nil && i%50 == 0 {
			err = errOf(r.Top(ctx, 10))
		}
	}
	return err
}

// podiumKeep is the keep of Podium.
const podiumKeep = 5

// agrees checks an end against the members that only the caller writes, all of which own reports.
func (s scores) agrees(end []score, order func(a, b score) int, own func(uint64) bool) error {
	if len(end) != podiumKeep || !slices.IsSortedFunc(end, order) {
		return fmt.Errorf("the end %v is short or out of order", end)
	}
	want := slices.DeleteFunc(s.sorted(order), func(e score) bool { return order(e, end[podiumKeep-1]) > 0 })
	if got := slices.DeleteFunc(slices.Clone(end), func(e score) bool { return !own(e.Key) }); !slices.Equal(got, want) {
		return fmt.Errorf("the end %v holds %v of one writer's, want %v", end, got, want)
	}
	return nil
}

func TestEndsReflectEachWriteInARace(t *testing.T) {
	t.Parallel()
	const writers, members = 6, 8
	writes := slow.Size(50, 150)
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		ctx := t.Context()
		podium := open(t, rdb, OpenPodium)
		// These never change, so that both ends are always full.
		model := scores{1000: 15, 1001: 15, 1002: 15, 1003: 15, 1004: 15}
		check(t, podium.SetMany(ctx, maps.All(model)))
		var group errgroup.Group
		shares := make([]scores, writers)
		for w := range uint64(writers) {
			shares[w] = scores{}
			group.Go(func() (err error) {
				random := rand.New(rand.NewPCG(w, 6))
				own := func(key uint64) bool { return key/members == w }
				look := func(read func(context.Context, int) ([]score, error), order func(a, b score) int) error {
					end, err := read(ctx, podiumKeep)
					return cmp.Or(err, shares[w].agrees(end, order, own))
				}
				for i := 0; i < writes && err == nil; i++ {
					err = cmp.Or(shares[w].change(ctx, podium, random, w*members+random.Uint64N(members), random.Int64N(30)),
						look(podium.Top, highestFirst), look(podium.Bottom, lowestFirst))
				}
				return err
			})
		}
		check(t, group.Wait())
		for _, share := range shares {
			maps.Copy(model, share)
		}
		model.expect(t, podium)
	})
}
