package failures

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/runtime/shard"
)

// essaysSpec describes a partitioned map of an extensible record. That is stored as a byte for its flag, and a text.
func essaysSpec(longest int) *layout.Collection {
	spec := textSpec(longest, 100)
	spec.Layout.Value.Name = "Essay"
	spec.Layout.Value.Extensible = true
	spec.Layout.Partition = []layout.Part{{Name: "site", Type: "string"}}
	return spec
}

func TestARaisedMaxBringsNoLongRecordToHashes(t *testing.T) {
	t.Parallel()
	short, long := "\x00short", "\x00"+strings.Repeat("x", 2*route.MaxHashRecord)
	eachSingleServer(t, func(t *testing.T, rdb *redis.Client) {
		ctx := t.Context()
		older := openTexts(t, rdb, essaysSpec(100))
		onHashes, onBuckets := shard.Part{Text: "hashes"}, shard.Part{Text: "buckets"}
		check(t, older.In(onBuckets).Set(ctx, 0, short))
		check(t, older.In(onHashes).Set(ctx, 0, short))
		check(t, older.In(onHashes).Reshard(ctx, shard.Storage(shard.Hashes)))

		newer := openTexts(t, rdb, essaysSpec(len(long)))
		check(t, newer.In(onBuckets).Set(ctx, 0, long))
		wantError(t, "the older program's move to hashes", older.In(onBuckets).Reshard(ctx, shard.Storage(shard.Hashes)), shard.ErrOutOfRange)

		m := newer.In(onHashes)
		for name, err := range map[string]error{
			"Set":         m.Set(ctx, 0, long),
			"SetIfAbsent": errOf(m.SetIfAbsent(ctx, 1, long)),
			"Replace":     errOf(m.Replace(ctx, 0, long)),
			"SetMany":     m.SetMany(ctx, maps.All(map[uint64]string{1: long, 2: short})),
			"Upsert": errOf(m.Upsert(ctx, 0, func(text *string) error {
				*text = long
				return nil
			})),
		} {
			wantError(t, name, err, shard.ErrOutOfRange)
			wantText(t, name, err, "--storage buckets")
		}
		want := map[uint64]string{0: short, 2: short}
		expectEntries(t, m, want, slices.Collect(maps.Keys(want)))

		check(t, older.In(onHashes).Reshard(ctx, shard.Storage(shard.Buckets)))
		check(t, m.Set(ctx, 0, long))
	})
}

// withStars adds a field to a description's latest layout.
func withStars(spec *layout.Collection) *layout.Collection {
	stars := layout.Field{ID: 2, Name: "stars", Type: layout.Uint, Bits: 8, Added: true}
	spec.Layout.Value.Fields = append(spec.Layout.Value.Fields, stars)
	return spec
}

// succeeding makes a description the second version of another.
func succeeding(first, spec *layout.Collection) *layout.Collection {
	spec.Layout.Version = 2
	spec.Earlier = []layout.Earlier{{Layout: first.Layout}}
	return spec
}

// Both programs of version 2 have the same layout, since an added field is no part of a fingerprint.
func TestAProgramThatLacksAnAddedFieldMovesNoShardOfAMigration(t *testing.T) {
	t.Parallel()
	const fiveStars = "\x80\x03\x02\x01\x05text"
	ctx := t.Context()
	rdb := redistest.Start(t).Client()
	site := shard.Part{Text: "shop"}
	keys := ids(2000, 1)
	first := withStars(essaysSpec(100))
	first.Capacity, first.ShardSize = 2000, 32
	check(t, openTexts(t, rdb, first, briefGrace).In(site).SetMany(ctx, each(keys, fiveStars)))
	lacking := openTexts(t, rdb, succeeding(essaysSpec(100), essaysSpec(100))).In(site)
	second := succeeding(first, withStars(essaysSpec(100)))
	second.ShardSize = first.ShardSize
	complete := openTexts(t, rdb, second)
	stopHalfway(t, complete.Migrate)

	wantError(t, "Maintain", lacking.Maintain(ctx), shard.ErrLayoutMismatch)
	wantError(t, "a write to every shard", lacking.SetMany(ctx, each(ids(1000, 1<<32)[1:], "\x00new")), shard.ErrLayoutMismatch)

	check(t, complete.Migrate(ctx))
	stored, err := complete.In(site).GetMany(ctx, keys)
	check(t, err)
	if !maps.Equal(stored, maps.Collect(each(keys, fiveStars))) {
		t.Error("some entries have lost the added field")
	}
}
