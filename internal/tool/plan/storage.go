package plan

import (
	"cmp"

	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/runtime/layout"
)

// Stored is what some entries take in one storage.
type Stored struct {
	Storage layout.Storage `json:"storage"`
	Shards  int64          `json:"shards"`
	Bytes   int64          `json:"bytes"`
}

// storage is empty for a collection that has no choice of one.
func (s *subject) storage() layout.Storage {
	if !route.HasStorage(s.Layout) {
		return ""
	}
	return cmp.Or(s.Storage, layout.Hashes)
}

func (s *subject) onBuckets() bool { return s.storage() == layout.Buckets }

// storages returns an outcome for each storage that can hold the collection. A shard size suits only the
// storage that it was chosen for, so the other has the default.
func (o *outcome) storages() []*outcome {
	switch {
	case o.storage() == "":
		return nil
	case !o.onBuckets():
		return []*outcome{o.with(settings{storage: layout.Buckets, capacity: o.Capacity}), o}
	case o.Layout.Value.MaxSize() > route.MaxHashRecord:
		return []*outcome{o}
	}
	return []*outcome{o, o.with(settings{storage: layout.Hashes, capacity: o.Capacity})}
}

func (e *Estimate) addStorage(storage layout.Storage, in *Estimate) {
	e.Storages = append(e.Storages, Stored{Storage: storage, Shards: in.Shards, Bytes: in.Bytes})
}

// BucketShardSize is the shard size that suits entries which take some bytes in a bucket. It is the default
// for a layout whose entries all have that length, or less where the shards would be large.
func BucketShardSize(entryBytes float64) int64 {
	const capacity = 1 << 30
	record := layout.Record{Fields: []layout.Field{{Type: layout.Bytes, Bits: 8 * max(1, int(entryBytes))}}}
	g := route.PlanBuckets(&layout.Layout{Kind: layout.Map, Key: "uint64", Value: record}, capacity, 0)
	size := min(capacity/int64(g.Shards()), route.MaxBucketShardSize)
	for size > 1 && float64(size)*entryBytes > largeShard/2 {
		size /= 2
	}
	return size
}

// A BucketPlan is how to keep some entries on buckets.
type BucketPlan struct {
	ShardSize int64 // 0 if the collection's own suits them
	Bytes     int64
}

// OnBuckets plans buckets of a capacity for some number of entries that are like a sample's. The sample
// is of a collection that has a storage, and is not empty.
func (s *Sample) OnBuckets(capacity, entries int64) (BucketPlan, error) {
	c := *s.subject.Collection
	c.Storage = layout.Buckets
	c.Capacity = capacity
	o, err := newOutcome(&c, s)
	if err != nil {
		return BucketPlan{}, err
	}
	var plan BucketPlan
	if c.ShardSize != 0 || largeShards(o) != "" || smallShards(o) != "" {
		plan.ShardSize = BucketShardSize(o.entries.mean(inCompact))
		o = o.with(settings{layout.Buckets, capacity, plan.ShardSize})
	}
	plan.Bytes = o.estimate(o.sample.like(float64(entries))).Bytes
	return plan, nil
}
