package failures

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/runtime/shard"
)

// sharing counts the commands that went out in pipelines.
type sharing struct{ commands atomic.Int64 }

func (*sharing) DialHook(next redis.DialHook) redis.DialHook          { return next }
func (*sharing) ProcessHook(next redis.ProcessHook) redis.ProcessHook { return next }

func (s *sharing) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return func(ctx context.Context, commands []redis.Cmder) error {
		s.commands.Add(int64(len(commands)))
		return next(ctx, commands)
	}
}

func TestSharedPipelinesApplyEachWriteAtMostOnce(t *testing.T) {
	t.Parallel()
	const callers, rounds = 32, 40
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		ctx := t.Context()
		proxy := redistest.NewProxy(t)
		shared := new(sharing)
		flaky := proxy.Client(rdb)
		totals := open(t, flaky, OpenTotals, shard.WithAutoPipeline())
		check(t, totals.SetMany(ctx, each(ids(callers, 1), int64(0))))
		flaky.AddHook(shared)
		forbidRepeats(t, proxy)
		for _, nth := range []int{50, 200, 400, 600} {
			proxy.Drop(nthWrite(nth))
		}
		var unknown atomic.Int64
		var wg sync.WaitGroup
		for key := range uint64(callers) {
			wg.Go(func() {
				var sure, doubtful int64 // Each round adds a bit of its own, so a second application carries.
				for round := range rounds {
					switch _, err := totals.Incr(ctx, key, 1<<round); {
					case err == nil:
						sure |= 1 << round
					case errors.Is(err, shard.ErrOutcomeUnknown):
						doubtful |= 1 << round
						unknown.Add(1)
					default:
						t.Error(err)
					}
					if got, err := totals.Get(ctx, key); err != nil || got&^doubtful != sure {
						t.Errorf("key %d holds %b, %v, want %b and at most %b", key, got, err, sure, doubtful)
						return
					}
				}
			})
		}
		wg.Wait()
		if unknown.Load() == 0 || shared.commands.Load() < callers*rounds/2 {
			t.Errorf("%d writes were in doubt, and %d commands shared a pipeline", unknown.Load(), shared.commands.Load())
		}
	})
}

func TestACallerThatLeavesTheLineWritesNothing(t *testing.T) {
	t.Parallel()
	rdb := redistest.Start(t).Client()
	proxy := redistest.NewProxy(t)
	totals := open(t, proxy.Client(rdb), OpenTotals, shard.WithAutoPipeline())
	check(t, totals.Set(t.Context(), 1, 1))

	var wg sync.WaitGroup
	var held []*redistest.Fault
	for range 3 { // so that every flight is out
		fault := proxy.Hold(redistest.Named("HMGET"))
		wg.Go(func() { _, _ = totals.Get(t.Context(), 1) })
		<-fault.Applied()
		held = append(held, fault)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	err := totals.Set(ctx, 1, 2)
	for _, fault := range held {
		fault.Release()
	}
	wg.Wait()
	if !errors.Is(err, context.DeadlineExceeded) || errors.Is(err, shard.ErrOutcomeUnknown) {
		t.Errorf("the write gave %v, want the context's error alone", err)
	}
	if got, err := totals.Get(t.Context(), 1); got != 1 || err != nil {
		t.Errorf("read %d, %v, want the old value", got, err)
	}
}
