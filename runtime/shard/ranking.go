package shard

import (
	"context"
	"iter"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/engine/ranking"
	"github.com/shardgen/shardgen/runtime/layout"
)

// Ranking keeps a score for each key, from -2^53 to 2^53, and can list the highest and the lowest.
// Among equal scores the lesser key comes first, at both ends. It is for generated code.
type Ranking[K any] struct {
	collection[K]
	scores entries[K, int64]
}

// OpenRanking checks the store against spec, and creates it if it is new.
func OpenRanking[K any](ctx context.Context, rdb redis.UniversalClient, spec *layout.Collection, keys Keys[K], options ...Option) (*Ranking[K], error) {
	return open(ctx, rdb, spec, keys, ranking.New, options, newRanking)
}

func newRanking[K any](c collection[K]) *Ranking[K] {
	codec := Codec[int64]{Append: ranking.AppendScore, Decode: ranking.ParseScore}
	return &Ranking[K]{c, entries[K, int64]{collection: c, codec: codec, stored: ranking.New(c.store).Scores()}}
}

// In returns a partition.
func (r *Ranking[K]) In(parts ...Part) *Ranking[K] { return newRanking(r.in(parts)) }

// Set stores a score.
func (r *Ranking[K]) Set(ctx context.Context, key K, score int64) error {
	return r.scores.Set(ctx, key, score)
}

// SetMany stores a sequence of scores in bounded memory. Its error is a [*BatchError].
func (r *Ranking[K]) SetMany(ctx context.Context, scores iter.Seq2[K, int64]) error {
	return r.scores.SetMany(ctx, scores)
}

// Incr adds to a score, which starts at zero, and returns the sum.
func (r *Ranking[K]) Incr(ctx context.Context, key K, delta int64) (_ int64, err error) {
	ctx, w := r.watch(ctx, "Incr", 1)
	defer w.end(&err)
	score, err := ranking.New(r.store).Incr(ctx, r.keys.erase(key), delta)
	return score, r.failAt(key, err)
}

// Score returns a key's score, or [ErrNotFound].
func (r *Ranking[K]) Score(ctx context.Context, key K) (int64, error) {
	return r.scores.get(ctx, "Score", key)
}

// Remove removes a key and reports whether it had a score.
func (r *Ranking[K]) Remove(ctx context.Context, key K) (bool, error) {
	return r.flag(ctx, "Remove", key, ranking.New(r.store).Delete)
}

// Len counts the keys, with one short command a shard.
func (r *Ranking[K]) Len(ctx context.Context) (int64, error) { return r.len(ctx) }

// All yields every key and its score, in no useful order. An error is yielded last.
func (r *Ranking[K]) All(ctx context.Context) iter.Seq2[Entry[K, int64], error] {
	return r.scores.All(ctx)
}

// Top returns the n highest scores, the highest first. It reflects every write that has returned.
// More than the schema's keep is [ErrOutOfRange].
func (r *Ranking[K]) Top(ctx context.Context, n int) ([]Entry[K, int64], error) {
	return r.first(ctx, "Top", ranking.Top, n)
}

// Bottom is like [Ranking.Top] for the lowest scores.
func (r *Ranking[K]) Bottom(ctx context.Context, n int) ([]Entry[K, int64], error) {
	return r.first(ctx, "Bottom", ranking.Bottom, n)
}

func (r *Ranking[K]) first(ctx context.Context, operation string, end ranking.End, n int) (_ []Entry[K, int64], err error) {
	ctx, w := r.watch(ctx, operation, 0)
	defer w.end(&err)
	first, err := ranking.New(r.store).First(ctx, end, n)
	w.event.Items = len(first)
	if err != nil {
		return nil, r.fail(err)
	}
	best := make([]Entry[K, int64], len(first))
	for i, e := range first {
		key, err := r.restore(e.Key)
		if err != nil {
			return nil, err
		}
		best[i] = Entry[K, int64]{Key: key, Value: e.Score}
	}
	return best, nil
}
