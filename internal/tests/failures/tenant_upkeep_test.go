package failures

import (
	"slices"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/runtime/shard"
)

func TestTenantsShareTheWaitBeforeBurial(t *testing.T) {
	t.Parallel()
	const tenants = 10
	rdb := redistest.StartCluster(t).Client()
	spec := byTenant(movableSpec(layout.Map))
	openMovable(t, rdb, spec, shard.WithGracePeriod(time.Minute)).fillTenants(t, tenants, threeIDs[:1])
	m := openMovable(t, rdb, secondVersion(spec))

	// If each tenant waited in its turn, the first would be at rest when the second began.
	var begun []string
	overlapped := 0
	m.migrate(t, shard.OnProgress(func(p shard.Progress) {
		if p.Trial || slices.Contains(begun, p.Partition) {
			return
		}
		if len(begun) > 0 {
			previous, _ := m.in(shard.Part{Text: begun[len(begun)-1]}).Stats(t.Context())
			if previous.Moving {
				overlapped++
			}
		}
		begun = append(begun, p.Partition)
	}))
	if len(begun) != tenants || overlapped < tenants/2 {
		t.Errorf("%d tenants moved, and %d began while the one before was waiting", len(begun), overlapped)
	}
	if stats, err := m.Stats(t.Context()); stats.Version != 2 || stats.Moving || stats.Entries != tenants || err != nil {
		t.Errorf("Migrate left %+v, %v", stats, err)
	}
}

func TestWaitingTenantsDoNotEachMeetAnOutage(t *testing.T) {
	t.Parallel()
	const tenants = 20
	server := redistest.Start(t)
	rdb := server.Client()
	m := openMovable(t, rdb, byTenant(roomy(layout.Map)), shard.WithGracePeriod(4*time.Second), shard.WithRetryPeriod(0))
	m.fillTenants(t, tenants, threeIDs[:1])
	recorder := redistest.Record(rdb)
	waiting := 0
	err := m.Reshard(t.Context(), shard.Capacity(200_000), shard.OnProgress(func(p shard.Progress) {
		if p.Wait == 0 {
			return
		}
		waiting++
		if waiting == tenants {
			server.Stop()
			recorder.Take()
		}
	}))
	if sent := recorder.Take(); err == nil || len(sent) > 2 {
		t.Errorf("Reshard gave %v after trying to send %q to the dead server", err, sent)
	}
}

func TestADamagedTenantStopsNoOther(t *testing.T) {
	t.Parallel()
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		ctx := t.Context()
		spec := byTenant(movableSpec(layout.Map))
		spec.Capacity = 100
		keys := ids(300, 1)
		openMovable(t, rdb, spec, briefGrace).fillTenants(t, 3, keys)
		check(t, rdb.Set(ctx, "map:t0000:meta:manifest", "rubbish", 0).Err())
		m := openMovable(t, rdb, spec)

		err := m.Maintain(ctx)
		wantError(t, "Maintain", err, shard.ErrCorrupt)
		wantText(t, "Maintain", err, "partition t0000")
		m.in(tenant(1)).expectFit(t, keys)
		m.in(tenant(2)).expectFit(t, keys)

		wantError(t, "Clear", m.Clear(ctx), shard.ErrCorrupt)
		m.in(tenant(2)).expect(t, nil)
	})
}

func TestAnEmptyTenantFollowsItsCollection(t *testing.T) {
	t.Parallel()
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		ctx := t.Context()
		spec := byTenant(movableSpec(layout.Array))
		m := openMovable(t, rdb, spec, briefGrace)
		other := openMovable(t, rdb, secondVersion(spec))
		beyond := []uint64{3 * kindCapacity}
		for _, client := range []movable{m, other} {
			wantError(t, "a read past the capacity", errOf(client.in(tenant(0)).has(ctx, beyond)), shard.ErrOutOfRange)
		}

		check(t, m.Reshard(ctx, larger...))
		for _, client := range []movable{m, other} {
			check(t, errOf(client.in(tenant(0)).has(ctx, beyond)))
		}

		other.migrate(t)
		if stats := other.in(tenant(0)).expect(t, nil); stats.Version != 2 || stats.Capacity != 4*kindCapacity {
			t.Errorf("the empty tenant has %+v", stats)
		}
		check(t, other.in(tenant(0)).put(ctx, beyond))
		other.in(tenant(0)).expect(t, beyond)
	})
}
