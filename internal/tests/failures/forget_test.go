package failures

import (
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/runtime/shard"
)

// outwaitManifest sleeps until every client must look at its manifest again.
func outwaitManifest() { time.Sleep(time.Second + 50*time.Millisecond) }

// survives checks that after a mishap a running client's writes can be read, by it and by a new one.
func survives(t *testing.T, rdb redis.UniversalClient, mishap func()) {
	t.Helper()
	s := openStores(t, rdb)
	s.fill(t, 40, 1)
	mishap()
	s.fill(t, 60, 2)
	s.expect(t, 60, 2)
	mishap()
	check(t, s.totals.Set(t.Context(), 0, 3))
	check(t, s.seats.SetCount(t.Context(), 0, 3))
	fresh := openStores(t, rdb)
	total, err := fresh.totals.Get(t.Context(), 0)
	check(t, err)
	if count, err := fresh.seats.GetCount(t.Context(), 0); total != 3 || count != 3 || err != nil {
		t.Errorf("a new client reads %d and %d, %v, want 3 and 3", total, count, err)
	}
	s.fill(t, 60, 4)
	fresh.expect(t, 60, 4)
}

func TestRunningClientSurvives(t *testing.T) {
	t.Parallel()
	for name, mishap := range map[string]func(*testing.T, redis.UniversalClient){
		"SCRIPT FLUSH":      func(t *testing.T, rdb redis.UniversalClient) { everywhere(t, rdb, "script", "flush") },
		"FLUSHALL":          func(t *testing.T, rdb redis.UniversalClient) { everywhere(t, rdb, "flushall") },
		"deleted manifests": func(t *testing.T, rdb redis.UniversalClient) { deleteLike(t, rdb, "*:manifest") },
		"deleted directory": func(t *testing.T, rdb redis.UniversalClient) { deleteLike(t, rdb, "*:dir") },
	} {
		t.Run(name, func(t *testing.T) {
			redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) { survives(t, rdb, func() { mishap(t, rdb) }) })
		})
	}
	t.Run("restart", func(t *testing.T) {
		server := redistest.Start(t)
		survives(t, server.Client(), server.Restart)
	})
	t.Run("restart without data", func(t *testing.T) {
		server := redistest.Start(t)
		survives(t, server.Client(), server.RestartEmpty)
	})
}

func TestRunningClientRestoresItsManifest(t *testing.T) {
	t.Parallel()
	rdb := redistest.Start(t).Client()
	s := openStores(t, rdb)
	s.fill(t, 10, 1)
	deleteLike(t, rdb, "*:manifest")
	outwaitManifest()
	s.expect(t, 10, 1)
	openStores(t, rdb, shard.ReadOnly()).expect(t, 10, 1)
}

func TestShardsWithoutAManifestAreNoEmptyStore(t *testing.T) {
	t.Parallel()
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		ctx := t.Context()
		openStores(t, rdb).fill(t, 10, 1)
		deleteLike(t, rdb, "*:manifest")
		wantError(t, "a read-only Open", errOf(OpenTotals(ctx, rdb, TotalsV1, shard.ReadOnly())), shard.ErrCorrupt)
		openStores(t, rdb).expect(t, 10, 1)

		// One shard of another layout or geometry is enough.
		deleteLike(t, rdb, "*:manifest")
		check(t, rdb.HSet(ctx, "totals::aaaaaa:7", "", 0).Err())
		_, err := OpenTotals(ctx, rdb, TotalsV1)
		wantError(t, "Open", err, shard.ErrCorrupt)
		if err == nil || !strings.Contains(err.Error(), "totals::aaaaaa:7") || len(keysLike(t, rdb, "*:manifest")) > 0 {
			t.Errorf("Open gave %v; want it to name the shard and write no manifest", err)
		}
	})
}

func TestLostDirectoryIsRebuilt(t *testing.T) {
	t.Parallel()
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		s := openStores(t, rdb)
		s.fill(t, 40, 1)
		deleteLike(t, rdb, "*:dir")
		openStores(t, rdb, shard.ReadOnly()).expect(t, 40, 1)
		if keys := keysLike(t, rdb, "*:dir"); len(keys) > 0 {
			t.Errorf("a read-only client wrote %q", keys)
		}
		// A write that opens one shard must not start a directory that lists only that one.
		s.fill(t, 41, 1)
		s.expect(t, 41, 1)
		deleteLike(t, rdb, "*:dir")
		if id, err := s.seats.MaxID(t.Context()); id != 40*seatsAShard || err != nil || len(keysLike(t, rdb, "*:dir")) != 1 {
			t.Errorf("MaxID gave %d, %v; want %d and a new directory", id, err, 40*seatsAShard)
		}
	})
}
