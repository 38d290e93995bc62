package survey

import (
	"context"
	"crypto/rand"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
)

func TestMain(m *testing.M) { redistest.Main(m) }

const users = 6000

func fill(t *testing.T, rdb redis.UniversalClient) {
	ctx, pipe := t.Context(), rdb.Pipeline()
	for i := range users {
		pipe.HSet(ctx, fmt.Sprint("user:", i), "age", i%90)
		pipe.SAdd(ctx, "user:all", i)
	}
	for i := range 300 {
		noise := make([]byte, 4000)
		_, _ = rand.Read(noise)
		pipe.Set(ctx, fmt.Sprint("image:", i), noise, 0)
		pipe.ZAdd(ctx, fmt.Sprintf("{feeds}:%d", i), redis.Z{Member: "a"})
	}
	if _, err := pipe.Exec(ctx); err != nil {
		t.Fatal(err)
	}
}

func patternsOf(t *testing.T, rdb redis.UniversalClient, sample int64) map[string]Pattern {
	t.Helper()
	report, err := Run(t.Context(), rdb, Options{Sample: sample, Rate: 1 << 30, Top: DefaultTop, Progress: func(string) {}})
	if err != nil {
		t.Fatal(err)
	}
	patterns := map[string]Pattern{}
	for _, p := range report.Patterns {
		patterns[p.Pattern] = p
	}
	return patterns
}

// changes sums the writes that some servers have counted.
func changes(t *testing.T, rdb redis.UniversalClient) (counts []string) {
	masters := make(chan string, 16)
	err := redistest.EachMaster(t.Context(), rdb, func(_ context.Context, master *redis.Client) error {
		masters <- master.Options().Addr
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	close(masters)
	for addr := range masters {
		counts = append(counts, addr+" "+redistest.Info(t, addr, "Persistence", "rdb_changes_since_last_save"))
	}
	return slices.Sorted(slices.Values(counts))
}

func TestASurveyFindsWhatWouldGainAndOnlyReads(t *testing.T) {
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		fill(t, rdb)
		before := changes(t, rdb)
		all := patternsOf(t, rdb, DefaultSample)
		if p := all["user:*"]; p.Keys != users || p.Margin != 0 || p.Kind != "map" || !p.Gains || p.Estimate > p.Bytes/4 || !slices.Equal(p.Exclude, []string{"user:all"}) {
			t.Errorf("the users: %+v", p)
		}
		if p := all["user:all"]; p.Kind != "set" || !p.Gains {
			t.Errorf("the index: %+v", p)
		}
		if p := all["image:*"]; p.Kind != "map" || p.Gains {
			t.Errorf("the images, which are random: %+v", p)
		}
		if p := all["{feeds}:*"]; p.Gains || !strings.Contains(p.Note, "no kind holds a zset") {
			t.Errorf("the feeds: %+v", p)
		}

		sampled := patternsOf(t, rdb, 2000)
		for _, name := range []string{"user:*", "image:*", "{feeds}:*"} {
			// Three margins are six standard errors.
			if got, want := sampled[name], all[name]; got.Margin == 0 || got.Margin > 0.4 || math.Abs(float64(got.Bytes-want.Bytes)) > 3*got.Margin*float64(want.Bytes) {
				t.Errorf("a sample gives %+v, and all keys %+v", got, want)
			}
		}
		if after := changes(t, rdb); !slices.Equal(before, after) {
			t.Errorf("the servers' changes went from %q to %q", before, after)
		}
	})
}

// The clock of this test is not real.
func TestThePacerKeepsToItsRate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := pacer{rate: 100}
		for _, idle := range []time.Duration{0, time.Hour} {
			time.Sleep(idle)
			start := time.Now()
			for range 50 {
				time.Sleep(30 * time.Millisecond) // the work
				_ = p.wait(t.Context(), p.pageSize())
			}
			if took := time.Since(start); took < 5*time.Second || took > 5100*time.Millisecond {
				t.Errorf("after %v of rest, 500 items took %v", idle, took)
			}
		}
	})
}
