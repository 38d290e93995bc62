package failures

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/runtime/shard"
)

// fixedItems have a fixed width, so a script pushes them.
var fixedItems = map[string]layout.Field{
	"1 bit":    {Type: layout.Bool, Bits: 1},
	"7 bits":   uintItem(7),
	"8 bits":   uintItem(8),
	"25 bits":  uintItem(25),
	"32 bits":  uintItem(32),
	"129 bits": {Type: layout.UUID, Bits: 128, Optional: true},
	"optional": {Type: layout.Uint, Bits: 3, Optional: true},
	"record": {Type: layout.Nested, Bits: 75, Inner: &layout.Record{Name: "Pair", Fields: []layout.Field{
		{ID: 1, Name: "small", Type: layout.Uint, Bits: 10, Optional: true},
		{ID: 2, Name: "large", Type: layout.Uint, Bits: 64, Offset: 11},
	}}},
}

// randomItem often has every bit set, or none.
func randomItem(r *rand.Rand, f *layout.Field) (v layout.Value) {
	switch {
	case f.Optional && r.IntN(4) == 0:
		return v
	case f.Inner != nil:
		for i := range f.Inner.Fields {
			v.Items = append(v.Items, randomItem(r, &f.Inner.Fields[i]))
		}
	case f.Bits > 64:
		v.Bytes = fmt.Sprintf("%016x", r.Uint64())
	default:
		v.Uint = []uint64{0, math.MaxUint64, r.Uint64(), r.Uint64()}[r.IntN(4)] >> (64 - f.Bits)
	}
	v.Present = f.Optional
	return v
}

// expectPushes pushes some numbers of random items in turn onto a new list. Each push must take one command, and
// leave the bytes that the encoder makes of the newest items.
func expectPushes[K comparable](t *testing.T, rdb redis.UniversalClient, sent *redistest.Recorder, spec *layout.Collection, keys shard.Keys[K], key K, counts ...int) {
	t.Helper()
	ctx := t.Context()
	value := &spec.Layout.Value.Fields[0]
	r := rand.New(rand.NewPCG(uint64(value.Max), uint64(len(counts))))
	everywhere(t, rdb, "flushall")
	l := openLists(t, rdb, spec, keys)
	check(t, l.push(ctx, key, layout.Value{})) // This makes the shard, and loads the script.
	check(t, errOf(l.Delete(ctx, key)))
	var model []layout.Value
	for _, count := range counts {
		items := make([]layout.Value, count)
		for i := range items {
			items[i] = randomItem(r, value.Item())
		}
		sent.Take()
		check(t, l.push(ctx, key, items...))
		if commands := shardCommands(sent); len(commands) != min(count, 1) {
			t.Fatalf("a push of %d items onto %d sent %v", count, len(model), commands)
		}
		model = append(model, items...)
		model = model[max(0, len(model)-int(value.Max)):]
		l.expect(t, key, model)
	}
}

// shardCommands names the commands since the last call, other than the checks of the manifest that time brings about.
func shardCommands(sent *redistest.Recorder) (names []string) {
	for _, args := range sent.Take() {
		if len(args) < 2 || !strings.HasSuffix(args[1], ":manifest") {
			names = append(names, args[0])
		}
	}
	return names
}

func TestAPushOfFixedItemsIsOneCommandAndStoresTheEncodersBytes(t *testing.T) {
	t.Parallel()
	const limit = 131
	// The single items meet each offset in a byte, first as the count gains a byte and then in a full list.
	counts := slices.Concat([]int{1, 0, 2, 120}, slices.Repeat([]int{1}, 16), []int{3, limit - 1, limit, limit + 1, 3 * limit, 0})
	eachSingleServer(t, func(t *testing.T, rdb *redis.Client) {
		sent := redistest.Record(rdb)
		for name, item := range fixedItems {
			for _, storage := range storages {
				t.Run(name+" on "+string(storage), func(t *testing.T) {
					expectPushes(t, rdb, sent, itemsSpec(storage, layout.ListOf, item, limit), idKeys, 7, counts...)
					expectPushes(t, rdb, sent, expiring(itemsSpec(storage, layout.ListOf, item, 1)), idKeys, 7, 1, 1, 2)
				})
			}
		}
	})
}

func TestAPushTakesACountToThreeBytes(t *testing.T) {
	t.Parallel()
	eachSingleServer(t, func(t *testing.T, rdb *redis.Client) {
		sent := redistest.Record(rdb)
		for _, storage := range storages {
			for _, item := range []layout.Field{fixedItems["1 bit"], uintItem(7)} {
				expectPushes(t, rdb, sent, itemsSpec(storage, layout.ListOf, item, 16_386), idKeys, 7, 16_382, 1, 1, 1, 2, 9000)
			}
		}
		// The length of the entry passes 16,383 bytes too.
		expectPushes(t, rdb, sent, itemsSpec(layout.Buckets, layout.ListOf, uintItem(8), 16_386), idKeys, 7, 16_378, 1, 1, 1, 1, 1, 1, 1, 2)
	})
}

