package failures

import (
	"context"
	"errors"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/runtime/shard"
)

// failTogether makes twelve concurrent reads, and returns their errors and how long each took, in order.
func failTogether(ctx context.Context, m movable) ([]error, []time.Duration) {
	errs := make([]error, 12)
	took := make([]time.Duration, len(errs))
	began := time.Now()
	var callers sync.WaitGroup
	for i := range errs {
		callers.Go(func() {
			_, errs[i] = m.has(ctx, threeIDs[:1])
			took[i] = time.Since(began)
		})
	}
	callers.Wait()
	slices.Sort(took)
	return errs, took
}

// deadStores returns a store whose view has expired and a partition that has no view, on a dead server.
func deadStores(t *testing.T) map[string]movable {
	server := redistest.Start(t)
	m := openMovable(t, server.Client(), movableSpec(layout.Map), briefGrace)
	tenants := openMovable(t, server.Client(), byTenant(movableSpec(layout.Set)))
	server.Stop()
	outwaitBriefView()
	return map[string]movable{"a store": m, "a partition": tenants.in(tenant(0))}
}

func TestCallersDoNotQueueInAnOutage(t *testing.T) {
	t.Parallel()
	for name, m := range deadStores(t) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			errs, took := failTogether(t.Context(), m)
			for _, err := range errs {
				wantText(t, "a read", err, "connection refused")
			}
			if first, last := took[0], took[len(took)-1]; last > 3*first {
				t.Errorf("the callers failed after %v", took)
			}
		})
	}
}

func TestADeadlineInAnOutageNamesTheCause(t *testing.T) {
	t.Parallel()
	for name, m := range deadStores(t) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ctx, cancel := context.WithTimeout(t.Context(), 2500*time.Millisecond)
			defer cancel()
			errs, _ := failTogether(ctx, m)
			for _, err := range errs {
				wantError(t, "a read", err, context.DeadlineExceeded)
				wantText(t, "a read", err, "connection refused")
			}
		})
	}
}

// idOnAnotherMaster returns an id of evens whose shard is not on a given master.
func idOnAnotherMaster(t *testing.T, rdb *redis.ClusterClient, m movable, addr string) uint64 {
	t.Helper()
	recorder := redistest.Record(rdb)
	for _, id := range evens {
		recorder.Take()
		check(t, errOf(m.has(t.Context(), []uint64{id})))
		commands := recorder.Take()
		master, err := rdb.MasterForKey(t.Context(), commands[len(commands)-1][1])
		check(t, err)
		if master.Options().Addr != addr {
			return id
		}
	}
	t.Fatal("every shard is on one master")
	return 0
}

func TestLiveShardsOutlastTheManifestsMaster(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		grace  time.Duration
		serves bool
	}{
		"within half the grace period": {time.Hour, true},
		"past it":                      {2 * time.Second, false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ctx := t.Context()
			cluster := redistest.StartCluster(t, "--cluster-require-full-coverage", "no")
			rdb := cluster.Client()
			m := openMovable(t, rdb, movableSpec(layout.Map), shard.WithGracePeriod(c.grace))
			check(t, m.put(ctx, evens))
			master, err := rdb.MasterForKey(ctx, "map::meta:manifest")
			check(t, err)
			id := []uint64{idOnAnotherMaster(t, rdb, m, master.Options().Addr)}
			for _, server := range cluster.Masters() {
				if server.Addr == master.Options().Addr {
					server.Stop()
				}
			}
			outwaitManifest()

			found, readErr := m.has(ctx, id)
			if !c.serves {
				wantText(t, "a read", readErr, "connection refused")
				return
			}
			check(t, errors.Join(readErr, m.put(ctx, id)))
			if !found[0] {
				t.Errorf("id %d is missing", id[0])
			}
		})
	}
}
