package failures

import (
	"fmt"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/runtime/shard"
)

// byTenant returns a collection like spec, with a partition for each tenant.
func byTenant(spec *layout.Collection) *layout.Collection {
	l := *spec.Layout
	l.Partition = []layout.Part{{Name: "tenant", Type: "string"}}
	spec.Layout = &l
	return spec
}

func tenant(i int) shard.Part { return shard.Part{Text: fmt.Sprintf("t%04d", i)} }

// fillTenants puts the same ids in the first n tenants.
func (m movable) fillTenants(t *testing.T, n int, keys []uint64) {
	t.Helper()
	for i := range n {
		check(t, m.in(tenant(i)).put(t.Context(), keys))
	}
}

// secondVersion returns a map or an array like spec, whose next version is converted by hand.
func secondVersion(spec *layout.Collection) *layout.Collection {
	same := shard.Conversion(_Totals_codec, _Totals_codec, func(v int64) (int64, error) { return v, nil })
	next := *spec
	l := *spec.Layout
	l.Version++
	next.Layout = &l
	next.Earlier = []layout.Earlier{{Layout: spec.Layout, Manual: true, Up: same, Down: same}}
	return &next
}

func (m movable) migrate(t *testing.T, options ...shard.MoveOption) {
	t.Helper()
	switch c := m.upkept.(type) {
	case *shard.Map[uint64, int64]:
		check(t, c.Migrate(t.Context(), options...))
	case *shard.Array[uint64, int64]:
		check(t, c.Migrate(t.Context(), options...))
	default:
		t.Fatalf("a %s does not migrate", m.kind)
	}
}

func countKeys(t *testing.T, rdb redis.UniversalClient) int64 {
	t.Helper()
	n, err := rdb.DBSize(t.Context()).Result()
	check(t, err)
	return n
}
