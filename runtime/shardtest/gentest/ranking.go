package gentest

import (
	"context"
	"iter"
	"maps"
	"slices"
	"testing"

	"github.com/shardgen/shardgen/runtime/shard"
)

// rankingRepo is a generated repository of the kind ranking.
type rankingRepo[K comparable] interface {
	anyRepo
	Set(ctx context.Context, key K, score int64) error
	SetMany(ctx context.Context, entries iter.Seq2[K, int64]) error
	Incr(ctx context.Context, key K, delta int64) (int64, error)
	Score(ctx context.Context, key K) (int64, error)
	Remove(ctx context.Context, key K) (bool, error)
	Top(ctx context.Context, n int) ([]shard.Entry[K, int64], error)
	Bottom(ctx context.Context, n int) ([]shard.Entry[K, int64], error)
	Len(ctx context.Context) (int64, error)
	All(ctx context.Context) iter.Seq2[shard.Entry[K, int64], error]
}

// CheckRanking exercises an empty ranking at two or more distinct keys, and leaves it empty.
func CheckRanking[K comparable](t testing.TB, r rankingRepo[K], keep int64, keys ...K) {
	t.Helper()
	ctx := t.Context()
	first := keys[0]
	scores := make(map[K]int64)
	for i, key := range keys {
		scores[key] = int64(i - 1)
	}
	must(t, "SetMany", r.SetMany(ctx, maps.All(scores)))
	expect(t, "All", scores)(collect(r.All(ctx)))
	expect(t, "Len", int64(len(keys)))(r.Len(ctx))
	checkEnds(t, r, int(keep), scores, keys)

	scores[first] = 1 << 53
	must(t, "Set", r.Set(ctx, first, scores[first]-1))
	expect(t, "Incr", scores[first])(r.Incr(ctx, first, 1))
	wantError(t, "Set of a score past 2^53", r.Set(ctx, first, scores[first]+1), shard.ErrOutOfRange)
	expect(t, "Score", scores[first])(r.Score(ctx, first))
	checkEnds(t, r, int(keep), scores, slices.Concat(keys[1:], keys[:1]))

	expect(t, "Remove", true)(r.Remove(ctx, first))
	_, err := r.Score(ctx, first)
	wantError(t, "Score after Remove", err, shard.ErrNotFound)
	checkEnds(t, r, int(keep), scores, keys[1:])
	_, err = r.Top(ctx, int(keep)+1)
	wantError(t, "Top of more than keep", err, shard.ErrOutOfRange)
	checkClear(t, r, len(keys)-1)
}

// checkEnds takes every key of the ranking, by ascending score.
func checkEnds[K comparable](t testing.TB, r rankingRepo[K], keep int, scores map[K]int64, ascending []K) {
	t.Helper()
	var want []shard.Entry[K, int64]
	for _, key := range ascending {
		want = append(want, shard.Entry[K, int64]{Key: key, Value: scores[key]})
	}
	n := min(keep, len(want))
	expect(t, "Bottom", want[:n])(r.Bottom(t.Context(), keep))
	slices.Reverse(want)
	expect(t, "Top", want[:n])(r.Top(t.Context(), keep))
}
