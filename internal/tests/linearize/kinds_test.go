package linearize

import (
	"context"
	"fmt"
	"iter"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/runtime/shard"
)

var kinds = []layout.Kind{layout.Map, layout.Array, layout.Set, layout.Bitmap}

// A program is what a process is built and set up for.
type program struct {
	Kind     layout.Kind
	Version  int
	Capacity int64
	Grace    time.Duration
}

func open(ctx context.Context, rdb redis.UniversalClient, p program) (*handle, error) {
	return openSpec(ctx, rdb, p, spec(p.Kind, p.Version, p.Capacity), shard.IntKeys[uint64]())
}

func openSpec(ctx context.Context, rdb redis.UniversalClient, p program, c *layout.Collection, ids shard.Keys[uint64]) (*handle, error) {
	kind, version := p.Kind, p.Version
	o := shard.WithGracePeriod(p.Grace)
	switch kind { //nolint:exhaustive // These tests cover only some kinds, and any other is an error.
	case layout.Map:
		return wrap(mapHandle)(shard.OpenMap(ctx, rdb, c, ids, codec(version), o))
	case layout.Array:
		return wrap(arrayHandle)(shard.OpenArray(ctx, rdb, c, ids, codec(version), o))
	case layout.Set:
		return wrap(setHandle)(shard.OpenSet(ctx, rdb, c, ids, o))
	case layout.Bitmap:
		return wrap(bitmapHandle)(shard.OpenBitmap(ctx, rdb, c, ids, o))
	}
	return nil, fmt.Errorf("these tests cannot open a %s", kind)
}

func wrap[C any](f func(C) *handle) func(C, error) (*handle, error) {
	return func(c C, err error) (*handle, error) {
		if err != nil {
			return nil, err
		}
		h := f(c)
		h.move = func(ctx context.Context, o order) error { return h.carryOut(ctx, o) }
		h.verbs = append(h.verbs, h.get, h.fill, h.drain, h.all)
		return h, nil
	}
}

type table interface {
	upkeep
	Migrate(context.Context, ...shard.MoveOption) error
	Get(context.Context, uint64) (int64, error)
	Set(context.Context, uint64, int64) error
	SetMany(context.Context, iter.Seq2[uint64, int64]) error
	Update(context.Context, uint64, func(*int64) error) (int64, error)
	Delete(context.Context, uint64) (bool, error)
	All(context.Context) iter.Seq2[shard.Entry[uint64, int64], error]
}

func tableHandle(t table, update effect, more ...verb) *handle {
	return &handle{
		upkeep: t, migrate: t.Migrate,
		fill:  setMany(write, t.SetMany, func(arg int64) int64 { return arg }),
		drain: removing(question("Delete", remove, t.Delete)),
		all:   scan(t.All, func(e shard.Entry[uint64, int64]) (uint64, int64) { return e.Key, e.Value }),
		verbs: append(more,
			single("Get", read, func(ctx context.Context, key uint64, _ int64) (int64, error) { return t.Get(ctx, key) }),
			single("Set", write, func(ctx context.Context, key uint64, arg int64) (int64, error) { return 0, t.Set(ctx, key, arg) }),
			single("Update", update, func(ctx context.Context, key uint64, arg int64) (int64, error) {
				return t.Update(ctx, key, func(value *int64) error {
					*value, _ = scramble(*value, arg)
					return nil
				})
			})),
	}
}

func mapHandle(m *shard.Map[uint64, int64]) *handle {
	h := tableHandle(m, scrambleIfPresent,
		single("Incr", add, m.Incr),
		single("SetIfAbsent", insert, func(ctx context.Context, key uint64, arg int64) (int64, error) {
			stored, err := m.SetIfAbsent(ctx, key, arg)
			return number(stored), err
		}),
		removing(batch("DeleteMany", erase, func(ctx context.Context, keys []uint64, _ int64) ([]int64, error) {
			_, err := m.DeleteMany(ctx, keys)
			return make([]int64, len(keys)), err
		})))
	h.get = batch("GetMany", read, func(ctx context.Context, keys []uint64, _ int64) (answers []int64, err error) {
		values, err := m.GetMany(ctx, keys)
		for _, key := range keys {
			answers = append(answers, values[key])
		}
		return answers, err
	})
	h.len = m.Len
	return h
}

func arrayHandle(a *shard.Array[uint64, int64]) *handle {
	h := tableHandle(a, scramble,
		single("Incr", add, func(ctx context.Context, id uint64, arg int64) (int64, error) {
			return a.IncrField(ctx, id, countID, arg)
		}),
		single("SetField", write, func(ctx context.Context, id uint64, arg int64) (int64, error) {
			return 0, a.SetField(ctx, id, countID, func(value *int64) { *value = arg })
		}))
	h.get = batch("GetMany", read, func(ctx context.Context, ids []uint64, _ int64) ([]int64, error) { return a.GetMany(ctx, ids) })
	h.len = func(ctx context.Context) (int64, error) {
		stats, err := a.Stats(ctx)
		return stats.Entries, err
	}
	return h
}

func setHandle(s *shard.Set[uint64]) *handle {
	return &handle{
		upkeep: s, len: s.Len, all: scan(s.All, member),
		get:   questions("HasMany", read, s.HasMany),
		fill:  flagging(questions("AddMany", insert, s.AddMany)),
		drain: removing(question("Remove", remove, s.Remove)),
		verbs: []verb{
			flagging(question("Add", insert, s.Add)), question("Has", read, s.Has),
			removing(questions("RemoveMany", remove, s.RemoveMany)),
		},
	}
}

func bitmapHandle(b *shard.Bitmap[uint64]) *handle {
	set := func(e effect, flag bool) verb {
		return single(fmt.Sprint("Set ", flag), e, func(ctx context.Context, id uint64, _ int64) (int64, error) {
			return 0, b.Set(ctx, id, flag)
		})
	}
	return &handle{
		upkeep: b, len: b.Len, all: scan(b.All, member),
		get:   questions("GetMany", read, b.GetMany),
		fill:  flagging(setMany(write, b.SetMany, func(int64) bool { return true })),
		drain: removing(set(erase, false)),
		verbs: []verb{
			flagging(set(write, true)), question("Get", read, b.Get),
			removing(setMany(erase, b.SetMany, func(int64) bool { return false })),
		},
	}
}
