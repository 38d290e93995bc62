package failures

import (
	"fmt"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/internal/testkit/slow"
	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/runtime/shard"
)

// sampledPages is the number of pages after which Open stops looking for a collection's keys.
const sampledPages = 1000

// A bigServer has more keys than Open looks at. Unless the slow tests run, short pages make it seem so.
type bigServer struct {
	*redistest.Server
	admin *redis.Client
}

func startBigServer(t *testing.T) bigServer {
	t.Helper()
	server := redistest.Start(t, "--enable-debug-command", "yes")
	admin := redis.NewClient(&redis.Options{Addr: server.Addr, ReadTimeout: -1})
	t.Cleanup(func() { _ = admin.Close() })
	keys := 4000
	if strings.Contains(admin.Info(t.Context(), "server").Val(), "valkey_version") {
		keys *= 7 // The shortest page is one bucket, and Valkey's buckets have room for seven keys.
	}
	check(t, admin.Do(t.Context(), "debug", "populate", slow.Size(keys, 3_000_000), "other").Err())
	return bigServer{server, admin}
}

// client returns a new client, and a function that gives the number of its SCANs since the last call.
func (s bigServer) client() (*redis.Client, func() int) {
	rdb := s.Client()
	if !slow.Enabled() {
		redistest.ShortenPages(rdb, 1)
	}
	return rdb, scanCounter(rdb)
}

func scanCounter(rdb redis.UniversalClient) func() int {
	recorder := redistest.Record(rdb)
	return func() (n int) {
		for _, command := range recorder.Take() {
			if command[0] == "SCAN" {
				n++
			}
		}
		return n
	}
}

func TestClearFindsEveryTenantOnABigServer(t *testing.T) {
	t.Parallel()
	const tenants = 30
	server := startBigServer(t)
	spec := byTenant(movableSpec(layout.Set))
	sets := openMovable(t, server.admin, spec)
	for i := range tenants {
		check(t, sets.in(tenant(i)).put(t.Context(), []uint64{1}))
	}
	check(t, server.admin.Del(t.Context(), "set::meta:manifest", "set::meta:partitions").Err())

	rdb, _ := server.client()
	sets = openMovable(t, rdb, spec)
	check(t, sets.Clear(t.Context()))
	kept := 0
	for i := range tenants {
		found, err := sets.in(tenant(i)).has(t.Context(), []uint64{1})
		check(t, err)
		kept += int(trues(found))
	}
	if kept > 0 {
		t.Errorf("%d of %d tenants kept their data", kept, tenants)
	}
}

func TestANewCollectionOnABigServerScansLittle(t *testing.T) {
	t.Parallel()
	server := startBigServer(t)
	rdb, scans := server.client()
	spec := byTenant(movableSpec(layout.Array))
	arrays := openMovable(t, rdb, spec)
	plain := openMovable(t, rdb, movableSpec(layout.Array), shard.WithNamespace("plain"))
	if n := scans(); n != 2*sampledPages {
		t.Errorf("opening two collections sent %d SCANs, want %d", n, 2*sampledPages)
	}

	reader := openMovable(t, rdb, spec, shard.ReadOnly())
	check(t, plain.put(t.Context(), []uint64{1}))
	for i := range 3 {
		check(t, errOf(reader.in(tenant(i)).has(t.Context(), []uint64{1})))
		check(t, arrays.in(tenant(i)).put(t.Context(), []uint64{1}))
	}
	if n := scans(); n > 0 {
		t.Errorf("reads and writes sent %d SCANs", n)
	}

	// The sample may have missed a partition, so the first listing scans everything.
	check(t, server.admin.ZRem(t.Context(), "array::meta:partitions", tenant(0).Text).Err())
	for _, wantScans := range []bool{true, false} {
		stats, err := arrays.Stats(t.Context())
		if n := scans(); stats.Partitions != 3 || err != nil || wantScans != (n > 0) {
			t.Errorf("Stats found %d partitions with %d SCANs, %v", stats.Partitions, n, err)
		}
	}
}

// hideFromSample deletes all the keys that match a pattern and that the first pages of a scan give.
func hideFromSample(t *testing.T, server bigServer, pattern string) {
	t.Helper()
	rdb, _ := server.client()
	var cursor uint64
	for range sampledPages + 100 {
		keys, next, err := rdb.Scan(t.Context(), cursor, pattern, 1000).Result()
		check(t, err)
		for _, key := range keys {
			check(t, server.admin.Del(t.Context(), key).Err())
		}
		cursor = next
	}
}

func TestShardsOutsideTheSampleAreFound(t *testing.T) {
	t.Parallel()
	server := startBigServer(t)
	seats := open(t, server.admin, OpenSeats)
	check(t, seats.SetMany(t.Context(), each(ids(30, seatsAShard), Visit{Country: CountryUS})))
	deleteLike(t, server.admin, "seats::meta:*")
	deleteLike(t, server.admin, "seats::*:dir")
	hideFromSample(t, server, "seats:*")
	left := len(shardKeys(t, server.admin, "seats"))

	rdb, _ := server.client()
	counts, err := open(t, rdb, OpenSeats).CountByCountry(t.Context())
	if int(counts[CountryUS]) != left || left == 0 || err != nil {
		t.Errorf("counted %v in %d shards, with the error %v", counts, left, err)
	}
}

func TestAStaleManifestIsNotPutBackOnABigServer(t *testing.T) {
	t.Parallel()
	server := startBigServer(t)
	rdb, _ := server.client()
	stale := open(t, rdb, OpenTotals)
	for i := range 30 {
		check(t, server.admin.HSet(t.Context(), fmt.Sprint("totals::aaaaaa:", i), "", 0).Err())
	}
	hideFromSample(t, server, "totals::aaaaaa:*")
	deleteLike(t, server.admin, "totals::meta:manifest")
	wantError(t, "Stats", errOf(stale.Stats(t.Context())), shard.ErrCorrupt)
}
