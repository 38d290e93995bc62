package ranking

import (
	"context"
	"fmt"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/store"
)

// Entry is a member and its score.
type Entry struct {
	Key   keytype.Key
	Score int64
}

// First returns the n most extreme entries of an end.
func (e Engine) First(ctx context.Context, end End, n int) ([]Entry, error) {
	if n < 0 || int64(n) > e.store.Spec.Keep {
		return nil, fmt.Errorf("%w: cannot list %d entries; ask for 0 to %d, or raise keep", fault.ErrOutOfRange, n, e.store.Spec.Keep)
	}
	g, err := e.store.Locate(ctx, store.Reading)
	if err != nil || g == nil || n == 0 {
		return nil, err
	}
	places, err := e.firstPlaces(ctx, g, end, n)
	if err != nil {
		return nil, err
	}
	entries := make([]Entry, min(n, len(places)))
	for i := range entries {
		entries[i].Key, _ = e.keyOf(places[i].member)
		entries[i].Score = places[i].score * int64(end)
	}
	return entries, nil
}

// firstPlaces returns at least the first n places, or all that there are.
func (e Engine) firstPlaces(ctx context.Context, g *store.Generation, end End, n int) ([]place, error) {
	for waited := false; ; waited = true {
		s, err := e.consult(ctx, g, end, n)
		if err != nil || s.answers(n) {
			return s.certain, err
		}
		r, began := e.joinRebuild(ctx, g, end)
		places, err := r.wait(ctx)
		// A rebuild that began before this call may have missed a write that returned before this call. The
		// end has that write, and so has any later rebuild.
		if err != nil || began || waited {
			return places, err
		}
	}
}

// consult surveys as much of an end as n places take, and corrects it if it has them.
func (e Engine) consult(ctx context.Context, g *store.Generation, end End, n int) (survey, error) {
	// A few places to spare usually make up for those that have fallen.
	s, err := e.survey(ctx, g, end, n+n/8+8)
	if err == nil && !s.answers(n) && s.more {
		s, err = e.survey(ctx, g, end, e.kept()+1)
		if err != nil && ctx.Err() != nil { // Later callers may have no more time than this one.
			r, _ := e.joinRebuild(ctx, g, end)
			r.leave()
		}
	}
	if err == nil && s.answers(n) {
		_, _ = e.correct(ctx, g, end, s) // The answer does not depend on it.
	}
	return s, err
}
