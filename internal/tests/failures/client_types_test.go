package failures

import (
	"fmt"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/runtime/shard"
)

// wrapper is an application's own type of client.
type wrapper struct{ redis.UniversalClient }

type clientMaker func(redis.UniversalClient) (redis.UniversalClient, error)

var fullDuplex = &redis.AutoPipelineOptions{FullDuplex: true}

var autoPipeliners = map[string]clientMaker{
	"blocking": func(rdb redis.UniversalClient) (redis.UniversalClient, error) { return rdb.AutoPipeline() },
	"async":    func(rdb redis.UniversalClient) (redis.UniversalClient, error) { return rdb.AsyncAutoPipeline() },
	"blocking full duplex": func(rdb redis.UniversalClient) (redis.UniversalClient, error) {
		return rdb.AutoPipelineWithOptions(fullDuplex)
	},
	"async full duplex": func(rdb redis.UniversalClient) (redis.UniversalClient, error) {
		return rdb.AsyncAutoPipelineWithOptions(fullDuplex)
	},
	"wrapped async": func(rdb redis.UniversalClient) (redis.UniversalClient, error) {
		pipeliner, err := rdb.AsyncAutoPipeline()
		return wrapper{pipeliner}, err
	},
}

// expectRightAnswers uses a client for writes, reads, errors, a move that another client makes, and scans.
func expectRightAnswers(t *testing.T, client, other redis.UniversalClient, namespace shard.Option) {
	t.Helper()
	ctx := t.Context()
	s := openStores(t, client, namespace)
	s.fill(t, 20, 1)
	s.expect(t, 20, 1)
	wantError(t, "a read of an absent key", errOf(s.totals.Get(ctx, 99)), shard.ErrNotFound)
	wantError(t, "an overflow", errOf(s.seats.IncrCount(ctx, 0, 1000)), shard.ErrOutOfRange)

	notes := open(t, other, OpenNotes, namespace)
	check(t, notes.Clear(ctx))
	check(t, notes.Set(ctx, "long", "new"))
	if note, err := s.notes.Get(ctx, "long"); note != "new" || err != nil {
		t.Errorf("after another client's Clear and Set the note is %.20q, %v", note, err)
	}

	profiles := open(t, client, OpenProfiles, namespace)
	for id := range uint64(30) {
		check(t, profiles.SetAge(ctx, id, 1))
	}
	for _, want := range []int64{30, 0} {
		if stats, err := profiles.Stats(ctx); stats.Entries != want || err != nil {
			t.Errorf("a scan found %d objects, %v, want %d", stats.Entries, err, want)
		}
		check(t, profiles.Clear(ctx))
	}
}

func TestAutoPipelinersKeepThePromises(t *testing.T) {
	t.Parallel()
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		for name, makeClient := range autoPipeliners {
			t.Run(name, func(t *testing.T) {
				ctx := t.Context()
				proxy := redistest.NewProxy(t)
				client, err := makeClient(proxy.Client(rdb))
				check(t, err)
				namespace := shard.WithNamespace(name)
				expectRightAnswers(t, client, rdb, namespace)

				totals := open(t, client, OpenTotals, namespace)
				check(t, errOf(totals.Incr(ctx, 0, 1)))
				forbidRepeats(t, proxy)
				proxy.Drop(isWrite)
				wantError(t, "Incr", errOf(totals.Incr(ctx, 0, 5)), shard.ErrOutcomeUnknown)
				proxy.Drop(redistest.Named("HMGET"))
				if total, err := totals.Get(ctx, 0); total != 7 || err != nil {
					t.Errorf("the total is %d, %v, want 7", total, err)
				}
				proxy.Drop(isWrite)
				wantError(t, "SetMany", totals.SetMany(ctx, each(ids(20, 1), int64(9))), shard.ErrOutcomeUnknown)
			})
		}
	})
}

