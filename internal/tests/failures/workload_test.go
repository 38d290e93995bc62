package failures

import (
	"context"
	"errors"
	"io"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/runtime/shard"
)

type maintained interface {
	whole
	Maintain(context.Context, ...shard.MoveOption) error
}

// A workload is a collection of any kind, with calls that between them send every command of that kind.
type workload struct {
	maintained                             // the whole collection
	write      func(context.Context) error // leaves some entries
	read       func(context.Context) error // needs those entries
}

// reshard does nothing for a kind that cannot be resharded.
func (w workload) reshard(ctx context.Context, options ...shard.MoveOption) error {
	if c, ok := w.maintained.(*shard.Cache[uint64, int64]); ok {
		return c.Reshard(ctx, append(options, shard.MaxMemory(65<<10))...) // This keeps its entries.
	}
	if c, ok := w.maintained.(upkept); ok {
		return c.Reshard(ctx, append(options, shard.Capacity(8*kindCapacity))...)
	}
	return nil
}

// A workloadSpec is a collection, and the partition that its workload uses, if it has partitions.
type workloadSpec struct {
	*layout.Collection
	at []shard.Part
}

// workloadSpecs describes a small collection of each kind and a bucketMap, under the name of its kind and a suffix.
func workloadSpecs(suffix string) (specs []workloadSpec) {
	number := _Totals_spec.Layout.Value
	for _, l := range []layout.Layout{
		{Kind: layout.Map, Value: number}, {Kind: layout.Array, Value: number}, {Kind: layout.Set},
		{Kind: layout.Unique, HashBits: 64}, {Kind: layout.HLL}, {Kind: layout.Bitmap},
		{Kind: layout.Bloom, Capacity: kindCapacity, ErrorRate: 0.001},
		*_Scraps_spec.Layout, *_Profiles_spec.Layout, *_Podium_spec.Layout, *_Chores_spec.Layout,
	} {
		l.Version = 1
		if l.Kind != layout.List {
			l.Key = "uint64"
		}
		name := string(l.Kind) + suffix
		specs = append(specs, workloadSpec{Collection: &layout.Collection{
			Name: name, Prefix: name, Layout: &l, Capacity: kindCapacity, ShardSize: 256, ChunkSize: 1024, Keep: 5,
		}})
	}
	buckets := movableSpec(bucketMap)
	buckets.Name += suffix
	buckets.Prefix += suffix
	buckets.ShardSize = kindCapacity / 2
	return append(specs, workloadSpec{Collection: buckets})
}

// partitionedSpecs is like workloadSpecs, with partitions by site and day. The retention may be 0.
func partitionedSpecs(suffix string, date time.Time, retention time.Duration) []workloadSpec {
	specs := workloadSpecs(suffix)
	for i := range specs {
		specs[i] = workloadSpec{retained(specs[i].Collection, retention, 0), []shard.Part{{Text: "shop"}, {Time: date}}}
	}
	return specs
}

// ttlSpecs is like workloadSpecs for the kinds that can have a time to live.
func ttlSpecs() (specs []workloadSpec) {
	for _, spec := range workloadSpecs("-ttl") {
		spec.TTL = time.Hour
		spec.Layout.Expires = spec.Layout.Kind == layout.Map
		if spec.Layout.Expires || spec.Layout.Kind == layout.Blob || spec.Layout.Kind == layout.Object {
			specs = append(specs, spec)
		}
	}
	return specs
}

// cacheSpec is apart from workloadSpecs, since a cache has no partitions and no moves that copy.
func cacheSpec() workloadSpec {
	l := &layout.Layout{Kind: layout.Cache, Version: 1, Key: "uint64", Value: _Totals_spec.Layout.Value, Expires: true}
	return workloadSpec{Collection: &layout.Collection{Name: "cache", Prefix: "cache", Layout: l, MaxMemory: 64 << 10, TTL: time.Hour}}
}

func partitionOf[C interface{ In(...shard.Part) C }](c C, spec workloadSpec) C {
	if spec.at == nil {
		return c
	}
	return c.In(spec.at...)
}

func (spec workloadSpec) open(t *testing.T, rdb redis.UniversalClient, options ...shard.Option) workload {
	t.Helper()
	if spec.Layout.Kind != layout.Blob { // A Put fails if it stalls for the grace period.
		options = append(options, briefGrace)
	}
	w, err := workloadOpeners[spec.Layout.Kind](t.Context(), rdb, spec, options)
	check(t, err)
	return w
}

var (
	idKeys  = shard.IntKeys[uint64]()
	someIDs = ids(20, kindCapacity/20)
)

func increment(n *int64) error {
	*n++
	return nil
}

