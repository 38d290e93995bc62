package route

import (
	"math/rand/v2"
	"testing"

	"github.com/shardgen/shardgen/runtime/layout"
)

func TestTheBudgetsOfACacheAddUp(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 500 {
		value := layout.Record{Fields: []layout.Field{{ID: 1, Type: layout.Bytes, Max: 1 + r.Int64N(1<<r.IntN(19))}}}
		key := []layout.KeyType{"uint8", "uint16", "int64", "string"}[r.IntN(4)]
		l := &layout.Layout{Kind: layout.Cache, Key: key, Value: value, Expires: true}
		maxMemory := MinCacheMemory + r.Int64N(1<<r.IntN(28))
		g := PlanCache(l, maxMemory)

		var total int64
		for shard := range g.Shards() {
			total += g.ShardBudget(shard)
		}
		keepsLongest := g.LargestCacheEntry() > value.Fields[0].Max || g.Shards() == 1
		if total > maxMemory || total < maxMemory*93/100 || g.BucketBits() > MaxBitsFor(RoutedBy(l)) || !keepsLongest {
			t.Fatalf("%s to %d bytes: %+v has %d bytes in all", key, value.Fields[0].Max, g, total)
		}
	}
}
