package ranking

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/shardgen/shardgen/internal/engine/hashes"
	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
)

// Scores reads and writes scores as [AppendScore] encodes them.
type Scores struct{ engine Engine }

// Scores returns the ranking's scores as a shard holds them.
func (e Engine) Scores() Scores { return Scores{e} }

// Load calls receive, perhaps concurrently, with the score of each key that has one.
func (s Scores) Load(ctx context.Context, keys []keytype.Key, receive func(item int, record []byte) error) store.Failures {
	return s.engine.shards.Load(ctx, keys, func(item int, _ *store.Generation, record []byte) error {
		return receive(item, record)
	})
}

// LoadOne returns a key's score, or nil.
func (s Scores) LoadOne(ctx context.Context, key keytype.Key) ([]byte, error) {
	found, err := s.engine.shards.LoadOne(ctx, key)
	return found.Record, err
}

// All yields every key and its score, in no useful order.
func (s Scores) All(ctx context.Context) iter.Seq2[store.Entry, error] {
	return s.engine.shards.All(ctx)
}

// Put stores scores, and then offers them to both ends. Of a key that repeats, the last one counts.
func (s Scores) Put(ctx context.Context, keys []keytype.Key, records [][]byte) store.Failures {
	failures := s.engine.shards.Put(ctx, keys, records)
	var stored []int
	var places []place
	for _, item := range route.LastOfEach(keys) {
		if failures[item] == nil {
			score, _ := ParseScore(records[item])
			stored = append(stored, item)
			places = append(places, place{score, s.engine.member(keys[item])})
		}
	}
	if err := s.engine.offerToBoth(ctx, places); err != nil {
		for _, item := range stored {
			failures = failures.Join(store.Failures{item: err})
		}
	}
	return failures
}

// Incr adds to a score, which starts at zero.
func (e Engine) Incr(ctx context.Context, key keytype.Key, delta int64) (int64, error) {
	score, fits, err := hashes.New(e.store, 0).AddNumber(ctx, key, delta, maxScore)
	switch {
	case err != nil:
		return 0, err
	case !fits:
		return 0, errScore
	}
	return score, e.offerToBoth(ctx, []place{{score, e.member(key)}})
}

const (
	// writeChunk is how many scores are offered to both ends in one pipeline.
	writeChunk = pipelineCommands * offerLimit / 2
	// lateOfferLimit is how long such a pipeline may take once the caller's context has ended.
	lateOfferLimit = time.Second
)

// offerToBoth tells both ends of scores that have been stored, even if ctx ends meanwhile.
func (e Engine) offerToBoth(ctx context.Context, places []place) error {
	for chunk := range slices.Chunk(places, writeChunk) {
		err := e.offerChunk(ctx, chunk)
		if err != nil && ctx.Err() != nil {
			err = e.offerLate(ctx, chunk, err)
		}
		if err != nil {
			return fmt.Errorf("%w: the score was stored, but the ranking's ends may lack it until Maintain runs: %w", fault.ErrOutcomeUnknown, err)
		}
	}
	return nil
}

// offerLate makes one more attempt for a caller whose context has ended with the error cause. That is the
// error if the attempt fails too.
func (e Engine) offerLate(ctx context.Context, places []place, cause error) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), lateOfferLimit)
	defer cancel()
	if e.offerChunk(wire.WithoutRetries(ctx), places) != nil {
		return cause
	}
	return nil
}

func (e Engine) offerChunk(ctx context.Context, places []place) error {
	g, err := e.store.Locate(ctx, store.Reading)
	if g == nil {
		return err
	}
	negated := make([]place, len(places))
	for i, p := range places {
		negated[i] = place{-p.score, p.member}
	}
	toBottom := e.offers(g, Bottom, places, writerNudge)
	toTop := e.offers(g, Top, negated, writerNudge)
	return e.send(ctx, append(toBottom, toTop...))
}
