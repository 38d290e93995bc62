package failures

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/runtime/shard"
)

const day = 24 * time.Hour

// keptUntil returns a past day, and the retention that ends its partitions at deadline.
func keptUntil(deadline time.Time) (time.Time, time.Duration) {
	end := deadline.Truncate(day).Add(-day)
	return end.Add(-time.Hour), deadline.Sub(end)
}

// partitionKeys lists every key but the collections' manifests and indexes.
func partitionKeys(t *testing.T, rdb redis.UniversalClient) []string {
	t.Helper()
	return slices.DeleteFunc(keysLike(t, rdb, "*"), func(key string) bool {
		return strings.HasSuffix(key, "::meta:manifest") || strings.HasSuffix(key, "::meta:partitions")
	})
}

func TestEveryKeyOfAPartitionHasItsDeadline(t *testing.T) {
	t.Parallel()
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		deadline := time.Now().Add(time.Hour).Truncate(time.Millisecond)
		date, retention := keptUntil(deadline)
		expect := func(after string) {
			keys := partitionKeys(t, rdb)
			if len(keys) < 14 {
				t.Fatalf("after %s there are only %q", after, keys)
			}
			for _, key := range keys {
				if at, err := rdb.Do(t.Context(), "pexpiretime", key).Int64(); at != deadline.UnixMilli() || err != nil {
					t.Errorf("after %s, %s expires at %d, %v, want %d", after, key, at, err, deadline.UnixMilli())
				}
			}
		}
		kinds := openKinds(t, rdb, retention)
		fill := func() {
			for _, k := range kinds {
				k.at("shop", date).fill(t, 10)
				k.at("shop", date).expect(t, k.prefix, 10)
			}
		}
		fill()
		expect("the first writes")
		for _, k := range kinds {
			check(t, k.at("shop", date).clear(t.Context()))
		}
		fill()
		expect("Clear")
		deleteLike(t, rdb, "*:dir")
		deleteLike(t, rdb, "*:shop,*:manifest")
		fill()
		expect("repairs")
		everywhere(t, rdb, "flushall")
		fill()
		expect("FLUSHALL")
	})
}

// A lastDay is a day whose partitions expire a moment from now.
type lastDay struct {
	t         *testing.T
	date      time.Time
	retention time.Duration
	deadline  time.Time
	window    time.Duration // how long before the deadline writeAcross starts
}

// eachLastDay runs test on every real server, until test reports that the day lasted long enough.
func eachLastDay(t *testing.T, test func(*testing.T, redis.UniversalClient, lastDay) (inTime bool)) {
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		untilInTime(t, 600*time.Millisecond, func(allowed time.Duration) bool {
			everywhere(t, rdb, "flushall")
			d := lastDay{t: t, deadline: time.Now().Add(allowed).Truncate(time.Millisecond), window: allowed / 3}
			d.date, d.retention = keptUntil(d.deadline)
			return test(t, rdb, d)
		})
	})
}

func (d lastDay) over() bool { return !time.Now().Before(d.deadline) }

// put reports whether a write succeeded. It may fail only with ErrExpired, and only from the deadline on.
func (d lastDay) put(k kind, site string, id uint64) bool {
	d.t.Helper()
	err := k.at(site, d.date).put(d.t.Context(), id)
	if err != nil && (!errors.Is(err, shard.ErrExpired) || !d.over()) {
		d.t.Errorf("%s, %v after the deadline: %v", k.prefix, time.Since(d.deadline), err)
	}
	return err == nil
}

// writeAcross calls write for the kinds in turn, from shortly before the deadline until after it. It
// reports whether write succeeded for every kind.
func (d lastDay) writeAcross(kinds []kind, write func(k kind, i int) bool) bool {
	time.Sleep(time.Until(d.deadline.Add(-d.window)))
	written := map[int]bool{}
	for i := 0; time.Since(d.deadline) < 20*time.Millisecond; i++ {
		if write(kinds[i%len(kinds)], i) {
			written[i%len(kinds)] = true
		}
	}
	return len(written) == len(kinds)
}

func TestNothingOutlivesTheDeadline(t *testing.T) {
	t.Parallel()
	eachLastDay(t, func(t *testing.T, rdb redis.UniversalClient, d lastDay) bool {
		kinds := openKinds(t, rdb, d.retention)
		for _, k := range kinds {
			d.put(k, "early", 0)
		}
		// New partitions and new shards are begun up to the deadline, and across it.
		inTime := d.writeAcross(kinds, func(k kind, i int) bool {
			id := uint64(i) * 131 % kindCapacity
			early := d.put(k, "early", id)
			late := d.put(k, fmt.Sprint("late", i), id)
			return early && late
		})
		for _, k := range slices.Concat(kinds, openKinds(t, rdb, d.retention)) {
			for _, site := range []string{"early", "never"} {
				wantError(t, "a late write to "+k.prefix, k.at(site, d.date).put(t.Context(), 0), shard.ErrExpired)
				k.at(site, d.date).expect(t, "an expired "+k.prefix, 0)
			}
			if sites := k.sites(t); len(sites) > 0 {
				t.Errorf("%s still lists %q", k.prefix, sites)
			}
		}
		if keys := partitionKeys(t, rdb); len(keys) > 0 {
			t.Errorf("%q are left", keys)
		}
		return inTime
	})
}
