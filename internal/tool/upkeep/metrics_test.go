package upkeep

import (
	"net/http"
	"strings"
	"testing"

	"github.com/prometheus/client_golang/prometheus/testutil"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/testkit/redistest"
)

func TestTheMetricsGiveTheFigures(t *testing.T) {
	f, _ := start(t)
	f.create("st\xffage", mapSpec("a:b"), 3)
	f.create("", partitionedSpec("parts"), 4, "north", "south")
	f.create("", cacheSpec("cache"), 2)
	moved := f.create("", mapSpec("moved"), 1)
	f.ok(moved.Reshard(t.Context(), store.Move{Capacity: 100}))
	f.do("hset", moved.AsideKey(), "a", 1, "b", 2)
	f.do("config", "set", "hash-max-listpack-entries", 0)
	f.ok(f.create("", mapSpec("promoted"), 0).Put(t.Context(), []store.Entry{{Key: keytype.Key{}, Value: []byte{1}}})[0])

	sent := redistest.Record(f.rdb)
	k := keeperOf(f.rdb, Config{})
	f.once(k, nil)
	sent.Take()
	f.expect(k, series{
		of("st%FFage:a%3Ab", "collection_entries"): 3,
		of("parts", "collection_entries"):          8,
		of("parts", "collection_capacity_entries"): 20,
		of("parts", "collection_partitions"):       2,
		of("parts", "collection_errors_total"):     0,
		of("parts", "collection_moving"):           0,
		of("parts", "cache_hits"):                  absent,

		of("cache", "cache_max_memory_bytes"):        1 << 20,
		of("cache", "cache_hits"):                    0,
		of("moved", "collection_set_aside_entries"):  2,
		of("promoted", "collection_promoted_shards"): 1,
		of("promoted", "collection_shards"):          1,

		`shardgen_collection_info{collection="parts",kind="map",layout_version="1",storage="hashes"}`: 1,
		passes(failed): 0,
	})
	f.await(k, of("parts", "collection_memory_bytes"), 1)
	if strings.Contains(get(k, "/metrics").Body.String(), "north") {
		t.Error("a series names a partition")
	}
	if commands := sent.Take(); len(commands) > 0 {
		t.Errorf("a scrape sent %q", commands)
	}

	f.do("acl", "setuser", "default", "-memory", "-object")
	f.once(k, nil)
	f.expect(k, series{
		of("parts", "collection_entries"):         8,
		of("parts", "collection_memory_bytes"):    absent,
		of("parts", "collection_promoted_shards"): absent,
	})
}

// withEveryMetric returns a keeper that has a series of each metric.
func (f fixture) withEveryMetric() *Keeper {
	f.create("", cacheSpec("cache"), 1)
	k := keeperOf(f.rdb, Config{})
	stop := f.run(k)
	f.await(k, passes(succeeded), 1)
	stop()
	return k
}

func TestTheMetricsFollowTheConventions(t *testing.T) {
	f, _ := start(t)
	problems, err := testutil.CollectAndLint(f.withEveryMetric().board)
	if err != nil || len(problems) > 0 {
		t.Errorf("got %v and %v", problems, err)
	}
}

func TestOnlyMetricsAndHealthAreServed(t *testing.T) {
	k := New(Config{})
	for path, want := range map[string]int{
		"/metrics": http.StatusOK, "/healthz": http.StatusOK, "/": http.StatusNotFound, "/debug/pprof/": http.StatusNotFound,
	} {
		if got := get(k, path).Code; got != want {
			t.Errorf("%s: got %d, want %d", path, got, want)
		}
	}
}
