package failures

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/runtime/shard"
)

// A filter of this capacity has two shards, so a batch of some hundreds of keys replaces whole blocks.
const twoShards = 60_000

func TestABulkAddDoesWhatSingleAddsDo(t *testing.T) {
	t.Parallel()
	redistest.Each(t, func(t *testing.T, rdb redis.UniversalClient) {
		ctx := t.Context()
		// So small a filter overflows, and many answers depend on the keys that came before in the same batch.
		open := func(namespace string) *shard.Bloom[uint64] {
			seen, err := shard.OpenBloom(ctx, rdb, bloomSpec(100, 0.01), shard.IntKeys[uint64](), shard.WithNamespace(namespace))
			check(t, err)
			return seen
		}
		bulk, singly := open("bulk"), open("singly")
		random := rand.New(rand.NewPCG(1, 2))
		for range 3 {
			keys := make([]uint64, 400)
			for i := range keys {
				keys[i] = random.Uint64N(2000)
			}
			got, err := bulk.AddMany(ctx, keys)
			check(t, err)
			var want []bool
			for few := range slices.Chunk(keys, 20) {
				added, err := singly.AddMany(ctx, few)
				check(t, err)
				want = append(want, added...)
			}
			if !slices.Equal(got, want) {
				t.Fatalf("%d keys were new in bulk, and %d a few at a time", trues(got), trues(want))
			}
		}
		content := func(namespace string) string { return rdb.Get(ctx, keysLike(t, rdb, namespace+":*:0")[0]).Val() }
		if content("bulk") != content("singly") {
			t.Error("the two filters have other bits")
		}
	})
}

// Another client adds keys, some of them the same, before each round trip of a bulk add in turn.
func TestABulkAddLosesNoOtherClientsKeys(t *testing.T) {
	t.Parallel()
	srv := redistest.Start(t)
	ctx := t.Context()
	mine, theirs := ids(2000, 1), ids(30, 100)
	for overtaken := 1; ; overtaken++ {
		check(t, srv.Client().FlushAll(ctx).Err())
		other, err := openBloom(t, srv.Client(), twoShards, 0.01)
		check(t, err)
		rdb := srv.Client()
		seen, err := openBloom(t, rdb, twoShards, 0.01)
		check(t, err)

		var toldThem []bool
		trips := 0
		rdb.AddHook(redistest.Hook(func(_ []redis.Cmder, send func() error) error {
			trips++
			if trips == overtaken {
				toldThem, err = other.AddMany(ctx, theirs)
				check(t, err)
			}
			return send()
		}))
		toldMe, err := seen.AddMany(ctx, mine)
		check(t, err)
		if toldThem == nil {
			if overtaken < 3 {
				t.Errorf("the bulk add took only %d round trips", trips)
			}
			return
		}
		has, err := other.HasMany(ctx, slices.Concat(mine, theirs))
		check(t, err)
		const distinct = 2000 + 10
		if slices.Contains(has, false) || trues(toldMe)+trues(toldThem) != distinct {
			t.Errorf("overtaken at trip %d: %d keys are members, and %d were new", overtaken, trues(has), trues(toldMe)+trues(toldThem))
		}
	}
}

func TestABulkAddThatFailsSaysSoForEachKey(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	rdb := redistest.Start(t).Client()
	proxy := redistest.NewProxy(t)
	seen, err := openBloom(t, proxy.Client(rdb), 1000, 0.01)
	check(t, err)
	check(t, errOf(seen.Add(ctx, 0)))
	forbidRepeats(t, proxy)

	wantFailed := func(what string, keys []uint64, want error) {
		t.Helper()
		added, err := seen.AddMany(ctx, keys)
		batch, _ := errors.AsType[*shard.BatchError[uint64]](err)
		if !errors.Is(err, want) || len(batch.Failed)+len(batch.Unknown) != len(keys) || slices.Contains(added, true) {
			t.Errorf("%s: %d keys were new, with %v", what, trues(added), err)
		}
	}
	proxy.Drop(nthWrite(1))
	wantFailed("a lost reply", ids(200, 1), shard.ErrOutcomeUnknown)
	check(t, rdb.Append(ctx, shardKeys(t, rdb, "seen")[0], "x").Err())
	wantFailed("a damaged shard", ids(200, 1), shard.ErrCorrupt)
}
