package failures

import (
	"maps"
	"slices"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/runtime/shard"
)

// fillPodium stores many more members than the ends hold.
func fillPodium(t *testing.T, rdb redis.UniversalClient) (*Podium, scores) {
	t.Helper()
	podium := open(t, rdb, OpenPodium)
	model := scores{}
	for id := range uint64(200) {
		model[id] = int64(id)
	}
	check(t, podium.SetMany(t.Context(), maps.All(model)))
	model.expect(t, podium)
	return podium, model
}

func TestMaintainMendsAHalfWrittenScore(t *testing.T) {
	t.Parallel()
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		ctx := t.Context()
		proxy := redistest.NewProxy(t)
		podium, model := fillPodium(t, rdb)
		flaky := open(t, proxy.Client(rdb), OpenPodium)
		// A write stops when the reply from its shard is lost, before the ends have heard of it.
		proxy.Drop(isWrite)
		wantError(t, "Set", flaky.Set(ctx, 100, 5000), shard.ErrOutcomeUnknown)
		proxy.Drop(isWrite)
		wantError(t, "Incr", errOf(flaky.Incr(ctx, 101, -5000)), shard.ErrOutcomeUnknown)
		model[100], model[101] = 5000, 101-5000
		if top, err := podium.Top(ctx, 1); err != nil || top[0].Key == 100 {
			t.Fatalf("the top is %v, %v, so there is nothing to fix", top, err)
		}
		check(t, podium.Maintain(ctx))
		model.expect(t, podium)
	})
}

func TestADeletedEndIsRebuilt(t *testing.T) {
	t.Parallel()
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		ctx := t.Context()
		sent := redistest.Record(rdb)
		podium, model := fillPodium(t, rdb)
		for name, rebuild := range map[string]func(){
			"a read":   func() { model.expect(t, podium) },
			"Maintain": func() { check(t, podium.Maintain(ctx)) },
		} {
			deleteLike(t, rdb, "podium:*:top")
			deleteLike(t, rdb, "podium:*:bottom")
			model[50] += 100 // A write must not pass for the whole of a new end.
			check(t, podium.Set(ctx, 50, model[50]))
			model.expect(t, open(t, rdb, OpenPodium, shard.ReadOnly()))
			rebuild()
			sent.Take()
			model.expect(t, podium)
			if slices.ContainsFunc(sent.Take(), redistest.Named("HGETALL")) {
				t.Errorf("after %s, reading the ends still scans the shards", name)
			}
		}
	})
}
