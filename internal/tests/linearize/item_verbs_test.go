package linearize

import (
	"context"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/runtime/shard"
)

type itemMap = shard.Map[uint64, []uint16]

// open is like [openSpec] for a map of lists or of sets.
func (f itemForm) open(ctx context.Context, rdb redis.UniversalClient, p program, c *layout.Collection, ids shard.Keys[uint64]) (*handle, error) {
	f.describe(c)
	return wrap(f.handle)(shard.OpenMap(ctx, rdb, c, ids, f.codec(p.Version), shard.WithGracePeriod(p.Grace)))
}

// handle has each change of items three times among its verbs, since the other verbs hide what those have done.
func (f itemForm) handle(m *itemMap) *handle {
	overwrite, itemsOf, numberOf := write, listOf, numberOfList
	if f.set {
		overwrite, itemsOf, numberOf = writeSet, setOf, numberOfSet
	}
	itemsFor := func(arg int64) []uint16 {
		value, _ := overwrite(0, arg)
		return itemsOf(value)
	}
	h := &handle{
		upkeep: m, migrate: m.Migrate, len: m.Len,
		fill:  setMany(overwrite, m.SetMany, itemsFor),
		drain: removing(question("Delete", remove, m.Delete)),
		all:   scan(m.All, func(e shard.Entry[uint64, []uint16]) (uint64, int64) { return e.Key, numberOf(e.Value) }),
		get: single("Get", read, func(ctx context.Context, key uint64, _ int64) (int64, error) {
			items, err := m.Get(ctx, key)
			return numberOf(items), err
		}),
	}
	for range 3 {
		h.verbs = append(h.verbs, f.changes(m)...)
	}
	if f.set {
		h.verbs = append(h.verbs, question("Has", exists, m.Has), containsVerb(m))
	}
	return h
}

// changes returns the verbs that change some of a key's items.
func (f itemForm) changes(m *itemMap) []verb {
	if f.set {
		return []verb{memberVerb("Add", addMembers, m, shard.AddMembers), memberVerb("Remove", removeMembers, m, shard.RemoveMembers)}
	}
	return []verb{single("Push", push, func(ctx context.Context, key uint64, arg int64) (int64, error) {
		return 0, shard.Push(ctx, m, key, itemsToPush(arg))
	})}
}

func memberVerb(name string, e effect, m *itemMap, change func(context.Context, *itemMap, uint64, []uint16) (int, error)) verb {
	return single(name, e, func(ctx context.Context, key uint64, arg int64) (int64, error) {
		changed, err := change(ctx, m, key, membersFor(arg))
		return int64(changed), err
	})
}

func containsVerb(m *itemMap) verb {
	return single("Contains", contains, func(ctx context.Context, key uint64, arg int64) (int64, error) {
		found, err := shard.ContainsMember(ctx, m, key, membersFor(arg)[0])
		return number(found), err
	})
}
