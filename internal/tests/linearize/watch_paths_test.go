package linearize

import (
	"slices"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/store"
)

// countPaths counts a move that has just ended, by what it left of its old generation.
func (w *watch) countPaths(from, to *store.Generation) {
	types := w.typesOf(from)
	if slices.Contains(types, "none") {
		w.skipped.Store(true)
		w.totals.add(skippingMoves, 1)
	}
	frozenType := store.RedisList
	if from.Buckets > 0 {
		frozenType = store.RedisHash
	}
	frozen := slices.Contains(types, frozenType)
	unchanged := !to.Cleared && to.Layout == from.Layout && to.Form == from.Form && to.Bits == from.Bits
	w.totals.add(freezingMoves, int(number(frozen)))
	w.totals.add(wideSplits, int(number(frozen && to.Shards() >= 8*from.Shards())))
	w.totals.add(dropsByMove, int(number(unchanged)))
}

// typesOf returns the Redis type of each shard of a generation.
func (w *watch) typesOf(g *store.Generation) (types []string) {
	replies, err := w.admin.Pipelined(w.ctx, func(pipe redis.Pipeliner) error {
		for shard := range g.Shards() {
			pipe.Type(w.ctx, shardKey(g, shard))
		}
		return nil
	})
	if err != nil {
		w.fail("looking at the shards", err)
	}
	for _, reply := range replies {
		types = append(types, reply.(*redis.StatusCmd).Val())
	}
	return types
}

// countDrops returns a function to call after Maintain. Nothing else makes a current shard vanish.
func (w *watch) countDrops() (after func()) {
	if w == nil {
		return func() {}
	}
	g := w.manifest().Current
	before := w.typesOf(g)
	return func() {
		dropped := false
		for shard, now := range w.typesOf(g) {
			dropped = dropped || now == "none" && before[shard] != "none"
		}
		w.totals.add(dropsInPlace, int(number(dropped && w.manifest().Current.Tag == g.Tag)))
	}
}
