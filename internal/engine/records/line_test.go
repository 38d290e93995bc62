package records

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

// inBubble runs a test on a fake clock, and checks that it leaves no line behind.
func inBubble(t *testing.T, test func(*testing.T, *lines)) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		ls := &lines{byID: map[lineID]*line{}}
		test(t, ls)
		if len(ls.byID) > 0 {
			t.Errorf("%d lines are left", len(ls.byID))
		}
	})
}

// inTurn runs attempt in a ticket's turns until it reports true.
func inTurn(ctx context.Context, ls *lines, attempt func() bool) error {
	own := &ticket{}
	defer ls.leave(own)
	for {
		if err := ls.takeTurn(ctx, own); err != nil || attempt() {
			return err
		}
	}
}

func TestTurnsGoInTheOrderOfArrival(t *testing.T) {
	inBubble(t, func(t *testing.T, ls *lines) {
		var order []int
		var group sync.WaitGroup
		for i := range 6 {
			group.Go(func() {
				patience := time.Hour
				var want error
				if i == 3 {
					patience = time.Millisecond
					want = context.DeadlineExceeded
				}
				ctx, cancel := context.WithTimeout(t.Context(), patience)
				defer cancel()
				err := inTurn(ctx, ls, func() bool {
					order = append(order, i)
					time.Sleep(usualTurn / 2)
					return true
				})
				if !errors.Is(err, want) {
					t.Errorf("caller %d got %v, want %v", i, err, want)
				}
			})
			synctest.Wait()
		}
		group.Wait()
		if want := []int{0, 1, 2, 4, 5}; !slices.Equal(order, want) {
			t.Errorf("the order is %v, want %v", order, want)
		}
	})
}

func TestAStuckLineIsUnderWayWithinTwoTurns(t *testing.T) {
	inBubble(t, func(t *testing.T, ls *lines) {
		const callers = 500
		var started atomic.Int64
		var group sync.WaitGroup
		for range callers {
			group.Go(func() {
				_ = inTurn(t.Context(), ls, func() bool {
					started.Add(1)
					time.Sleep(time.Hour)
					return true
				})
			})
		}
		time.Sleep(2 * usualTurn)
		if n := started.Load(); n != callers {
			t.Errorf("%d of %d callers have started", n, callers)
		}
		group.Wait()
	})
}

func TestASlowCallerIsNotStarvedByQuickOnes(t *testing.T) {
	inBubble(t, func(t *testing.T, ls *lines) {
		var record atomic.Int64
		var group sync.WaitGroup
		for i := range 20 {
			duration := time.Millisecond + time.Duration(i%2)*3*usualTurn
			group.Go(func() {
				for range 10 {
					attempts := 0
					_ = inTurn(t.Context(), ls, func() bool {
						attempts++
						old := record.Load()
						time.Sleep(duration)
						return record.CompareAndSwap(old, old+1)
					})
					if attempts > 6 {
						t.Errorf("a change that takes %v needed %d attempts", duration, attempts)
					}
				}
			})
		}
		group.Wait()
	})
}
