package ranking

import (
	"context"
	"fmt"
	"slices"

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
func (r Ranking) First(ctx context.Context, end End, n int) ([]Entry, error) {
	if n < 0 || int64(n) > r.Spec.Keep {
		return nil, fmt.Errorf("%w: cannot list %d entries; ask for 0 to %d, or raise keep", fault.ErrOutOfRange, n, r.Spec.Keep)
	}
	g, err := r.Locate(ctx, store.Reading)
	if err != nil || g == nil || n == 0 {
		return nil, err
	}
	// A few places to spare usually make up for those that have fallen.
	places, enough, err := r.certify(ctx, g, end, n, n+n/8+8)
	if err == nil && !enough {
		places, enough, err = r.certify(ctx, g, end, n, r.kept()+1)
	}
	if err == nil && !enough {
		places, err = r.rebuild(ctx, g, end)
	}
	if err != nil {
		return nil, err
	}
	entries := make([]Entry, min(n, len(places)))
	for i := range entries {
		entries[i].Key, _ = r.keyOf(places[i].member)
		entries[i].Score = places[i].score * int64(end)
	}
	return entries, nil
}

// certify looks up the true scores of the first members that an end lists. It returns, in order,
// those that no other member can beat, and whether they answer a request for n.
func (r Ranking) certify(ctx context.Context, g *store.Generation, end End, n, members int) (places []place, enough bool, err error) {
	l, err := r.list(ctx, g, end, members)
	if err != nil || !l.ready {
		return nil, false, err
	}
	keys, truth := make([]keytype.Key, len(l.places)), make([]place, len(l.places))
	for i, p := range l.places {
		keys[i], _ = r.keyOf(p.member)
	}
	for _, err := range r.Load(ctx, keys, func(item int, _ *store.Generation, record []byte) error {
		score, err := ParseScore(record)
		truth[item] = place{score * int64(end), l.places[item].member}
		return err
	}) {
		return nil, false, err
	}
	for _, p := range truth {
		if p.member != "" && (l.complete || p.compare(l.places[len(l.places)-1]) <= 0) {
			places = append(places, p)
		}
	}
	slices.SortFunc(places, place.compare)
	r.correct(ctx, g, end, l, truth)
	return places, l.complete || len(places) >= n, nil
}

// correct brings listed scores that were too good down to the truth. The answer does not depend on
// it, so it may fail, as it does on a server at its maxmemory.
func (r Ranking) correct(ctx context.Context, g *store.Generation, end End, l listing, truth []place) {
	var stale []int
	for i, p := range truth {
		if p.member == "" || p.score > l.places[i].score {
			stale = append(stale, i)
		}
	}
	for chunk := range slices.Chunk(stale, offerLimit) {
		epoch := newEpoch()
		correct := correctScript.On(r.endKey(g, end), l.epoch, epoch)
		for _, i := range chunk {
			if correct.Add(l.places[i].member, l.places[i].score); truth[i].member == "" {
				correct.Add("")
			} else {
				correct.Add(truth[i].score)
			}
		}
		if r.Writable() != nil || r.Client.Do(ctx, correct) != nil || correct.Int() == 0 {
			return
		}
		l.epoch = epoch
	}
}

// rebuild finds an end's places by reading every shard, and lists them. The end is emptied first, so
// that a write either is offered to the new end or came before the scan.
func (r Ranking) rebuild(ctx context.Context, g *store.Generation, end End) ([]place, error) {
	reset := resetScript.On(r.endKey(g, end), g.Deadline, "bw"+newEpoch())
	building := r.Writable() == nil && r.Client.Do(ctx, reset) == nil
	best, err := r.scan(ctx, end)
	if err != nil {
		return nil, err
	}
	// An end that stays unfinished is rebuilt by the next reader.
	if building && r.send(ctx, r.offers(g, end, best[0], 0)) == nil {
		_ = r.Client.Do(ctx, finishScript.On(r.endKey(g, end), reset.Text()))
	}
	return best[0], nil
}

// scan returns for each end its first places, in order: one more than it keeps, so that offering
// them cuts it if there are more.
func (r Ranking) scan(ctx context.Context, ends ...End) ([][]place, error) {
	n, best, cut := r.kept()+1, make([][]place, len(ends)), make([]bool, len(ends))
	trim := func(i int) {
		slices.SortFunc(best[i], place.compare)
		best[i] = best[i][:min(n, len(best[i]))]
	}
	for e, err := range r.All(ctx) {
		var score int64
		if err == nil {
			score, err = ParseScore(e.Value)
		}
		if err != nil {
			return nil, err
		}
		for i, end := range ends {
			if cut[i] && score*int64(end) > best[i][n-1].score {
				continue
			}
			if best[i] = append(best[i], place{score * int64(end), r.member(e.Key)}); len(best[i]) == 2*n {
				trim(i)
				cut[i] = true
			}
		}
	}
	for i := range ends {
		trim(i)
	}
	return best, nil
}
