package failures

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/runtime/shard"
)

// retained partitions a generated collection by site and day.
func retained(spec *layout.Collection, retention, ttl time.Duration) *layout.Collection {
	c, l := *spec, *spec.Layout
	l.Partition = []layout.Part{{Name: "site", Type: "string"}, {Name: "day", Type: "day"}}
	c.Layout = &l
	c.Retention = retention
	c.TTL = ttl
	return &c
}

// openLargeKinds opens a blob, an object, a ranking and a list. Each put takes every path that
// creates a key or changes when one expires.
func openLargeKinds(t *testing.T, rdb redis.UniversalClient, retention, ttl time.Duration) []kind {
	t.Helper()
	ctx := t.Context()
	keys := shard.IntKeys[uint64]()
	namespace := shard.WithNamespace(ttl.String())
	blobSpec := retained(_Scraps_spec, retention, ttl)
	blobSpec.Layout.Key = "uint64"
	blob, err := shard.OpenBlob(ctx, rdb, blobSpec, keys, namespace)
	check(t, err)
	object, err := shard.OpenObject[ProfilesProperty](ctx, rdb, retained(_Profiles_spec, retention, ttl), keys, _Profiles_codec, namespace)
	check(t, err)
	ranking, err := shard.OpenRanking(ctx, rdb, retained(_Podium_spec, retention, 0), keys, namespace)
	check(t, err)
	list, err := shard.OpenList(ctx, rdb, retained(_Chores_spec, retention, 0), _Chores_codec, namespace)
	check(t, err)
	return []kind{
		kindOf("blob", blob, func(c *shard.Blob[uint64], ctx context.Context, id uint64) error {
			return errors.Join(c.Put(ctx, id, noise(1, 1500)), errOf(c.Delete(ctx, id)), c.Put(ctx, id, noise(2, 10)), c.Put(ctx, id, noise(3, 10)))
		}),
		kindOf("object", object, func(c *shard.Object[uint64, Profile, ProfilesProperty], ctx context.Context, id uint64) error {
			if id%2 == 0 {
				return c.SetProperties(ctx, id, Profile{Age: 1}, ProfilesAge)
			}
			return errors.Join(c.Set(ctx, id, Profile{}), c.Set(ctx, id, Profile{Age: 2}))
		}),
		kindOf("ranking", ranking, func(c *shard.Ranking[uint64], ctx context.Context, id uint64) error {
			return errors.Join(errOf(c.Incr(ctx, id, 1)), errOf(c.Top(ctx, 1)))
		}),
		kindOf("list", list, func(c *shard.List[uint64], ctx context.Context, id uint64) error {
			return errors.Join(c.PushFront(ctx, id, id, id), errOf(c.PopBackMany(ctx, 2)))
		}),
	}
}

// fillEarly gives each kind three entries, and deletes the rankings' tops so that later writes make them
// again. It reports whether all of that happened before the deadline.
func fillEarly(t *testing.T, rdb redis.UniversalClient, d lastDay, kinds []kind) bool {
	t.Helper()
	const entries = 3
	for _, k := range kinds {
		for _, id := range ids(entries, kindCapacity/entries) {
			d.put(k, "early", id)
		}
		stats, err := k.at("early", d.date).stats(t.Context())
		if d.over() {
			return false
		}
		if stats.Entries != entries || err != nil {
			t.Errorf("%s has %d entries, %v, want %d", k.prefix, stats.Entries, err, entries)
		}
	}
	tops := keysLike(t, rdb, "*:top")
	if len(tops) == 0 && !d.over() {
		t.Fatal("no ranking has a top")
	}
	for _, key := range tops {
		check(t, rdb.Del(t.Context(), key).Err())
	}
	return !d.over()
}

func TestNoLargeKindOutlivesTheDeadline(t *testing.T) {
	t.Parallel()
	eachLastDay(t, func(t *testing.T, rdb redis.UniversalClient, d lastDay) bool {
		kinds := append(openLargeKinds(t, rdb, d.retention, 0), openLargeKinds(t, rdb, d.retention, time.Hour)...)
		if !fillEarly(t, rdb, d, kinds) {
			return false
		}
		inTime := d.writeAcross(kinds, func(k kind, i int) bool {
			id := uint64(i / len(kinds))
			early := d.put(k, "early", id)
			late := d.put(k, "late", id)
			return early && late
		})
		for _, k := range kinds {
			wantError(t, "a late write to a "+k.prefix, k.at("early", d.date).put(t.Context(), 0), shard.ErrExpired)
			k.at("early", d.date).expect(t, "an expired "+k.prefix, 0)
		}
		if keys := partitionKeys(t, rdb); len(keys) > 0 {
			t.Errorf("%q are left", keys)
		}
		return inTime
	})
}
