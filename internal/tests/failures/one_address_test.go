package failures

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/runtime/shard"
)

// startHiddenCluster starts a cluster of one node. To a plain client it looks like a service that puts
// several masters behind one address: it sends no redirect, and refuses keys of different slots.
func startHiddenCluster(t *testing.T) *redistest.Server {
	t.Helper()
	server := redistest.Start(t, "--cluster-enabled", "yes")
	rdb := server.Client()
	check(t, rdb.ClusterAddSlotsRange(t.Context(), 0, 16383).Err())
	for !strings.Contains(rdb.ClusterInfo(t.Context()).Val(), "cluster_state:ok") {
		time.Sleep(20 * time.Millisecond)
	}
	return server
}

var siteSketches = &layout.Collection{Name: "Sites", Prefix: "sites", Layout: &layout.Layout{
	Kind: layout.HLL, Version: 1, Key: "uint64", Partition: []layout.Part{{Name: "site", Type: "string"}},
}}

// unionOfSites returns a union of two counters with four keys in all. It fills them unless it is read-only.
func unionOfSites(t *testing.T, rdb redis.UniversalClient, options ...shard.Option) shard.HLLUnion {
	t.Helper()
	sites, err := shard.OpenHLL(t.Context(), rdb, siteSketches, shard.IntKeys[uint64](), options...)
	check(t, err)
	a, b := sites.In(shard.Part{Text: "a"}), sites.In(shard.Part{Text: "b"})
	err = errors.Join(a.AddMany(t.Context(), []uint64{1, 2, 3}), b.AddMany(t.Context(), []uint64{3, 4}))
	if !errors.Is(err, shard.ErrReadOnly) {
		check(t, err)
	}
	return sites.Union(a, b)
}

func expectFourKeys(t *testing.T, union shard.HLLUnion) {
	t.Helper()
	if n, err := union.Len(t.Context()); n != 4 || err != nil {
		t.Errorf("the union has %d keys, %v, want 4", n, err)
	}
}

func TestSeveralMastersBehindOneAddress(t *testing.T) {
	t.Parallel()
	rdb := startHiddenCluster(t).Client()

	t.Run("a union is merged in the client", func(t *testing.T) { expectFourKeys(t, unionOfSites(t, rdb)) })

	t.Run("a burial waits for replicas", func(t *testing.T) {
		const grace = 8 * time.Second
		badges := open(t, rdb, OpenBadges, shard.WithGracePeriod(grace))
		check(t, errOf(badges.AddMany(t.Context(), ids(50, 1))))
		began := time.Now()
		check(t, badges.Reshard(t.Context(), shard.Capacity(1000)))
		if took := time.Since(began); took < grace/8 {
			t.Errorf("the reshard took only %s", took)
		}
	})

	t.Run("no other command spans slots", func(t *testing.T) {
		for name, call := range callsOfEveryKind(t, rdb) {
			if err := call(t.Context()); err != nil && !errors.Is(err, shard.ErrNotFound) {
				t.Errorf("%s: %v", name, err)
			}
		}
	})
}

func TestTheProbeOfAnAddressNeedsOnlyToReadThePrefix(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		start    func(*testing.T) *redistest.Server
		pfcounts int
	}{
		"one master":      {func(t *testing.T) *redistest.Server { return redistest.Start(t) }, 1 + 3},
		"several masters": {startHiddenCluster, 1},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ctx := t.Context()
			server := c.start(t)
			admin := server.Client()
			unionOfSites(t, admin)
			check(t, admin.Do(ctx, "acl", "setuser", "reader", "on", ">reader", "%R~sites:*", "+@read", "+@connection").Err())
			rdb := redis.NewClient(&redis.Options{Addr: server.Addr, Username: "reader", Password: "reader"})
			defer rdb.Close()

			union := unionOfSites(t, rdb, shard.ReadOnly())
			recorder := redistest.Record(rdb)
			for range 3 {
				expectFourKeys(t, union)
			}
			pfcounts := slices.DeleteFunc(recorder.Take(), func(args []string) bool { return args[0] != "PFCOUNT" })
			if len(pfcounts) != c.pfcounts {
				t.Errorf("sent %q, want %d commands", pfcounts, c.pfcounts)
			}
			if denials, err := admin.Do(ctx, "acl", "log").Slice(); len(denials) > 0 || err != nil {
				t.Errorf("the server denied %v, %v", denials, err)
			}
		})
	}
}
