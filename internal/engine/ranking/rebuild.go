package ranking

import (
	"context"

	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
)

// maxCorrections is how often a rebuild tries to correct an end whose epoch keeps changing.
const maxCorrections = 8

// rebuild returns at least the first keep places of an end, or all that there are. Unless the end has those,
// it reads every shard and lists what it finds.
//
// The end is corrected first, since its stale members would crowd out the new ones. It then keeps its other
// members during the build. It is emptied only if it cannot be read, or if writers spoil every correction.
func (e Engine) rebuild(ctx context.Context, g *store.Generation, end End) ([]place, error) {
	var retry wire.Backoff
	for range maxCorrections {
		s, err := e.survey(ctx, g, end, e.kept()+1)
		if err != nil {
			return nil, err
		}
		corrected, writeErr := e.correct(ctx, g, end, s)
		switch {
		case s.answers(int(e.store.Spec.Keep)):
			return s.certain, nil
		case writeErr != nil:
			return e.scanEnd(ctx, end)
		case corrected || s.phase == building:
			return e.build(ctx, g, end, extendScript.On(e.endKey(g, end), newEpoch()))
		case s.phase != ready:
			return e.build(ctx, g, end, e.reset(g, end, building))
		}
		if err := retry.Wait(ctx); err != nil {
			return nil, err
		}
	}
	return e.build(ctx, g, end, e.reset(g, end, building))
}

// build finds an end's places by reading every shard, and lists them. First it sends begin, which makes the end
// take every score and replies with the epoch. So a write either is offered to that end or came before the scan.
func (e Engine) build(ctx context.Context, g *store.Generation, end End, begin *wire.Command) ([]place, error) {
	// The answer does not depend on the writes, and an end that stays unfinished is built by a later reader.
	writeErr := e.store.Client.Do(ctx, begin)
	best, err := e.scanEnd(ctx, end)
	if err != nil {
		return nil, err
	}
	if writeErr == nil {
		writeErr = e.send(ctx, e.offers(g, end, best, noNudge))
	}
	if writeErr == nil {
		_ = e.store.Client.Do(ctx, finishScript.On(e.endKey(g, end), begin.Text()))
	}
	return best, nil
}

func (e Engine) scanEnd(ctx context.Context, end End) ([]place, error) {
	best, err := e.scan(ctx, end)
	if err != nil {
		return nil, err
	}
	return best[0], nil
}