func TestAnAutoPipelinerDoesNotResendARedirectedWrite(t *testing.T) {
	t.Parallel()
	const n = 30
	cluster := redistest.StartCluster(t)
	var nodes []*redis.Client
	for _, master := range cluster.Masters() {
		nodes = append(nodes, master.Client())
	}
	for name, makeClient := range autoPipeliners {
		t.Run(name, func(t *testing.T) {
			proxy := redistest.NewProxy(t)
			client, err := makeClient(proxy.Client(cluster.Client()))
			check(t, err)
			namespace := fmt.Sprintf("%x", name)
			s := openStores(t, client, shard.WithNamespace(namespace))
			s.fill(t, n, 1)
			keys := shardKeys(t, nodes[0], namespace+":seats")
			for _, key := range keys {
				t.Cleanup(moveKey(t, nodes, key))
			}
			forbidRepeats(t, proxy)
			// The connection breaks before go-redis comes to the write's own reply.
			fault := proxy.Drop(redistest.Named("ASKING"))
			for _, id := range ids(n, seatsAShard) {
				struck := fault.Struck()
				err := s.seats.Set(t.Context(), id, Visit{Count: 5})
				if fault.Struck() && !struck {
					wantError(t, "Set", err, shard.ErrOutcomeUnknown)
				}
			}
			if !fault.Struck() {
				t.Errorf("no write went to %q", keys)
			}
		})
	}
}

func TestAClientSideCacheIsBypassed(t *testing.T) {
	t.Parallel()
	cache := &redis.ClientSideCacheConfig{MaxEntries: 1000}
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		var caching interface {
			redis.UniversalClient
			CSCStats() redis.CSCStats
		}
		if cluster, ok := rdb.(*redis.ClusterClient); ok {
			caching = redis.NewClusterClient(&redis.ClusterOptions{Addrs: cluster.Options().Addrs, Protocol: 3, ClientSideCacheConfig: cache})
		} else {
			caching = redis.NewClient(&redis.Options{Addr: rdb.(*redis.Client).Options().Addr, Protocol: 3, ClientSideCacheConfig: cache})
		}
		defer caching.Close()
		async, err := caching.AsyncAutoPipeline()
		check(t, err)
		blocking, err := caching.AutoPipeline()
		check(t, err)

		for name, client := range map[string]redis.UniversalClient{"plain": caching, "async": async, "blocking": blocking} {
			ctx := redis.WithCache(t.Context())
			expectRightAnswers(t, client, rdb, shard.WithNamespace(name))
			totals := open(t, client, OpenTotals, shard.WithNamespace(name))
			for want := range int64(50) {
				check(t, totals.Set(ctx, 1, want))
				if got, err := totals.Get(ctx, 1); got != want || err != nil {
					t.Fatalf("%s: read %d, %v after writing %d", name, got, err, want)
				}
			}
		}
		if stats := caching.CSCStats(); stats.Hits+stats.Misses > 0 {
			t.Errorf("the cache was consulted: %+v", stats)
		}
		caching.Get(t.Context(), "the application's own")
		if stats := caching.CSCStats(); stats.Misses == 0 {
			t.Errorf("the cache is not in force: %+v", stats)
		}
	})
}

func TestClientsThatGiveUpPromisesOpen(t *testing.T) {
	t.Parallel()
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		var client redis.UniversalClient
		var err error
		if cluster, ok := rdb.(*redis.ClusterClient); ok {
			replicas := redis.NewClusterClient(&redis.ClusterOptions{Addrs: cluster.Options().Addrs, ReadOnly: true})
			defer replicas.Close()
			client, err = replicas.AutoPipeline()
		} else {
			member := redis.MultiDBClientConfig{Options: &redis.Options{Addr: rdb.(*redis.Client).Options().Addr}}
			client, err = redis.NewMultiDBClient(t.Context(), &redis.MultiDBOptions{Clients: []redis.MultiDBClientConfig{member}})
		}
		check(t, err)
		defer client.Close()
		expectRightAnswers(t, client, rdb, shard.WithNamespace("a"))
	})
}
