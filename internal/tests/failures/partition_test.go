package failures

import (
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
)

var monday = time.Date(2026, time.March, 2, 0, 0, 0, 0, time.UTC)

func TestTheNextDayIsSizedForASurge(t *testing.T) {
	t.Parallel()
	const usual, surge = 3000, 30_000 // The capacity is 5000.
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		ctx := t.Context()
		daily := open(t, rdb, OpenDaily)
		for i, want := range []struct {
			visitors, capacity int64
			over               bool
		}{{usual, 5000, false}, {surge, 5000, true}, {surge, surge * 3 / 2, false}} {
			// Two clients begin the day at once, with the same visitors.
			date := monday.AddDate(0, 0, i)
			keys := ids(uint64(want.visitors), 1)
			clients := []*Daily{daily, open(t, rdb, OpenDaily)}
			var added [2][]bool
			var group sync.WaitGroup
			for c, client := range clients {
				group.Go(func() {
					var err error
					added[c], err = client.In("shop", date).AddMany(ctx, keys)
					if err != nil {
						t.Error(err)
					}
				})
			}
			group.Wait()
			if told := trues(added[0]) + trues(added[1]); told != want.visitors {
				t.Errorf("day %d: %d visitors were new, want %d", i, told, want.visitors)
			}
			for _, client := range clients {
				stats, err := client.In("shop", date).Stats(ctx)
				check(t, err)
				if stats.Entries != want.visitors || stats.Capacity != want.capacity || stats.OverCapacity != want.over || (stats.Promoted > 0) != want.over {
					t.Errorf("day %d has %+v, want %+v", i, stats, want)
				}
			}
		}
		if stats, err := daily.Stats(ctx); stats.Partitions != 3 || stats.Entries != usual+2*surge || !stats.OverCapacity || err != nil {
			t.Errorf("the whole has %+v, %v", stats, err)
		}
		check(t, errOf(daily.In("blog", monday.AddDate(0, 0, 2)).Add(ctx, 1)))
		if stats, err := daily.In("blog", monday.AddDate(0, 0, 2)).Stats(ctx); stats.Capacity != 5000 || err != nil {
			t.Errorf("another site has %+v, %v, want the schema's capacity", stats, err)
		}
	})
}

func TestADayIsTheSameInEveryZone(t *testing.T) {
	t.Parallel()
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		ctx := t.Context()
		daily := open(t, rdb, OpenDaily)
		told := 0
		for _, minutes := range []int{-12 * 60, -210, 0, 345, 14 * 60} {
			for _, since := range []time.Duration{-1, 0, day / 2, day - 1, day} {
				added, err := daily.In("shop", monday.Add(since).In(time.FixedZone("", minutes*60))).Add(ctx, 7)
				check(t, err)
				if added {
					told++
				}
			}
		}
		want := []DailyKey{{"shop", monday.Add(-day)}, {"shop", monday}, {"shop", monday.Add(day)}}
		if got, err := daily.Partitions(ctx); told != 3 || !slices.Equal(got, want) || err != nil {
			t.Errorf("the visitor was new %d times, in %v, %v; want %v", told, got, err, want)
		}
	})
}

func TestAwkwardTenantsStayApart(t *testing.T) {
	t.Parallel()
	names := []string{"a:b", "a", "b", "{}", "*", "", "%", ",", "a,b", "\x00\xff"}
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		ctx := t.Context()
		pairs := open(t, rdb, OpenPairs)
		var tenants []PairsKey
		for _, owner := range names {
			for _, site := range names {
				check(t, errOf(pairs.In(owner, site).Add(ctx, uint64(len(tenants)))))
				tenants = append(tenants, PairsKey{owner, site})
			}
		}
		listed, err := pairs.Partitions(ctx)
		if len(listed) != len(tenants) || err != nil {
			t.Errorf("%d partitions are listed, %v, want %d", len(listed), err, len(tenants))
		}
		// Clearing each in turn must leave the later ones whole.
		for i, tenant := range tenants {
			p := pairs.In(tenant.Owner, tenant.Site)
			if got := collect(t, p.All(ctx)); !slices.Equal(got, []uint64{uint64(i)}) || !slices.Contains(listed, tenant) {
				t.Errorf("%q holds %v, want %d, or is not listed", tenant, got, i)
			}
			check(t, p.Clear(ctx))
		}
	})
}