func TestAPushFindsItsListUnderEachSortOfKey(t *testing.T) {
	t.Parallel()
	counts := []int{1, 17, 1, 1, 1, 30, 2}
	spec := func(storage layout.Storage) *layout.Collection {
		return itemsSpec(storage, layout.ListOf, uintItem(25), 40)
	}
	eachStorageAndTTL(t, spec, func(t *testing.T, rdb redis.UniversalClient, spec *layout.Collection) {
		sent := redistest.Record(rdb)
		expectPushes(t, rdb, sent, spec, idKeys, math.MaxUint64, counts...)
		spec.Layout.Key = "uuid"
		expectPushes(t, rdb, sent, spec, shard.UUIDKeys[[16]byte](), [16]byte{'+', '1', ':'}, counts...)
		spec.Layout.Key = "string"
		for _, length := range []int{0, 57, 58, 300} { // A hash field holds up to 57 bytes of a key.
			expectPushes(t, rdb, sent, spec, shard.TextKeys[string](), strings.Repeat("k", length), counts...)
		}
	})
}

func TestAPushOntoTheLongestLists(t *testing.T) {
	t.Parallel()
	const countBytes = 3
	eachSingleServer(t, func(t *testing.T, rdb *redis.Client) {
		sent := redistest.Record(rdb)
		for storage, size := range map[layout.Storage]int{layout.Hashes: route.MaxHashRecord, layout.Buckets: route.MaxBucketRecord} {
			limit := (size - countBytes) / 8
			expectPushes(t, rdb, sent, expiring(itemsSpec(storage, layout.ListOf, uintItem(64), limit)), idKeys, 7, limit-1, 1, 2)
		}

		// A script would take too long to shift so many bytes, so the client does that.
		limit := (route.MaxBucketRecord - countBytes) * 8 / 63
		l := openLists(t, rdb, itemsSpec(layout.Buckets, layout.ListOf, uintItem(63), limit), idKeys, shard.WithNamespace("shifted"))
		items := uints(ids(uint64(limit+1), 1<<40+1)...)
		check(t, l.push(t.Context(), 7, items[:limit]...))
		sent.Take()
		check(t, l.push(t.Context(), 7, items[limit]))
		if commands := shardCommands(sent); len(commands) < 2 {
			t.Errorf("the push sent %v, want a read and a write", commands)
		}
		l.expect(t, 7, items[1:])
	})
}

func TestAPushKeepsTheOldMaxUntilMigrate(t *testing.T) {
	t.Parallel()
	eachStorage(t, func(t *testing.T, rdb redis.UniversalClient, storage layout.Storage) {
		ctx := t.Context()
		oldSpec := itemsSpec(storage, layout.ListOf, uintItem(7), 2)
		older := openLists(t, rdb, oldSpec, idKeys)
		newSpec := itemsSpec(storage, layout.ListOf, uintItem(9), 3)
		newSpec.Layout.Version = 2
		newSpec.Earlier = []layout.Earlier{{Layout: oldSpec.Layout}}
		newer := openLists(t, rdb, newSpec, idKeys)

		check(t, older.push(ctx, 1, uints(1)...))
		wantError(t, "a push of a wider item", newer.push(ctx, 1, uints(128)...), shard.ErrMigrationPending)
		check(t, newer.push(ctx, 1, uints(2)...))
		older.expect(t, 1, uints(1, 2))
		check(t, newer.push(ctx, 1, uints(9, 8, 2)...))
		older.expect(t, 1, uints(8, 2))

		check(t, newer.Migrate(ctx))
		check(t, newer.push(ctx, 1, uints(128, 3)...))
		wantError(t, "a push by the older program", older.push(ctx, 1, uints(4)...), shard.ErrLayoutMismatch)
		newer.expect(t, 1, uints(2, 128, 3))
	})
}

func TestAPushRenewsADeadlineAndStartsAfreshPastIt(t *testing.T) {
	t.Parallel()
	eachStorage(t, func(t *testing.T, rdb redis.UniversalClient, storage layout.Storage) {
		ctx := t.Context()
		for name, item := range map[string]layout.Field{"by a script": uintItem(7), "by the client": {Type: layout.Varuint}} {
			l := openLists(t, rdb, expiring(itemsSpec(storage, layout.ListOf, item, 2)), idKeys, shard.WithNamespace(name))
			check(t, l.SetFor(ctx, 1, uints(5, 5), 48*time.Hour))
			check(t, l.push(ctx, 1))
			wantTimeLeft(t, "a push of nothing", l.TTL, 1, 48*time.Hour)
			check(t, l.push(ctx, 1, uints(5)...))
			wantTimeLeft(t, "a push that changes no byte, "+name, l.TTL, 1, time.Hour)
			check(t, l.SetFor(ctx, 1, uints(5), 10*time.Minute))
			check(t, l.push(ctx, 1, uints(6)...))
			wantTimeLeft(t, "a push "+name, l.TTL, 1, time.Hour)
			l.expect(t, 1, uints(5, 6))

			check(t, l.SetFor(ctx, 1, uints(7), time.Millisecond))
			outliveAMillisecond()
			check(t, l.push(ctx, 1, uints(8)...))
			l.expect(t, 1, uints(8))
			wantTimeLeft(t, "a push onto an expired list, "+name, l.TTL, 1, time.Hour)
			wantResult(t, "Len", int64(1))(l.Len(ctx))
		}
	})
}
