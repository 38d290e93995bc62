package failures

import (
	"context"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/runtime/shard"
)

// outwaitBriefView lets every view of a store with briefGrace expire.
func outwaitBriefView() { time.Sleep(20 * time.Millisecond) }

func TestARestoreUndoesAMigration(t *testing.T) {
	t.Parallel()
	eachMovable(t, routings, func(t *testing.T, rdb redis.UniversalClient, v1 movable) {
		restore := backUp(t, rdb, "*")
		v2 := openMovable(t, rdb, secondVersion(movableSpec(v1.kind)))
		v2.migrate(t)
		restore()

		for _, m := range []movable{v2, v1, openMovable(t, rdb, movableSpec(v1.kind))} {
			if stats := m.expect(t, evens); stats.Version != 1 || stats.Moving {
				t.Fatalf("the restored store has %+v", stats)
			}
		}
	})
}

func TestShardsLeftOverDoNotReplaceRestoredOnes(t *testing.T) {
	t.Parallel()
	eachMovable(t, routings, func(t *testing.T, rdb redis.UniversalClient, v1 movable) {
		restoreShards := backUp(t, rdb, "*:"+generations(t, rdb, string(v1.kind))[0]+":*")
		restoreManifest := backUp(t, rdb, "*:manifest")
		v2 := openMovable(t, rdb, secondVersion(movableSpec(v1.kind)))
		v2.migrate(t)
		check(t, v2.remove(t.Context(), evens[0]))
		restoreShards()
		restoreManifest()

		v2.expect(t, evens)
		openMovable(t, rdb, movableSpec(v1.kind)).expect(t, evens)
	})
}

func TestAWriteAfterARestoreDoesNotResumeAMigration(t *testing.T) {
	t.Parallel()
	rdb := redistest.Start(t).Client()
	spec := movableSpec(layout.Map)
	check(t, openMovable(t, rdb, spec).put(t.Context(), evens))
	restore := backUp(t, rdb, "*")
	v2 := openMovable(t, rdb, secondVersion(spec))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	stop := shard.OnProgress(func(p shard.Progress) {
		if !p.Trial {
			cancel()
		}
	})
	wantError(t, "Migrate", v2.upkept.(*shard.Map[uint64, int64]).Migrate(ctx, smallSteps, stop), context.Canceled)
	restore()

	check(t, v2.put(t.Context(), evens[:1]))
	v2.expect(t, evens)
	openMovable(t, rdb, spec).expect(t, evens)
}

func TestARestoreUndoesTheMigrationOfTenants(t *testing.T) {
	t.Parallel()
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		ctx := t.Context()
		spec := byTenant(movableSpec(layout.Map))
		openMovable(t, rdb, spec, briefGrace).fillTenants(t, 2, evens)
		restore := backUp(t, rdb, "*")
		v2 := openMovable(t, rdb, secondVersion(spec))
		v2.migrate(t)
		check(t, v2.in(tenant(2)).put(ctx, evens))
		restore()
		outwaitBriefView()

		v2.in(tenant(2)).expect(t, nil)
		v2.in(tenant(0)).expect(t, evens)
		check(t, v2.in(tenant(3)).put(ctx, threeIDs))
		check(t, v2.Maintain(ctx))

		v1 := openMovable(t, rdb, spec)
		for i, keys := range [][]uint64{evens, evens, nil, threeIDs} {
			v1.in(tenant(i)).expect(t, keys)
		}
	})
}

func TestALostPatternIsAnnouncedAgain(t *testing.T) {
	t.Parallel()
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		ctx := t.Context()
		spec := byTenant(movableSpec(layout.Array))
		openMovable(t, rdb, spec, briefGrace).fillTenants(t, 1, threeIDs)
		v2 := openMovable(t, rdb, secondVersion(spec))
		for i, move := range []func(){
			func() { check(t, v2.Reshard(ctx, larger...)) },
			func() { v2.migrate(t) },
		} {
			rollBack := backUp(t, rdb, "array::meta:manifest")
			move()
			rollBack()
			outwaitBriefView()
			v2.in(tenant(0)).expect(t, threeIDs)

			fresh := openMovable(t, rdb, secondVersion(spec)).in(tenant(1 + i))
			check(t, fresh.put(ctx, threeIDs))
			if stats := fresh.expect(t, threeIDs); stats.Version != 1+i || stats.Capacity != 4*kindCapacity {
				t.Errorf("a new tenant has %+v", stats)
			}
		}
	})
}

func TestAMoverRepeatsAnAnnouncementThatLeftNoTrace(t *testing.T) {
	t.Parallel()
	rdb := redistest.Start(t).Client()
	m := openMovable(t, rdb, roomy(layout.Map), shard.WithGracePeriod(time.Second))
	check(t, m.put(t.Context(), threeIDs))
	rollBack := backUp(t, rdb, "*:manifest")
	announcements := 0
	check(t, m.Reshard(t.Context(), shard.Capacity(200_000), shard.OnProgress(func(p shard.Progress) {
		if p.Wait == 0 {
			return
		}
		announcements++
		if announcements == 1 {
			rollBack()
		}
	})))
	if stats := m.expect(t, threeIDs); announcements != 2 || stats.Capacity != 200_000 || stats.Moving {
		t.Errorf("%d announcements left %+v", announcements, stats)
	}
}

func TestAMoverWaitsAgainAfterAnAnnouncementIsRepaired(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	rdb := redistest.Start(t).Client()
	m := openMovable(t, rdb, roomy(layout.Map), shard.WithGracePeriod(time.Second))
	check(t, m.put(ctx, threeIDs[:1]))
	rollBack := backUp(t, rdb, "*:manifest")
	waits := 0
	check(t, m.Reshard(ctx, shard.Capacity(200_000), shard.OnProgress(func(p shard.Progress) {
		if p.Wait == 0 {
			return
		}
		waits++
		if waits == 1 {
			writer := openMovable(t, rdb, roomy(layout.Map))
			check(t, writer.put(ctx, threeIDs))
			rollBack()
			writer.expect(t, threeIDs)
		}
	})))
	if stats := m.expect(t, threeIDs); waits != 2 || stats.Capacity != 200_000 || stats.Moving {
		t.Errorf("%d waits left %+v", waits, stats)
	}
}

// A restart takes far less than the second for which a view stays fresh.
func TestARestartFromBeforeAReshardHidesNothing(t *testing.T) {
	t.Parallel()
	for name, look := range map[string]func(*testing.T, movable) int64{
		"by key": func(t *testing.T, m movable) int64 {
			found, err := m.has(t.Context(), evens)
			check(t, err)
			return trues(found)
		},
		"by a walk": func(t *testing.T, m movable) int64 {
			n, err := m.upkept.(*shard.Map[uint64, int64]).Len(t.Context())
			check(t, err)
			return n
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := redistest.Start(t)
			rdb := server.Client()
			m := openMovable(t, rdb, movableSpec(layout.Map))
			check(t, m.put(t.Context(), evens))
			check(t, rdb.Save(t.Context()).Err())
			check(t, m.Reshard(t.Context(), larger...))
			server.Stop()
			server.Restart()
			if n := look(t, m); n != int64(len(evens)) {
				t.Errorf("found %d of %d entries", n, len(evens))
			}
		})
	}
}
