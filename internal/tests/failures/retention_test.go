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

func TestNothingOutlivesTheDeadline(t *testing.T) {
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		ctx, deadline := t.Context(), time.Now().Add(1500*time.Millisecond).Truncate(time.Millisecond)
		date, retention := keptUntil(deadline)
		kinds, written := openKinds(t, rdb, retention), 0
		for _, k := range kinds {
			k.at("early", date).fill(t, 1)
		}
		// New partitions and new shards are begun up to the deadline, and across it.
		time.Sleep(time.Until(deadline.Add(-200 * time.Millisecond)))
		for i := uint64(0); time.Since(deadline) < 20*time.Millisecond; i++ {
			k := kinds[i%uint64(len(kinds))]
			for _, site := range []string{"early", fmt.Sprint("late", i)} {
				if err := k.at(site, date).put(ctx, i*131%kindCapacity); err == nil {
					written++
				} else if !errors.Is(err, shard.ErrExpired) || time.Now().Before(deadline) {
					t.Errorf("%s, %v after the deadline: %v", k.prefix, time.Since(deadline), err)
				}
			}
		}
		t.Logf("%d writes in the last 200 ms", written)
		for _, k := range slices.Concat(kinds, openKinds(t, rdb, retention)) {
			for _, site := range []string{"early", "never"} {
				wantError(t, "a late write to "+k.prefix, k.at(site, date).put(ctx, 0), shard.ErrExpired)
				k.at(site, date).expect(t, "an expired "+k.prefix, 0)
			}
			if sites := k.sites(t); len(sites) > 0 {
				t.Errorf("%s still lists %q", k.prefix, sites)
			}
		}
		if keys := partitionKeys(t, rdb); len(keys) > 0 {
			t.Errorf("%q are left", keys)
		}
	})
}
