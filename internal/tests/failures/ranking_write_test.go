package failures

import (
	"context"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"
	"golang.org/x/sync/errgroup"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
)

func TestUnchangedTiedScoresNeedNoScan(t *testing.T) {
	t.Parallel()
	redistest.Each(t, func(t *testing.T, rdb redis.UniversalClient) {
		ctx := t.Context()
		sent := redistest.Record(rdb)
		podium := open(t, rdb, OpenPodium)
		model := scores(maps.Collect(each(ids(30, 1), int64(7))))
		for round := range uint64(3) {
			check(t, podium.SetMany(ctx, maps.All(model)))
			for id := range model {
				check(t, errOf(podium.Incr(ctx, id, 0)))
			}
			// A new leader pushes the last member out of the top.
			model[100+round] = 8
			check(t, podium.Set(ctx, 100+round, 8))
			model.expect(t, podium)
		}
		wantScans(t, sent, 0, 0)
	})
}

// A reader that has seen a member without its score must not unlist it once the same score is back.
func TestACorrectionYieldsToARestoredScore(t *testing.T) {
	t.Parallel()
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		ctx := t.Context()
		podium, model := fillPodium(t, rdb)
		const leader = 199
		before := hashLengths(t, rdb)
		check(t, errOf(podium.Remove(ctx, leader)))
		after := hashLengths(t, rdb)
		p := watchPodium(t, rdb)
		held := p.proxy.Hold(func(args []string) bool {
			return slices.ContainsFunc(args, func(key string) bool { return before[key] != after[key] })
		})
		var group errgroup.Group
		group.Go(func() error { return errOf(p.Top(ctx, 1)) })
		<-held.Applied()
		check(t, podium.Set(ctx, leader, model[leader]))
		held.Release()
		check(t, group.Wait())
		model.expect(t, podium)
	})
}

// hashLengths returns the number of fields in each shard of the podium.
func hashLengths(t *testing.T, rdb redis.UniversalClient) map[string]int64 {
	t.Helper()
	lengths := map[string]int64{}
	for _, key := range shardKeys(t, rdb, "podium") {
		lengths[key] = rdb.HLen(t.Context(), key).Val()
	}
	return lengths
}

func TestACancelledWriteReachesTheEnds(t *testing.T) {
	t.Parallel()
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		podium, model := fillPodium(t, rdb)
		p := watchPodium(t, rdb)
		cancelAfterFirstStep := func(write func(context.Context) error) {
			held := p.proxy.Hold(func(args []string) bool { return isWrite(args) && strings.HasPrefix(args[3], "podium:") })
			ctx, cancel := context.WithCancel(t.Context())
			var group errgroup.Group
			group.Go(func() error { return write(ctx) })
			<-held.Applied()
			cancel()
			held.Release()
			if err := group.Wait(); err != nil {
				t.Error(err)
			}
		}
		cancelAfterFirstStep(func(ctx context.Context) error { return p.Set(ctx, 100, 5000) })
		cancelAfterFirstStep(func(ctx context.Context) error { return errOf(p.Incr(ctx, 101, -5000)) })
		model[100], model[101] = 5000, 101-5000
		model.expect(t, podium)
	})
}
