// Package ranking keeps every score exactly in hash shards, and the two ends of the
// order in trimmed ZSETs. The shards are the truth; the ends only say where to look.
package ranking

import (
	"context"
	"fmt"
	"slices"

	"github.com/shardgen/shardgen/internal/engine/hashes"
	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
)

// maxScore is the greatest magnitude up to which a ZSET holds every integer.
const maxScore = 1 << 53

var errScore = fmt.Errorf("%w: a score must lie within ±2^53, past which a sorted set rounds", fault.ErrOutOfRange)

// Ranking reads and writes a ranking.
type Ranking struct{ hashes.Table }

// On returns the ranking of a store.
func On(s *store.Store) Ranking { return Ranking{hashes.Table{Store: s}} }

// Family tells a store about a ranking.
func Family(s *store.Store) store.Family { return On(s) }

// AppendScore encodes a score.
func AppendScore(score int64, dst []byte) ([]byte, error) {
	if score < -maxScore || score > maxScore {
		return dst, errScore
	}
	return hashes.AppendNumber(dst, score), nil
}

// ParseScore decodes a score.
func ParseScore(record []byte) (int64, error) {
	score, err := hashes.ParseNumber(record)
	if err != nil || score < -maxScore || score > maxScore {
		return 0, fmt.Errorf("%w: %q is no score", fault.ErrCorrupt, record)
	}
	return score, nil
}

// Put stores scores that [AppendScore] encoded. Of a key that repeats, the last one counts.
func (r Ranking) Put(ctx context.Context, keys []keytype.Key, records [][]byte) store.Failures {
	failures := r.Table.Put(ctx, keys, records)
	var items []int
	var places []place
	for _, item := range route.LastOfEach(keys) {
		if score, _ := ParseScore(records[item]); failures[item] == nil {
			items, places = append(items, item), append(places, place{score, r.member(keys[item])})
		}
	}
	if err := r.announce(ctx, places); err != nil {
		for _, item := range items {
			failures = failures.Join(store.Failures{item: err})
		}
	}
	return failures
}

// Incr adds to a score, which starts at zero.
func (r Ranking) Incr(ctx context.Context, key keytype.Key, delta int64) (int64, error) {
	score, fits, err := r.AddNumber(ctx, key, delta, maxScore)
	switch {
	case err != nil:
		return 0, err
	case !fits:
		return 0, errScore
	}
	return score, r.announce(ctx, []place{{score, r.member(key)}})
}

// announce tells both ends of scores that have been stored.
func (r Ranking) announce(ctx context.Context, places []place) error {
	if len(places) == 0 {
		return nil
	}
	g, err := r.Locate(ctx, store.Reading)
	if g != nil {
		negated := make([]place, len(places))
		for i, p := range places {
			negated[i] = place{-p.score, p.member}
		}
		err = r.send(ctx, append(r.offers(g, Bottom, places, 2), r.offers(g, Top, negated, 2)...))
	}
	if err != nil {
		return fmt.Errorf("%w: the score was stored, but the ranking's ends may lack it until Maintain runs: %w", fault.ErrOutcomeUnknown, err)
	}
	return nil
}

// send keeps pipelines short, since each command may take a millisecond.
func (r Ranking) send(ctx context.Context, commands []*wire.Command) error {
	for some := range slices.Chunk(commands, 32) {
		if err := r.Client.Do(ctx, some...); err != nil {
			return err
		}
	}
	return nil
}

// Found implements [store.Founder]: the ends of an empty ranking are ready.
func (r Ranking) Found(ctx context.Context, g *store.Generation) error {
	return r.Client.Do(ctx,
		resetScript.On(r.endKey(g, Top), g.Deadline, "rw"+newEpoch()),
		resetScript.On(r.endKey(g, Bottom), g.Deadline, "rw"+newEpoch()))
}

// Clear implements [store.Clearer].
func (r Ranking) Clear(ctx context.Context, g *store.Generation) error {
	if err := r.DeleteShards(ctx, g); err != nil {
		return err
	}
	if err := r.Unlink(ctx, []string{r.endKey(g, Top), r.endKey(g, Bottom)}); err != nil {
		return err
	}
	return r.Maintain(ctx, g)
}

// Maintain implements [store.Maintainer]: it tells the ends of scores that they missed because a
// writer stopped half way, and rebuilds one that has run low.
func (r Ranking) Maintain(ctx context.Context, g *store.Generation) error {
	best, err := r.scan(ctx, ends...)
	for i := 0; err == nil && i < len(ends); i++ {
		if err = r.send(ctx, r.offers(g, ends[i], best[i], 0)); err == nil {
			_, err = r.First(ctx, ends[i], int(r.Spec.Keep))
		}
	}
	return err
}
