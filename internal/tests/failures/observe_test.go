package failures

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/runtime/shard"
)

type callerKey struct{}

func TestEachCallIsOneEvent(t *testing.T) {
	t.Parallel()
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		ctx := context.WithValue(t.Context(), callerKey{}, "caller")
		var events []shard.Event
		observed := shard.WithObserver(func(ctx context.Context, e shard.Event) {
			if ctx.Value(callerKey{}) == nil {
				t.Errorf("%s.%s came without the caller's context", e.Collection, e.Operation)
			}
			events = append(events, e)
		})
		// saw takes the error of the call that was just made.
		saw := func(want string, err error) {
			t.Helper()
			if len(events) != 1 {
				t.Fatalf("%s gave the events %v", want, events)
			}
			e := events[0]
			events = nil
			got := fmt.Sprint(strings.TrimSuffix(e.Collection+"/"+e.Partition, "/"), " ", e.Operation, " ", e.Items)
			if got != want || e.Duration <= 0 || !errors.Is(e.Err, err) {
				t.Errorf("got %q after %v with the error %v, want %q with %v", got, e.Duration, e.Err, want, err)
			}
		}
		three := ids(3, 1)

		totals := open(t, rdb, OpenTotals, observed)
		saw("Totals Get 1", errOf(totals.Get(ctx, 0)))
		saw("Totals Set 1", totals.Set(ctx, 0, 1))
		saw("Totals SetIfAbsent 1", errOf(totals.SetIfAbsent(ctx, 0, 1)))
		saw("Totals Update 1", errOf(totals.Update(ctx, 0, func(*int64) error { return io.EOF })))
		saw("Totals Incr 1", errOf(totals.Incr(ctx, 0, 1)))
		saw("Totals SetMany 500", totals.SetMany(ctx, each(ids(500, 1), int64(1))))
		saw("Totals GetMany 3", errOf(totals.GetMany(ctx, three)))
		saw("Totals DeleteMany 3", errOf(totals.DeleteMany(ctx, three)))
		saw("Totals All 497", drain(totals.All(ctx)))
		saw("Totals Len 0", errOf(totals.Len(ctx)))
		saw("Totals Stats 0", errOf(totals.Stats(ctx)))
		saw("Totals Reshard 0", totals.Reshard(ctx, shard.Capacity(512)))
		saw("Totals Migrate 0", totals.Migrate(ctx))
		saw("Totals Maintain 0", totals.Maintain(ctx))
		saw("Totals Clear 0", totals.Clear(ctx))
		saw("Sessions SetFor 1", open(t, rdb, OpenSessions, observed).SetFor(ctx, 0, 1, time.Minute))

		seats := open(t, rdb, OpenSeats, observed)
		saw("Seats Set 1", seats.Set(ctx, 100_000, Visit{}))
		saw("Seats SetField 1", seats.SetCount(ctx, 0, 1))
		saw("Seats Get 1", errOf(seats.GetCount(ctx, 0)))
		saw("Seats Incr 1", errOf(seats.IncrCount(ctx, 0, 1)))
		saw("Seats CountBy 0", errOf(seats.CountByCountry(ctx)))
		saw("Seats CountByOf 3", errOf(seats.CountByCountryOf(ctx, three)))
		saw("Seats MaxID 0", errOf(seats.MaxID(ctx)))

		badges := open(t, rdb, OpenBadges, observed)
		saw("Badges AddMany 3", errOf(badges.AddMany(ctx, three)))
		saw("Badges Remove 1", errOf(badges.Remove(ctx, 0)))
		saw("Badges All 2", drain(badges.All(ctx)))
		saw("Callers EstimateLen 0", errOf(open(t, rdb, OpenCallers, observed).EstimateLen(ctx)))
		saw("Sketch Add 1", open(t, rdb, OpenSketch, observed).Add(ctx, uuid.Max))

		active := open(t, rdb, OpenActive, observed)
		day := active.In(time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC))
		saw("Active/2026-03-01 Set 1", day.Set(ctx, 1, true))
		saw("Active/2026-03-01 GetMany 3", errOf(day.GetMany(ctx, three)))
		saw("Active Partitions 0", errOf(active.Partitions(ctx)))

		scraps := open(t, rdb, OpenScraps, observed)
		saw("Scraps Put 1", scraps.Put(ctx, "a", strings.NewReader(strings.Repeat(longNote, 20))))
		saw("Scraps Get 1", errOf(scraps.Get(ctx, "a")))

		profiles := open(t, rdb, OpenProfiles, observed)
		saw("Profiles SetProperties 1", profiles.SetAge(ctx, 1, 30))
		saw("Profiles Get 1", errOf(profiles.Get(ctx, 1)))

		podium := open(t, rdb, OpenPodium, observed)
		saw("Podium SetMany 3", podium.SetMany(ctx, each(three, int64(1))))
		saw("Podium Set 1", podium.Set(ctx, 0, 2))
		saw("Podium Top 3", errOf(podium.Top(ctx, 5)))

		jobs := open(t, rdb, OpenJobs, observed)
		saw("Jobs PushBack 3", jobs.PushBack(ctx, three...))
		saw("Jobs WaitPopFront 1", errOf(jobs.WaitPopFront(ctx)))
		saw("Jobs PopBackMany 2", errOf(jobs.PopBackMany(ctx, 5)))
	})
}

func TestAnObserverAddsNoAllocation(t *testing.T) {
	rdb := redistest.Start(t).Client()
	var allocations []float64
	for _, options := range [][]shard.Option{nil, {shard.WithObserver(func(context.Context, shard.Event) {})}} {
		totals := open(t, rdb, OpenTotals, options...)
		check(t, totals.Set(t.Context(), 1, 1))
		allocations = append(allocations, testing.AllocsPerRun(200, func() { check(t, errOf(totals.Get(t.Context(), 1))) }))
	}
	if slices.Min(allocations) != slices.Max(allocations) {
		t.Errorf("a Get allocates %v times without and with an observer", allocations)
	}
}
