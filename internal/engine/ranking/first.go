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
func (e Engine) First(ctx context.Context, end End, n int) ([]Entry, error) {
	if n < 0 || int64(n) > e.store.Spec.Keep {
		return nil, fmt.Errorf("%w: cannot list %d entries; ask for 0 to %d, or raise keep", fault.ErrOutOfRange, n, e.store.Spec.Keep)
	}
	g, err := e.store.Locate(ctx, store.Reading)
	if err != nil || g == nil || n == 0 {
		return nil, err
	}
	// A few places to spare usually make up for those that have fallen.
	places, enough, err := e.certify(ctx, g, end, n, n+n/8+8)
	if err == nil && !enough {
		places, enough, err = e.certify(ctx, g, end, n, e.kept()+1)
	}
	if err == nil && !enough {
		places, err = e.rebuild(ctx, g, end)
	}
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

// certify looks up the true scores of the first members that an end lists. It returns, in order,
// those that no other member can beat, and whether they answer a request for n.
func (e Engine) certify(ctx context.Context, g *store.Generation, end End, n, members int) (places []place, enough bool, err error) {
	l, err := e.list(ctx, g, end, members)
	if err != nil || !l.ready {
		return nil, false, err
	}
	keys := make([]keytype.Key, len(l.places))
	for i, p := range l.places {
		keys[i], _ = e.keyOf(p.member)
	}
	truth := make([]place, len(l.places)) // with no member where there is no score
	failures := e.Scores().Load(ctx, keys, func(item int, record []byte) error {
		score, err := ParseScore(record)
		truth[item] = place{score * int64(end), l.places[item].member}
		return err
	})
	for _, err := range failures {
		return nil, false, err
	}
	for _, p := range truth {
		if p.member != "" && (l.complete || p.compare(l.places[len(l.places)-1]) <= 0) {
			places = append(places, p)
		}
	}
	slices.SortFunc(places, place.compare)
	e.correct(ctx, g, end, l, truth)
	return places, l.complete || len(places) >= n, nil
}

// correct brings listed scores that were too good down to the truth. The answer does not depend on
// it, so it may fail, as it does on a server at its maxmemory.
func (e Engine) correct(ctx context.Context, g *store.Generation, end End, l listing, truth []place) {
	if e.store.Writable() != nil {
		return
	}
	var stale []int
	for i, p := range truth {
		if p.member == "" || p.score > l.places[i].score {
			stale = append(stale, i)
		}
	}
	for chunk := range slices.Chunk(stale, offerLimit) {
		epoch := newEpoch()
		correct := correctScript.On(e.endKey(g, end), l.epoch, epoch)
		for _, i := range chunk {
			correct.Add(l.places[i].member, l.places[i].score)
			if truth[i].member == "" {
				correct.Add("")
			} else {
				correct.Add(truth[i].score)
			}
		}
		if err := e.store.Client.Do(ctx, correct); err != nil || correct.Int() == 0 {
			return
		}
		l.epoch = epoch
	}
}

// rebuild finds an end's places by reading every shard, and lists them. The end is emptied first, so
// that a write either is offered to the new end or came before the scan.
func (e Engine) rebuild(ctx context.Context, g *store.Generation, end End) ([]place, error) {
	// The answer does not depend on the writes, and an end that stays unfinished is rebuilt by the next reader.
	reset := e.reset(g, end, building)
	writeErr := e.store.Writable()
	if writeErr == nil {
		writeErr = e.store.Client.Do(ctx, reset)
	}
	best, err := e.scan(ctx, end)
	if err != nil {
		return nil, err
	}
	if writeErr == nil {
		writeErr = e.send(ctx, e.offers(g, end, best[0], noNudge))
	}
	if writeErr == nil {
		_ = e.store.Client.Do(ctx, finishScript.On(e.endKey(g, end), reset.Text()))
	}
	return best[0], nil
}

// scan reads every shard, and returns for each end its first places, in order. That is one more than the
// end keeps, so that offering them cuts the end short if there are more.
func (e Engine) scan(ctx context.Context, ends ...End) ([][]place, error) {
	leaders := slices.Repeat([]bestPlaces{{limit: e.kept() + 1}}, len(ends))
	for entry, err := range e.shards.All(ctx) {
		if err != nil {
			return nil, err
		}
		score, err := ParseScore(entry.Value)
		if err != nil {
			return nil, err
		}
		for i, end := range ends {
			if leaders[i].mayTake(score * int64(end)) {
				leaders[i].add(place{score * int64(end), e.member(entry.Key)})
			}
		}
	}
	best := make([][]place, len(ends))
	for i := range leaders {
		leaders[i].trim()
		best[i] = leaders[i].places
	}
	return best, nil
}

// bestPlaces gathers the first places of a stream. It sorts only when it holds twice its limit.
type bestPlaces struct {
	limit   int
	places  []place
	trimmed bool // the first limit places are in order
}

func (b *bestPlaces) mayTake(score int64) bool {
	return !b.trimmed || score <= b.places[b.limit-1].score
}

func (b *bestPlaces) add(p place) {
	b.places = append(b.places, p)
	if len(b.places) == 2*b.limit {
		b.trim()
		b.trimmed = true
	}
}

func (b *bestPlaces) trim() {
	slices.SortFunc(b.places, place.compare)
	b.places = b.places[:min(b.limit, len(b.places))]
}
