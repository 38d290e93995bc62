package upkeep

import (
	"fmt"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
)

func TestALongMoveShowsAndHoldsNothingUp(t *testing.T) {
	f, _ := start(t)
	c := f.crowded("long")
	k := keeperOf(f.rdb, Config{Rate: 1})
	stop := f.run(k)
	f.await(k, of("long", "collection_moved_entries_total"), 1)
	f.expect(k, series{of("long", "collection_moving"): 1})

	f.create("", mapSpec("new"), 3)
	f.await(k, of("new", "collection_last_success_timestamp_seconds"), 1)
	f.await(k, passes(succeeded), 3)
	f.expect(k, series{of("long", "collection_moving"): 1, of("long", "collection_entries"): 1000})
	if n := len(k.background); n != 1 {
		t.Errorf("%d visits are moving one collection", n)
	}

	stop()
	f.expect(k, series{of("long", "collection_errors_total"): 0})
	stats, err := c.Stats(t.Context())
	if err != nil || !stats.Moving || stats.Entries != 1000 {
		t.Fatalf("after the stop: %+v, %v", stats, err)
	}
	next := keeperOf(f.rdb, Config{})
	f.once(next, nil)
	f.expect(next, series{of("long", "collection_moving"): 0, of("long", "collection_entries"): 1000})
}

func TestMovesShareTheRateAndAreBounded(t *testing.T) {
	f, _ := start(t)
	for i := range maxBackground + 2 {
		f.crowded(fmt.Sprint("c", i))
	}
	k := keeperOf(f.rdb, Config{Rate: 1})
	began := time.Now()
	stop := f.run(k)
	f.await(k, of(fmt.Sprint("c", maxBackground), "collection_moving"), 1)
	time.Sleep(100 * time.Millisecond) // The last collection's move would begin by now.
	stop()
	f.expect(k, series{of(fmt.Sprint("c", maxBackground+1), "collection_moved_entries_total"): 0})

	var moved time.Duration
	_, collections := k.board.snapshot()
	for _, r := range collections {
		moved += time.Duration(r.moved) * time.Second
	}
	if reserved := k.pacer.free.Sub(began); reserved < moved {
		t.Errorf("the moves took %v of the rate's time for entries that need %v", reserved, moved)
	}
}

func TestAMoveWaitsForTheEntriesOfTheOthers(t *testing.T) {
	p := pacer{rate: 100}
	now := time.Now()
	for _, step := range []struct{ at, want time.Duration }{{0, 0}, {0, time.Second}, {time.Second, time.Second}, {time.Minute, 0}} {
		if wait := p.reserve(now.Add(step.at), 100); wait != step.want {
			t.Errorf("at %v: got a wait of %v, want %v", step.at, wait, step.want)
		}
	}
}

func TestACollectionThatIsDroppedDuringItsMoveStaysDropped(t *testing.T) {
	f, _ := start(t)
	f.crowded("c")
	k := keeperOf(f.rdb, Config{Rate: 200})
	f.run(k)
	f.await(k, of("c", "collection_moving"), 1)
	f.drop("c")
	for f.scrape(k)[of("c", "collection_moving")] == 1 {
		time.Sleep(10 * time.Millisecond)
	}
	f.await(k, passes(succeeded), f.scrape(k)[passes(succeeded)]+2)
	f.expect(k, series{of("c", "collection_errors_total"): absent})
	if keys := f.keys("*manifest"); len(keys) > 0 {
		t.Errorf("the move wrote %q", keys)
	}
}

func TestTheTimerOutlastsARestart(t *testing.T) {
	f, server := start(t)
	f.create("", mapSpec("c"), 3)
	f.do("save")
	rdb := redis.NewClient(&redis.Options{Addr: server.Addr, DialerRetries: 1, MaxRetries: -1})
	defer rdb.Close()
	k := keeperOf(rdb, Config{})
	f.run(k)
	f.await(k, passes(succeeded), 1)

	server.Stop()
	f.await(k, passes(failed), 1)
	f.expect(k, series{of("c", "collection_entries"): absent})
	f.await(k, of("c", "collection_last_success_timestamp_seconds"), 1)
	server.Restart()
	f.await(k, of("c", "collection_entries"), 3)
}
