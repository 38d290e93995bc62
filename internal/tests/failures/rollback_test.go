package failures

import (
	"slices"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/runtime/shard"
)

// The manifest knows only whether a kind is routed by hash or by range, and which form it has.
var routings = []layout.Kind{layout.Map, bucketMap, layout.Array}

// backUp returns a function that makes the matching keys what they are now.
func backUp(t *testing.T, rdb redis.UniversalClient, pattern string) (restore func()) {
	t.Helper()
	dumps := map[string]string{}
	for _, key := range keysLike(t, rdb, pattern) {
		dump, err := rdb.Dump(t.Context(), key).Result()
		check(t, err)
		dumps[key] = dump
	}
	return func() {
		deleteLike(t, rdb, pattern)
		for key, dump := range dumps {
			check(t, rdb.Restore(t.Context(), key, 0, dump).Err())
		}
	}
}

func TestRunningClientRestoresTheManifestOfAMove(t *testing.T) {
	t.Parallel()
	finish := func(t *testing.T, m movable) { check(t, m.Reshard(t.Context(), larger...)) }
	for when, move := range map[string]func(*testing.T, redis.UniversalClient, movable){
		"during a move": func(t *testing.T, _ redis.UniversalClient, m movable) { m.leaveHalfMoved(t) },
		"after a move":  func(t *testing.T, _ redis.UniversalClient, m movable) { finish(t, m) },
		"after two moves": func(t *testing.T, _ redis.UniversalClient, m movable) {
			check(t, m.Reshard(t.Context(), shard.Capacity(2*kindCapacity)))
			finish(t, m)
		},
		"after the sweep": func(t *testing.T, rdb redis.UniversalClient, m movable) {
			finish(t, m)
			sweep(t, rdb, string(m.kind), m)
		},
	} {
		for _, mishap := range []string{"deleted", "rolled back"} {
			t.Run(mishap+" "+when, func(t *testing.T) {
				eachMovable(t, routings, func(t *testing.T, rdb redis.UniversalClient, m movable) {
					rollBack := backUp(t, rdb, "*:manifest")
					later := []uint64{1, 501, 999, 3001}
					move(t, rdb, m)
					check(t, m.put(t.Context(), later))
					rollBack()
					if mishap == "deleted" {
						deleteLike(t, rdb, "*:manifest")
					}
					all := slices.Concat(evens, later)
					m.expect(t, all)
					fresh := openMovable(t, rdb, movableSpec(m.kind))
					fresh.expect(t, all)
					check(t, fresh.Maintain(t.Context()))
					m.expectLarger(t, all)
				})
			})
		}
	}
}

func TestARolledBackManifestDoesNotUndoAClear(t *testing.T) {
	t.Parallel()
	eachMovable(t, routings, func(t *testing.T, rdb redis.UniversalClient, m movable) {
		rollBack := backUp(t, rdb, "*:manifest")
		check(t, m.Clear(t.Context()))
		check(t, m.put(t.Context(), []uint64{1}))
		rollBack()
		m.expect(t, []uint64{1})
		openMovable(t, rdb, movableSpec(m.kind)).expect(t, []uint64{1})
	})
}

func TestARestoredBackupKeepsItsData(t *testing.T) {
	t.Parallel()
	for _, since := range [][]string{{"Clear"}, {"Reshard"}, {"Clear", "Reshard"}, {"Reshard", "Clear"}, {"shrink"}} {
		t.Run(since[0]+" to "+since[len(since)-1], func(t *testing.T) {
			eachMovable(t, routings, func(t *testing.T, rdb redis.UniversalClient, m movable) {
				ctx := t.Context()
				restore := backUp(t, rdb, "*")
				for _, step := range since {
					switch step {
					case "Clear":
						check(t, m.Clear(ctx))
					case "Reshard":
						check(t, m.Reshard(ctx, larger...))
					default:
						for _, id := range evens[len(evens)-10:] {
							check(t, m.remove(ctx, id))
						}
						check(t, m.Reshard(ctx, shard.Capacity(kindCapacity-20)))
					}
				}
				restore()
				m.expect(t, evens)
				check(t, m.Maintain(ctx))
				openMovable(t, rdb, movableSpec(m.kind)).expect(t, evens)
			})
		})
	}
}

func TestATombstoneWithoutItsSuccessorIsCorrupt(t *testing.T) {
	t.Parallel()
	eachMovable(t, movableKinds, func(t *testing.T, rdb redis.UniversalClient, m movable) {
		ctx := t.Context()
		old := generations(t, rdb, string(m.kind))
		m.leaveHalfMoved(t)
		unfinish := backUp(t, rdb, "*:manifest")
		check(t, m.Reshard(ctx, larger...))
		unfinish()
		for _, tag := range generations(t, rdb, string(m.kind)) {
			if tag != old[0] {
				deleteLike(t, rdb, "*:"+tag+":[0-9]*")
			}
		}
		m = openMovable(t, rdb, movableSpec(m.kind))
		wantError(t, "a read", errOf(m.has(ctx, evens[:1])), shard.ErrCorrupt)
		wantError(t, "a write", m.put(ctx, evens[:1]), shard.ErrCorrupt)
		wantError(t, "a scan", errOf(m.Stats(ctx)), shard.ErrCorrupt)
		wantError(t, "the move", m.Reshard(ctx, larger...), shard.ErrCorrupt)
	})
}
