package failures

import (
	"context"
	"maps"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/runtime/shard"
)

func shortListsSpec(storage layout.Storage) *layout.Collection {
	return itemsSpec(storage, layout.ListOf, uintItem(7), 100)
}

// expectRefused wants each call to fail with some error, and the servers to hold what they held.
func (c calls) expectRefused(t *testing.T, rdb redis.UniversalClient, what string, inspect func(name string, err error)) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second) // This ends a call that would try for ever.
	defer cancel()
	before := dump(t, rdb)
	for name, call := range c {
		inspect(name+" "+what, call(ctx))
	}
	if !maps.Equal(before, dump(t, rdb)) {
		t.Errorf("a call %s changed the data", what)
	}
}

func (c calls) expectCorrupt(t *testing.T, rdb redis.UniversalClient, damage string) {
	t.Helper()
	c.expectRefused(t, rdb, "with "+damage, func(name string, err error) { wantError(t, name, err, shard.ErrCorrupt) })
}

func (l lists[K]) calls(key K) calls {
	return calls{"Push": func(ctx context.Context) error { return l.push(ctx, key, layout.Value{}) }}
}

// calls would each change a set that has the members 1 and 2.
func (s sets) calls(key uint64) calls {
	return calls{
		"Add":    func(ctx context.Context) error { return errOf(s.add(ctx, key, 3)) },
		"Remove": func(ctx context.Context) error { return errOf(s.remove(ctx, key, 1)) },
	}
}

func TestAPushLeavesADamagedListAlone(t *testing.T) {
	t.Parallel()
	damages := map[string]string{
		"no bytes":                     "",
		"a count that does not end":    "\x80",
		"a count of four bytes":        "\x80\x80\x80\x01",
		"a count of 0 in two bytes":    "\x80\x00",
		"a count of 1 in three bytes":  "\x81\x80\x00\x02",
		"a count past the max":         "\x68" + string(make([]byte, 91)),
		"too few bytes for the count":  "\x02\x02",
		"too many bytes for the count": "\x01\x02\x00",
		"bytes after a count of 0":     "\x00\x00",
		"padding that is not zero":     "\x01\x03",
	}
	eachStorageAndTTL(t, shortListsSpec, func(t *testing.T, rdb redis.UniversalClient, spec *layout.Collection) {
		l := openLists(t, rdb, spec, idKeys)
		for name, stored := range damages {
			check(t, l.raw.Set(t.Context(), 1, stored))
			wantError(t, "Get with "+name, errOf(l.Get(t.Context(), 1)), shard.ErrCorrupt)
			l.calls(1).expectCorrupt(t, rdb, name)
		}

		check(t, l.Set(t.Context(), 1, make([]layout.Value, 100)))
		breakEntry(t, rdb, spec.Storage)
		l.calls(1).expectCorrupt(t, rdb, "a damaged shard")
	})
}

// breakEntry damages the shard of a map that has one entry, which is longer than a hash field.
func breakEntry(t *testing.T, rdb redis.UniversalClient, storage layout.Storage) {
	t.Helper()
	ctx := t.Context()
	key := shardKeys(t, rdb, "m")[0]
	if storage == layout.Hashes {
		for _, field := range rdb.HKeys(ctx, key).Val() {
			if len(field) > 1 && field[0] == '+' {
				check(t, rdb.HDel(ctx, key, field).Err())
			}
		}
		return
	}
	for i, bucket := range rdb.LRange(ctx, key, 0, -2).Val() {
		if bucket != "" {
			check(t, rdb.LSet(ctx, key, int64(i), bucket[:len(bucket)-1]).Err())
		}
	}
}

func TestAddAndRemoveLeaveADamagedSetAlone(t *testing.T) {
	t.Parallel()
	damages := map[string]string{
		"no bytes":               "",
		"too few members":        "\x02\x02",
		"too many members":       "\x05\x02\x00\x00\x00\x00",
		"a member out of range":  "\x02\x02\xff\xff\x03",
		"bytes after the member": "\x01\x02\x00",
	}
	eachStorage(t, func(t *testing.T, rdb redis.UniversalClient, storage layout.Storage) {
		s := openSets(t, rdb, setsSpec(storage))
		raw := openTexts(t, rdb, setsSpec(storage))
		all := s.calls(1)
		all["Contains"] = func(ctx context.Context) error { return errOf(s.contains(ctx, 1, 1)) }
		for name, stored := range damages {
			check(t, raw.Set(t.Context(), 1, stored))
			all.expectCorrupt(t, rdb, name)
		}
	})
}

// changesOfItems opens a map of sets, and one of lists for each way to push. Each call would change the key 1 of a map
// that fillItems has filled.
func changesOfItems(t *testing.T, rdb redis.UniversalClient, storage layout.Storage, options ...shard.Option) calls {
	t.Helper()
	scripted, swapped, members := itemSpecs(storage)
	all := openSets(t, rdb, members, options...).calls(1)
	all["Push by a script"] = openLists(t, rdb, scripted, idKeys, options...).calls(1)["Push"]
	all["Push by the client"] = openLists(t, rdb, swapped, idKeys, options...).calls(1)["Push"]
	return all
}

func itemSpecs(storage layout.Storage) (scripted, swapped, members *layout.Collection) {
	scripted = shortListsSpec(storage)
	scripted.Prefix = "scripted"
	swapped = itemsSpec(storage, layout.ListOf, layout.Field{Type: layout.Varuint}, 100)
	swapped.Prefix = "swapped"
	return scripted, swapped, setsSpec(storage)
}

func fillItems(t *testing.T, rdb redis.UniversalClient, storage layout.Storage) sets {
	t.Helper()
	scripted, swapped, members := itemSpecs(storage)
	for _, spec := range []*layout.Collection{scripted, swapped} {
		check(t, openLists(t, rdb, spec, idKeys).Set(t.Context(), 1, uints(1, 2)))
	}
	s := openSets(t, rdb, members)
	check(t, s.Set(t.Context(), 1, []int16{1, 2}))
	return s
}

func TestItemsInAReadOnlyStore(t *testing.T) {
	t.Parallel()
	eachStorage(t, func(t *testing.T, rdb redis.UniversalClient, storage layout.Storage) {
		fillItems(t, rdb, storage)
		changesOfItems(t, rdb, storage, shard.ReadOnly()).expectRefused(t, rdb, "in a read-only store", func(name string, err error) {
			wantError(t, name, err, shard.ErrReadOnly)
		})
		wantResult(t, "Contains", true)(openSets(t, rdb, setsSpec(storage), shard.ReadOnly()).contains(t.Context(), 1, 2))
	})
}

func TestItemsAtMaxmemory(t *testing.T) {
	t.Parallel()
	eachStorage(t, func(t *testing.T, rdb redis.UniversalClient, storage layout.Storage) {
		ctx := t.Context()
		s := fillItems(t, rdb, storage)
		changes := changesOfItems(t, rdb, storage)
		relieve := exhaust(t, rdb)
		defer relieve()
		changes.expectRefused(t, rdb, "at maxmemory", func(name string, err error) { wantNotSent(t, name, err, "OOM") })
		wantResult(t, "Contains", true)(s.contains(ctx, 1, 2))
		wantResult(t, "Remove of every member", 2)(s.remove(ctx, 1, 1, 2))
		wantResult(t, "Len", int64(0))(s.Len(ctx))

		relieve()
		for _, change := range changes {
			check(t, change(ctx))
		}
		s.expect(t, 1, 3)
	})
}
