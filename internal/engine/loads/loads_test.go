package loads

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/store"
)

var (
	keys  = []keytype.Key{{Text: "a"}}
	items = []int{0}
)

func sameToken(int) string { return "token" }

// taking is a loader that gives a result after some time, or "cancelled".
func taking(d time.Duration, result string) Loader[string] {
	return func(ctx context.Context, _ []int) ([]string, func() store.Failures) {
		select {
		case <-time.After(d):
			return []string{result}, nil
		case <-ctx.Done():
			return []string{"cancelled"}, nil
		}
	}
}

func get(ctx context.Context, g *Group[string], loader Loader[string]) (string, error) {
	call := g.Enter(keys)
	defer call.Leave()
	call.Share(ctx, items, sameToken, loader)
	result, err := call.Wait(ctx, 0)
	if err != nil {
		return "", err
	}
	return result, call.WaitForFill(ctx, 0)
}

func giveUp(t *testing.T, g *Group[string], loader Loader[string]) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Second)
	defer cancel()
	if _, err := get(ctx, g, loader); !errors.Is(err, context.DeadlineExceeded) {
		t.Fatalf("got %v", err)
	}
}

func TestALoadThatNoOneWaitsForIsCancelledInTheEnd(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var g Group[string]
		giveUp(t, &g, taking(time.Hour, "hung"))
		time.Sleep(Patience - 2*time.Second)
		giveUp(t, &g, taking(0, "a second load"))
		time.Sleep(time.Second)
		synctest.Wait()
		if len(g.slots) != 0 {
			t.Fatalf("%d keys are still busy", len(g.slots))
		}
	})
}

func TestASlowLoadGoesOnForItsCallersButTakesNoMore(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var g Group[string]
		giveUp(t, &g, taking(time.Hour, "slow"))
		patient := make(chan string)
		go func() {
			result, _ := get(t.Context(), &g, taking(0, "a second load"))
			patient <- result
		}()
		time.Sleep(Patience)
		if result, _ := get(t.Context(), &g, taking(0, "own")); result != "own" {
			t.Errorf("the late caller got %q", result)
		}
		if result := <-patient; result != "slow" {
			t.Errorf("the patient caller got %q", result)
		}
	})
}

func TestAnEndedLoadIsOnlyForTheCallsThatItOverlapped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var g Group[string]
		early := g.Enter(keys)
		defer early.Leave()
		_, _ = get(t.Context(), &g, taking(0, "first"))
		if result, _ := get(t.Context(), &g, taking(0, "second")); result != "second" {
			t.Errorf("a later call got %q", result)
		}
		early.Share(t.Context(), items, func(int) string { return "" }, taking(0, "third"))
		if result, _ := early.Wait(t.Context(), 0); result != "second" {
			t.Errorf("the early call got %q", result)
		}
	})
}