var workloadOpeners = map[layout.Kind]func(context.Context, redis.UniversalClient, workloadSpec, []shard.Option) (workload, error){
	layout.Map: func(ctx context.Context, rdb redis.UniversalClient, spec workloadSpec, o []shard.Option) (workload, error) {
		all, err := shard.OpenMap(ctx, rdb, spec.Collection, idKeys, _Totals_codec, o...)
		return workload{all, func(ctx context.Context) error {
			c := partitionOf(all, spec)
			err := errors.Join(c.SetMany(ctx, each(someIDs, int64(1))), c.Set(ctx, 1, 1), errOf(c.SetIfAbsent(ctx, 2, 1)),
				errOf(c.Incr(ctx, 1, 1)), errOf(c.Update(ctx, 0, increment)), errOf(c.Delete(ctx, 2)))
			if spec.Storage == layout.Buckets { // These are enough to replace whole shards.
				err = errors.Join(err, c.SetMany(ctx, each(ids(200, 1), int64(1))))
			}
			if spec.Layout.Expires {
				err = errors.Join(err, errOf(c.GetAndTouch(ctx, 0)))
			}
			return err
		}, func(ctx context.Context) error {
			c := partitionOf(all, spec)
			err := errors.Join(errOf(c.Get(ctx, 0)), errOf(c.GetMany(ctx, someIDs)), errOf(c.Has(ctx, 0)), errOf(c.Len(ctx)), drain(c.All(ctx)))
			if spec.Layout.Expires {
				err = errors.Join(err, errOf(c.TTL(ctx, 0)))
			}
			return err
		}}, err
	},
	layout.Cache: func(ctx context.Context, rdb redis.UniversalClient, spec workloadSpec, o []shard.Option) (workload, error) {
		c, err := shard.OpenCache(ctx, rdb, spec.Collection, idKeys, _Totals_codec, o...)
		return workload{c, func(ctx context.Context) error {
			loaded := errOf(c.GetOrLoad(ctx, 1, func(context.Context, uint64) (int64, error) { return 1, nil }))
			return errors.Join(loaded, errOf(c.Get(ctx, 1)), c.SetMany(ctx, each(someIDs, int64(1))), errOf(c.Delete(ctx, 1)))
		}, func(ctx context.Context) error {
			return errOf(c.GetMany(ctx, someIDs))
		}}, err
	},
	layout.Array: func(ctx context.Context, rdb redis.UniversalClient, spec workloadSpec, o []shard.Option) (workload, error) {
		all, err := shard.OpenArray(ctx, rdb, spec.Collection, idKeys, _Totals_codec, o...)
		field := spec.Layout.Value.Fields[0].ID
		return workload{all, func(ctx context.Context) error {
			c := partitionOf(all, spec)
			return errors.Join(c.SetMany(ctx, each(someIDs, int64(1))), c.Set(ctx, 1, 1), errOf(c.IncrField(ctx, 1, field, 1)),
				c.SetField(ctx, 2, field, func(n *int64) { *n = 2 }), errOf(c.Update(ctx, 0, increment)), errOf(c.Delete(ctx, 2)))
		}, func(ctx context.Context) error {
			c := partitionOf(all, spec)
			return errors.Join(errOf(c.Get(ctx, 0)), errOf(c.GetMany(ctx, someIDs)), errOf(c.MaxID(ctx)), drain(c.All(ctx)))
		}}, err
	},
	layout.Set: func(ctx context.Context, rdb redis.UniversalClient, spec workloadSpec, o []shard.Option) (workload, error) {
		all, err := shard.OpenSet(ctx, rdb, spec.Collection, idKeys, o...)
		return workload{all, func(ctx context.Context) error {
			c := partitionOf(all, spec)
			return errors.Join(errOf(c.AddMany(ctx, someIDs)), errOf(c.Add(ctx, 1)), errOf(c.Remove(ctx, 1)))
		}, func(ctx context.Context) error {
			c := partitionOf(all, spec)
			return errors.Join(errOf(c.HasMany(ctx, someIDs)), errOf(c.Len(ctx)), drain(c.All(ctx)))
		}}, err
	},
	layout.Unique: func(ctx context.Context, rdb redis.UniversalClient, spec workloadSpec, o []shard.Option) (workload, error) {
		all, err := shard.OpenUnique(ctx, rdb, spec.Collection, idKeys, o...)
		return workload{all, func(ctx context.Context) error {
			return errOf(partitionOf(all, spec).AddMany(ctx, someIDs))
		}, func(ctx context.Context) error {
			c := partitionOf(all, spec)
			return errors.Join(errOf(c.HasMany(ctx, someIDs)), errOf(c.Len(ctx)), errOf(c.EstimateLen(ctx)))
		}}, err
	},
	layout.HLL: func(ctx context.Context, rdb redis.UniversalClient, spec workloadSpec, o []shard.Option) (workload, error) {
		all, err := shard.OpenHLL(ctx, rdb, spec.Collection, idKeys, o...)
		return workload{all, func(ctx context.Context) error {
			return partitionOf(all, spec).AddMany(ctx, someIDs)
		}, func(ctx context.Context) error {
			c := partitionOf(all, spec)
			return errors.Join(errOf(c.Len(ctx)), errOf(all.Union(c, c).Len(ctx)))
		}}, err
	},
	layout.Bitmap: func(ctx context.Context, rdb redis.UniversalClient, spec workloadSpec, o []shard.Option) (workload, error) {
		all, err := shard.OpenBitmap(ctx, rdb, spec.Collection, idKeys, o...)
		return workload{all, func(ctx context.Context) error {
			c := partitionOf(all, spec)
			return errors.Join(c.SetMany(ctx, each(someIDs, true)), c.Set(ctx, 1, true), c.Set(ctx, 1, false))
		}, func(ctx context.Context) error {
			c := partitionOf(all, spec)
			return errors.Join(errOf(c.Get(ctx, 0)), errOf(c.GetMany(ctx, someIDs)), errOf(c.Len(ctx)), drain(c.All(ctx)),
				errOf(all.Intersect(c, c).Len(ctx)))
		}}, err
	},
	layout.Bloom: func(ctx context.Context, rdb redis.UniversalClient, spec workloadSpec, o []shard.Option) (workload, error) {
		all, err := shard.OpenBloom(ctx, rdb, spec.Collection, idKeys, o...)
		return workload{all, func(ctx context.Context) error {
			return errOf(partitionOf(all, spec).AddMany(ctx, someIDs))
		}, func(ctx context.Context) error {
			c := partitionOf(all, spec)
			return errors.Join(errOf(c.HasMany(ctx, someIDs)), errOf(c.EstimateLen(ctx)))
		}}, err
	},
	layout.Blob: func(ctx context.Context, rdb redis.UniversalClient, spec workloadSpec, o []shard.Option) (workload, error) {
		all, err := shard.OpenBlob(ctx, rdb, spec.Collection, idKeys, o...)
		return workload{all, func(ctx context.Context) error {
			c := partitionOf(all, spec)
			return errors.Join(c.Put(ctx, 0, noise(1, 10)), errOf(c.Delete(ctx, 0)), c.Put(ctx, 0, noise(2, 10)), c.Put(ctx, 0, noise(3, 2500)))
		}, func(ctx context.Context) error {
			c := partitionOf(all, spec)
			return errors.Join(errOf(c.Get(ctx, 0)), errOf(c.Size(ctx, 0)), errOf(c.CopyTo(ctx, 0, io.Discard)))
		}}, err
	},
	layout.Object: func(ctx context.Context, rdb redis.UniversalClient, spec workloadSpec, o []shard.Option) (workload, error) {
		all, err := shard.OpenObject[ProfilesProperty](ctx, rdb, spec.Collection, idKeys, _Profiles_codec, o...)
		return workload{all, func(ctx context.Context) error {
			c := partitionOf(all, spec)
			return errors.Join(c.Set(ctx, 0, Profile{Story: longNote}), c.SetProperties(ctx, 1, Profile{Age: 1}, ProfilesAge), errOf(c.Delete(ctx, 1)))
		}, func(ctx context.Context) error {
			c := partitionOf(all, spec)
			return errors.Join(errOf(c.Get(ctx, 0)), errOf(c.GetProperties(ctx, 0, ProfilesStory)))
		}}, err
	},
	layout.Ranking: func(ctx context.Context, rdb redis.UniversalClient, spec workloadSpec, o []shard.Option) (workload, error) {
		all, err := shard.OpenRanking(ctx, rdb, spec.Collection, idKeys, o...)
		return workload{all, func(ctx context.Context) error {
			c := partitionOf(all, spec)
			return errors.Join(c.SetMany(ctx, each(someIDs, int64(1))), c.Set(ctx, 1, 9), errOf(c.Incr(ctx, 1, -9)), errOf(c.Remove(ctx, 1)))
		}, func(ctx context.Context) error {
			c := partitionOf(all, spec)
			return errors.Join(errOf(c.Score(ctx, 0)), errOf(c.Top(ctx, 5)), errOf(c.Bottom(ctx, 5)), errOf(c.Len(ctx)), drain(c.All(ctx)))
		}}, err
	},
	layout.List: func(ctx context.Context, rdb redis.UniversalClient, spec workloadSpec, o []shard.Option) (workload, error) {
		all, err := shard.OpenList(ctx, rdb, spec.Collection, _Chores_codec, o...)
		return workload{all, func(ctx context.Context) error {
			c := partitionOf(all, spec)
			if err := errors.Join(c.PushBack(ctx, someIDs...), c.PushFront(ctx, someIDs...)); err != nil {
				return err
			}
			return errors.Join(errOf(c.PopBack(ctx)), errOf(c.WaitPopFront(ctx)))
		}, func(ctx context.Context) error {
			c := partitionOf(all, spec)
			return errors.Join(errOf(c.Len(ctx)), drain(c.All(ctx)))
		}}, err
	},
}

// run makes every call that a writer can, and ends with an empty collection.
func (w workload) run(t *testing.T) {
	t.Helper()
	ctx := t.Context()
	check(t, w.write(ctx))
	check(t, w.read(ctx))
	check(t, w.reshard(ctx))
	check(t, w.Maintain(ctx))
	check(t, w.read(ctx))
	if stats, err := w.Stats(ctx); stats.Entries == 0 || stats.Moving || err != nil {
		t.Fatalf("Stats gave %+v, %v", stats, err)
	}
	check(t, w.Clear(ctx))
	if stats, err := w.Stats(ctx); stats.Entries != 0 || err != nil {
		t.Fatalf("after Clear, Stats gave %+v, %v", stats, err)
	}
}
