package failures

import (
	"context"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/internal/tool/doctor"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/runtime/shard"
)

const manyTenants = 20

// fillTenants gives each tenant two objects and two blobs, and one chunk that belongs to no blob.
func fillTenants(t *testing.T, rdb redis.UniversalClient) (*shard.Object[uint64, Profile, ProfilesProperty], *shard.Blob[string]) {
	t.Helper()
	ctx := t.Context()
	objects, err := shard.OpenObject[ProfilesProperty](ctx, rdb, byTenant(new(*_Profiles_spec)), shard.IntKeys[uint64](), _Profiles_codec)
	check(t, err)
	blobs, err := shard.OpenBlob(ctx, rdb, byTenant(new(*_Scraps_spec)), shard.TextKeys[string]())
	check(t, err)
	for i := range manyTenants {
		for id, name := range []string{"a", "b"} {
			check(t, objects.In(tenant(i)).Set(ctx, uint64(id), Profile{Age: 1}))
			check(t, blobs.In(tenant(i)).Put(ctx, name, strings.NewReader("value")))
		}
	}
	for _, head := range keysLike(t, rdb, "scraps:*:a") {
		check(t, rdb.Set(ctx, head+",orphan,0", "chunk", 0).Err())
	}
	return objects, blobs
}

func TestUpkeepOfTenantsSharesItsScans(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	rdb := redistest.Start(t).Client()
	objects, blobs := fillTenants(t, rdb)
	scans := scanCounter(rdb) // The keyspace is one page.
	expect := func(what string, err error, want int) {
		t.Helper()
		if n := scans(); n != want || err != nil {
			t.Errorf("%s sent %d SCANs, want %d; the error is %v", what, n, want, err)
		}
	}

	report, err := doctor.Examine(ctx, rdb, doctor.Scope{
		Prefix: "scraps",
		Narrow: func(c *dynamic.Collection) (*dynamic.Collection, error) { return c, nil },
		Step:   func(string) {},
	})
	expect("doctor", err, 4)
	orphaned := 0
	if len(report.Findings) != 1 {
		t.Fatalf("doctor finds %+v", report.Findings)
	}
	for _, finding := range report.Findings[0].Partitions {
		if finding.Problem == "1 chunks belong to no value" {
			orphaned++
		}
	}
	if len(report.Stores) != manyTenants || report.Stores[0].Entries != 2 || orphaned != manyTenants {
		t.Errorf("doctor reports %+v", report)
	}

	expect("Maintain of blobs", blobs.Maintain(ctx), 1)
	if orphans := keysLike(t, rdb, "*orphan*"); len(orphans) > 0 {
		t.Errorf("Maintain left %q", orphans)
	}
	expect("Maintain of objects", objects.Maintain(ctx), 0)
	check(t, objects.In(tenant(1)).Clear(ctx))
	check(t, blobs.In(tenant(1)).Clear(ctx))
	scans()
	for name, c := range map[string]whole{"objects": objects, "blobs": blobs} {
		stats, err := c.Stats(ctx)
		expect("Stats of "+name, err, 1)
		if stats.Entries != 2*(manyTenants-1) || stats.Partitions != manyTenants {
			t.Errorf("the %s have %+v", name, stats)
		}
	}
	expect("Clear of objects", objects.Clear(ctx), 1)
	expect("Clear of blobs", blobs.Clear(ctx), 2)
	if left := keysLike(t, rdb, "*:??????:*"); len(left) > 0 {
		t.Errorf("Clear left %q", left)
	}
}

func TestADamagedTenantOfBlobsStopsNoOther(t *testing.T) {
	t.Parallel()
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		_, blobs := fillTenants(t, rdb)
		check(t, rdb.Set(t.Context(), "scraps:t0000:meta:manifest", "damage", 0).Err())
		check(t, rdb.Set(t.Context(), keysLike(t, rdb, "scraps:t0001:*:a")[0], "not a head", 0).Err())
		expect := func(what string, run func(context.Context) error, pattern string, left int) {
			t.Helper()
			err := run(t.Context())
			wantError(t, what, err, shard.ErrCorrupt)
			wantText(t, what, err, "partition t0000")
			if keys := keysLike(t, rdb, pattern); len(keys) != left {
				t.Errorf("%s left %q", what, keys)
			}
		}
		expect("Maintain", func(ctx context.Context) error { return blobs.Maintain(ctx) }, "scraps:*orphan*", 2)
		expect("Clear", blobs.Clear, "scraps:*:??????:b*", 2)
	})
}
