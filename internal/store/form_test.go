package store_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/engine/records"
	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/internal/wire"
)

// shardTypes counts a generation's shards by their Redis types.
func shardTypes(t *testing.T, rdb redis.UniversalClient, s *store.Store, g *store.Generation) map[string]int {
	t.Helper()
	counts := map[string]int{}
	for shard := range g.Shards() {
		redisType, err := rdb.Type(t.Context(), s.Name.Shard(g.Tag, shard)).Result()
		must(t, err)
		counts[redisType]++
	}
	return counts
}

func wantForm(t *testing.T, rdb redis.UniversalClient, s *store.Store, name string) {
	t.Helper()
	v, err := s.Refresh(t.Context())
	must(t, err)
	form := s.FormOf(v.Current)
	counts := shardTypes(t, rdb, s, v.Current)
	if v.From != nil || form.Name != name || counts[form.Live] != int(v.Current.Shards()) {
		t.Errorf("the store is in %s with the shards %v, and is leaving %v; want %s", form.Name, counts, v.From, name)
	}
	wantEveryEntry(t, s)
}

func TestAStoreMovesToAnotherFormAndBack(t *testing.T) {
	t.Parallel()
	redistest.Each(t, func(t *testing.T, rdb redis.UniversalClient) {
		ctx := t.Context()
		s := open(t, rdb, scores())
		fill(t, s)
		for _, move := range []store.Move{{Form: store.ListsFeature}, {Form: "hashes", Capacity: 2 * population}} {
			stale := open(t, rdb, scores())
			startMove(t, s, move)
			v, err := s.Refresh(ctx)
			must(t, err)
			must(t, s.PullShard(ctx, v.Current.Shards()-1))

			old := s.FormOf(v.From)
			if counts := shardTypes(t, rdb, s, v.From); counts[old.Live] == 0 || counts[old.Frozen] == 0 {
				t.Fatalf("the %s that are being left are %v; want some live and some frozen", old.Name, counts)
			}
			wantEveryEntry(t, stale)

			must(t, s.Maintain(ctx, store.Move{}))
			wantForm(t, rdb, s, move.Form)
			if counts := shardTypes(t, rdb, s, v.From); counts[old.Live]+counts[old.Frozen] > 0 {
				t.Errorf("the %s that were left are %v; want only tombstones", old.Name, counts)
			}
		}
	})
}

func TestOtherMovesKeepTheForm(t *testing.T) {
	t.Parallel()
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		ctx := t.Context()
		s := open(t, rdb, scores())
		fill(t, s)
		must(t, s.Reshard(ctx, store.Move{Form: store.ListsFeature}))

		must(t, s.Reshard(ctx, store.Move{Capacity: population / 4}))
		wantForm(t, rdb, s, store.ListsFeature)

		must(t, s.Maintain(ctx, store.Move{})) // The store is over its capacity, so it grows.
		wantForm(t, rdb, s, store.ListsFeature)

		must(t, s.Clear(ctx))
		v, err := s.Refresh(ctx)
		must(t, err)
		if v.Current.Form != store.ListsFeature || v.Current.Number != 4 {
			t.Errorf("after four moves the generation is %+v", v.Current)
		}
	})
}

func TestAFormThatTheKindLacksIsRefused(t *testing.T) {
	t.Parallel()
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		s := open(t, rdb, scores())
		if err := s.Reshard(t.Context(), store.Move{Form: "intsets"}); !errors.Is(err, errors.ErrUnsupported) {
			t.Errorf("Reshard gave %v", err)
		}
		must(t, s.Reshard(t.Context(), store.Move{Form: store.ListsFeature}))
		_, err := store.Open(t.Context(), wire.Wrap(rdb), scores(), records.NewMap, store.Options{})
		if !errors.Is(err, fault.ErrCorrupt) || !strings.Contains(err.Error(), "form of another kind") {
			t.Errorf("an engine without that form gave %v", err)
		}
	})
}
