package linearize

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/runtime/shard"
)

var kinds = []layout.Kind{layout.Map, layout.Array, layout.Set, layout.Bitmap}

type upkeep interface {
	Reshard(context.Context, ...shard.MoveOption) error
	Maintain(context.Context, ...shard.MoveOption) error
	Clear(context.Context) error
	Stats(context.Context) (shard.Stats, error)
}

// handle is an open collection of any kind.
type handle struct {
	upkeep
	migrate func(context.Context, ...shard.MoveOption) error
	len     func(context.Context) (int64, error)
	verbs   []verb
	fill    verb // gives each of its keys an entry
	drain   verb // takes its key's entry
	all     verb
}

// A call gives an answer for each key, in order.
type call func(ctx context.Context, keys []uint64, arg int64) ([]int64, error)

type verb struct {
	name    string
	effect  effect
	width   int // keys a call
	call    call
	removes bool
	flag    bool // its argument is always 1
}

const batchWidth = 5

func single(name string, e effect, f func(ctx context.Context, key uint64, arg int64) (int64, error)) verb {
	return verb{name: name, effect: e, width: 1, call: func(ctx context.Context, keys []uint64, arg int64) ([]int64, error) {
		answer, err := f(ctx, keys[0], arg)
		if errors.Is(err, shard.ErrNotFound) {
			err = nil
		}
		return []int64{answer}, err
	}}
}

func question(name string, e effect, f func(context.Context, uint64) (bool, error)) verb {
	return single(name, e, func(ctx context.Context, key uint64, _ int64) (int64, error) {
		yes, err := f(ctx, key)
		return number(yes), err
	})
}

func batch(name string, e effect, c call) verb {
	return verb{name: name, effect: e, width: batchWidth, call: c}
}

func questions(name string, e effect, f func(context.Context, []uint64) ([]bool, error)) verb {
	return batch(name, e, func(ctx context.Context, keys []uint64, _ int64) (answers []int64, err error) {
		flags, err := f(ctx, keys)
		for _, yes := range flags {
			answers = append(answers, number(yes))
		}
		return answers, err
	})
}

func removing(v verb) verb {
	v.removes = true
	return v
}
func flagging(v verb) verb {
	v.flag = true
	return v
}

func setMany[V any](e effect, f func(context.Context, iter.Seq2[uint64, V]) error, value func(arg int64) V) verb {
	return batch("SetMany", e, func(ctx context.Context, keys []uint64, arg int64) ([]int64, error) {
		return make([]int64, len(keys)), f(ctx, func(yield func(uint64, V) bool) {
			for _, key := range keys {
				if !yield(key, value(arg)) {
					return
				}
			}
		})
	})
}

// scan reads every key through All.
func scan[E any](all func(context.Context) iter.Seq2[E, error], split func(E) (uint64, int64)) verb {
	return verb{name: "All", effect: read, width: len(keys), call: func(ctx context.Context, keys []uint64, _ int64) ([]int64, error) {
		answers := make([]int64, len(keys))
		for entry, err := range all(ctx) {
			if err != nil {
				return nil, err
			}
			key, value := split(entry)
			i := slices.Index(keys, key)
			if i < 0 || value == 0 || answers[i] != 0 {
				return nil, fmt.Errorf("it yielded %d = %d twice, or although no one wrote that", key, value)
			}
			answers[i] = value
		}
		return answers, nil
	}}
}

func member(key uint64) (uint64, int64) { return key, 1 }

func open(ctx context.Context, rdb redis.UniversalClient, kind layout.Kind, version int, o shard.Option) (*handle, error) {
	c := spec(kind, version)
	ids := shard.IntKeys[uint64]()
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
		h.verbs = append(h.verbs, h.fill, h.drain, h.all)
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
		batch("GetMany", read, func(ctx context.Context, keys []uint64, _ int64) (answers []int64, err error) {
			values, err := m.GetMany(ctx, keys)
			for _, key := range keys {
				answers = append(answers, values[key])
			}
			return answers, err
		}),
		removing(batch("DeleteMany", erase, func(ctx context.Context, keys []uint64, _ int64) ([]int64, error) {
			_, err := m.DeleteMany(ctx, keys)
			return make([]int64, len(keys)), err
		})))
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
		}),
		batch("GetMany", read, func(ctx context.Context, ids []uint64, _ int64) ([]int64, error) { return a.GetMany(ctx, ids) }))
	h.len = func(ctx context.Context) (int64, error) {
		stats, err := a.Stats(ctx)
		return stats.Entries, err
	}
	return h
}

func setHandle(s *shard.Set[uint64]) *handle {
	return &handle{
		upkeep: s, len: s.Len, all: scan(s.All, member),
		fill:  flagging(questions("AddMany", insert, s.AddMany)),
		drain: removing(question("Remove", remove, s.Remove)),
		verbs: []verb{
			flagging(question("Add", insert, s.Add)), question("Has", read, s.Has),
			questions("HasMany", read, s.HasMany), removing(questions("RemoveMany", remove, s.RemoveMany)),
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
		fill:  flagging(setMany(write, b.SetMany, func(int64) bool { return true })),
		drain: removing(set(erase, false)),
		verbs: []verb{
			flagging(set(write, true)), question("Get", read, b.Get), questions("GetMany", read, b.GetMany),
			removing(setMany(erase, b.SetMany, func(int64) bool { return false })),
		},
	}
}
