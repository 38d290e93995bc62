package route

import (
	"math"
	"testing"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/runtime/layout"
)

// overfullShare is about the share of buckets that get more than limit entries, where they have mean on average.
func overfullShare(mean float64, limit int64) float64 {
	within := 0.0
	for n := range limit + 1 {
		logFactorial, _ := math.Lgamma(float64(n + 1))
		within += math.Exp(float64(n)*math.Log(mean) - mean - logFactorial)
	}
	return 1 - within
}

func TestBucketsTakeTwentyTimesTheCapacity(t *testing.T) {
	t.Parallel()
	const keyAndLength = 32
	for _, longest := range []int64{1, 8, 64, 255, 256, 1000, 16 << 10, 40_000, 64 << 10, 100_000, MaxBucketRecord} {
		value := layout.Record{Fields: []layout.Field{{ID: 1, Name: "value", Type: layout.Bytes, Max: longest}}}
		l := &layout.Layout{Kind: layout.Map, Version: 1, Key: "uint64", Value: value}
		limit := min(MaxBucketEntries, MaxBucketBytes/(longest+keyAndLength))
		for power := int64(1); power <= 1<<30; power *= 2 {
			for _, capacity := range []int64{power, power * 3 / 2, power*2 - 1} {
				g := PlanBuckets(l, capacity, 0)
				mean := 20 * float64(capacity) / float64(uint64(1)<<g.BucketBits())
				if share := overfullShare(mean, limit); share > 1e-5 {
					t.Fatalf("values of %d bytes get %+v, where a share of %.2g of the buckets would be full", longest, g, share)
				}
			}
		}
	}
}

func TestAShardSizeLeavesRoomInTheBuckets(t *testing.T) {
	t.Parallel()
	l := &layout.Layout{Kind: layout.Set, Version: 1, Key: "uuid"}
	const capacity = 1 << 24
	for _, shardSize := range []int64{1, MaxBucketShardSize, capacity} {
		if g := PlanBuckets(l, capacity, shardSize); capacity>>g.BucketBits() > MaxBucketEntries/20 {
			t.Errorf("a shard size of %d gives %+v", shardSize, g)
		}
	}
}

func TestAKeyIsRebuiltFromItsShardAndBucket(t *testing.T) {
	t.Parallel()
	for _, typ := range []keytype.Type{keytype.Uint(8), keytype.Int(8), keytype.Uint(64), keytype.Int(64)} {
		spare := 64 - typ.Bits
		for _, g := range []Geometry{{Bits: 1, Buckets: 8}, {Bits: 7, Buckets: 128}, {Bits: MaxBits, Buckets: MaxBuckets}} {
			for i := range 200 {
				key := keytype.Key{Int: Rest(typ, Stream(1, i), spare)}
				shard, _ := g.Shard(typ, key)
				home := uint64(g.Bucket(typ, key))<<g.Bits | shard
				if got, ok := Join(typ, int64(Rest(typ, key.Int, g.BucketBits())), home, g.BucketBits()); got != key.Int || !ok {
					t.Fatalf("in %+v the key %#x comes back as %#x, %t", g, key.Int, got, ok)
				}
			}
		}
	}
}
