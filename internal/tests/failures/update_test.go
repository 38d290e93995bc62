package failures

import (
	"context"
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"golang.org/x/sync/errgroup"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
)

func addOne(n *int64) error {
	*n++
	return nil
}

func wantTotal(t *testing.T, totals *Totals, key uint64, want int64) {
	t.Helper()
	if got, err := totals.Get(t.Context(), key); got != want || err != nil {
		t.Errorf("the total is %d, %v, want %d", got, err, want)
	}
}

func TestUpdatesOfAHotKeyTakeTurns(t *testing.T) {
	t.Parallel()
	const goroutines, updates = 100, 5
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		totals := open(t, rdb, OpenTotals)
		check(t, totals.Set(t.Context(), 1, 0))
		attempts := make([]int, goroutines*updates)
		var group errgroup.Group
		for own := range slices.Chunk(attempts, updates) {
			group.Go(func() (err error) {
				for i := 0; i < updates && err == nil; i++ {
					_, err = totals.Update(t.Context(), 1, func(n *int64) error {
						own[i]++
						return addOne(n)
					})
				}
				return err
			})
		}
		check(t, group.Wait())
		wantTotal(t, totals, 1, goroutines*updates)
		sum := 0
		for _, n := range attempts {
			sum += n
		}
		// Each takes one attempt, unless the machine stalls for so long that a turn runs out.
		if sum > 2*len(attempts) {
			t.Errorf("%d updates took %d attempts, and one of them %d", len(attempts), sum, slices.Max(attempts))
		}
	})
}

func TestAnUnrulyCallbackHoldsUpNoOtherUpdate(t *testing.T) {
	t.Parallel()
	totals := open(t, redistest.Start(t).Client(), OpenTotals)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	check(t, totals.SetMany(ctx, each(ids(10, 1), int64(0))))
	update := func(key uint64, change func(*int64) error) error { return errOf(totals.Update(ctx, key, change)) }
	// firstTime returns a callback that adds one, and before that runs act the first time.
	firstTime := func(act func() error) func(*int64) error {
		calls := 0
		return func(n *int64) error {
			calls++
			if calls == 1 {
				return errors.Join(act(), addOne(n))
			}
			return addOne(n)
		}
	}

	t.Run("panics", func(t *testing.T) {
		defer func() {
			if recover() == nil {
				t.Error("the panic was swallowed")
			}
			check(t, update(1, addOne))
			wantTotal(t, totals, 1, 1)
		}()
		check(t, update(1, func(*int64) error { panic("in the callback") }))
	})
	t.Run("blocks", func(t *testing.T) {
		const blocked = 50
		entered := make(chan struct{})
		resume := make(chan struct{})
		var group errgroup.Group
		for range blocked {
			group.Go(func() error {
				return update(2, firstTime(func() error {
					entered <- struct{}{}
					<-resume
					return nil
				}))
			})
		}
		for range blocked {
			<-entered
		}
		check(t, update(2, addOne))
		close(resume)
		check(t, group.Wait())
		wantTotal(t, totals, 2, blocked+1)
	})
	t.Run("updates its own key", func(t *testing.T) {
		check(t, update(3, firstTime(func() error { return update(3, addOne) })))
		wantTotal(t, totals, 3, 2)
	})
	t.Run("updates another key", func(t *testing.T) {
		var group errgroup.Group
		for _, keys := range slices.Repeat([][2]uint64{{4, 5}, {5, 4}}, 10) {
			group.Go(func() error { return update(keys[0], firstTime(func() error { return update(keys[1], addOne) })) })
		}
		check(t, group.Wait())
		wantTotal(t, totals, 4, 20)
		wantTotal(t, totals, 5, 20)
	})
	t.Run("spoils each of its attempts", func(t *testing.T) {
		endless, stop := context.WithCancel(ctx)
		entered := make(chan struct{}, 1)
		var group errgroup.Group
		group.Go(func() error {
			return errOf(totals.Update(endless, 6, func(n *int64) error {
				select {
				case entered <- struct{}{}:
				default:
				}
				return errors.Join(errOf(totals.Incr(endless, 6, 1000)), addOne(n))
			}))
		})
		<-entered
		for range 10 {
			check(t, update(6, addOne))
		}
		stop()
		wantError(t, "Update", group.Wait(), context.Canceled)
	})
}

func TestUpdatesFailTogetherInAnOutage(t *testing.T) {
	t.Parallel()
	const goroutines = 40
	server := redistest.Start(t)
	totals := open(t, server.Client(), OpenTotals)
	server.Stop()
	// One after another they would take two minutes.
	ctx, cancel := context.WithTimeout(t.Context(), 40*time.Second)
	defer cancel()
	var group errgroup.Group
	for range goroutines {
		group.Go(func() error {
			if _, err := totals.Update(ctx, 1, addOne); err == nil || ctx.Err() != nil {
				t.Errorf("Update gave %v, want the outage before the deadline", err)
			}
			return nil
		})
	}
	check(t, group.Wait())
}
