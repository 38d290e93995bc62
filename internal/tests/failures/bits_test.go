package failures

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/runtime/shard"
)

var isShard = regexp.MustCompile(`:\w{6}:\d+$`)

func TestAFarBitCostsOneShard(t *testing.T) {
	t.Parallel()
	const id = 192_329_230_202
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		ctx := t.Context()
		sent := redistest.Record(rdb)
		flags := open(t, rdb, OpenFlags)
		check(t, flags.Set(ctx, id, true))
		shards := shardKeys(t, rdb, "flags")
		if len(shards) != 1 || rdb.MemoryUsage(ctx, shards[0]).Val() > 65<<10 {
			t.Fatalf("the shards are %q, want one of at most 64 KiB", shards)
		}
		visited := func() []string {
			return slices.Compact(slices.DeleteFunc(slices.Concat(sent.Take()...), func(arg string) bool { return !isShard.MatchString(arg) }))
		}
		sent.Take()
		n, err := flags.Len(ctx)
		if keys := visited(); n != 1 || err != nil || !slices.Equal(keys, shards) {
			t.Errorf("Len found %d, %v, in %q; want 1 in %q", n, err, keys, shards)
		}
		all := collect(t, flags.All(ctx))
		if keys := visited(); !slices.Equal(all, []uint64{id}) || !slices.Equal(keys, shards) {
			t.Errorf("All found %v in %q; want %d in %q", all, keys, id, shards)
		}
	})
}

func TestBitmapOperationsLeaveNoKey(t *testing.T) {
	t.Parallel()
	const users, idsAShard = 100_000, 4096
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		ctx := t.Context()
		active := open(t, rdb, OpenActive)
		random := rand.New(rand.NewPCG(5, 5))
		masks, days := make([]uint8, users), make([]*ActivePartition, 3)
		for d := range days {
			var present []uint64
			for id := range uint64(users) {
				if id/idsAShard>>d&1 == 1 && random.IntN(4) == 0 { // Each day lacks other shards.
					present = append(present, id)
					masks[id] = masks[id] | 1<<d
				}
			}
			days[d] = active.In(monday.AddDate(0, 0, d))
			check(t, days[d].SetMany(ctx, each(present, true)))
		}
		before := keysLike(t, rdb, "*")
		expect := func(name string, set shard.IDSet[uint64], holds func(mask uint8) bool) {
			want := slices.DeleteFunc(ids(users, 1), func(id uint64) bool { return !holds(masks[id]) })
			n, err := set.Len(ctx)
			if got := collect(t, set.All(ctx)); len(want) == 0 || n != int64(len(want)) || err != nil || !slices.Equal(got, want) {
				t.Errorf("%s counts %d, %v, and yields %d ids; want the model's %d", name, n, err, len(got), len(want))
			}
		}
		expect("Union", active.Union(days...), func(mask uint8) bool { return mask != 0 })
		expect("Intersect", active.Intersect(days...), func(mask uint8) bool { return mask == 7 })
		expect("Difference", active.Difference(days...), func(mask uint8) bool { return mask == 1 })
		if after := keysLike(t, rdb, "*"); !slices.Equal(before, after) {
			t.Errorf("the keys were %q and are %q", before, after)
		}
	})
}
