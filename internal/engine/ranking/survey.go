package ranking

import (
	"context"
	"slices"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/store"
)

// survey is a listing, and the true scores of its members.
type survey struct {
	listing
	truth   []place // for each listed place; with no member where there is no score
	certain []place // the true places that no other member can beat, in order
}

// answers reports whether the survey has the first n places, or all that there are.
func (s survey) answers(n int) bool { return s.complete || len(s.certain) >= n }

// survey looks up the true scores of the first members that an end lists.
func (e Engine) survey(ctx context.Context, g *store.Generation, end End, members int) (survey, error) {
	l, err := e.list(ctx, g, end, members)
	if err != nil {
		return survey{}, err
	}
	keys := make([]keytype.Key, len(l.places))
	for i, p := range l.places {
		keys[i], _ = e.keyOf(p.member)
	}
	s := survey{listing: l, truth: make([]place, len(l.places))}
	failures := e.Scores().Load(ctx, keys, func(item int, record []byte) error {
		score, err := ParseScore(record)
		s.truth[item] = place{score * int64(end), l.places[item].member}
		return err
	})
	for _, err := range failures {
		return survey{}, err
	}
	for _, p := range s.truth {
		if p.member != "" && (l.complete || p.compare(l.places[len(l.places)-1]) <= 0) {
			s.certain = append(s.certain, p)
		}
	}
	slices.SortFunc(s.certain, place.compare)
	return s, nil
}

// correct brings listed scores that were too good down to the truth. It reports false if the end is not
// ready, or has changed its epoch since the survey. It fails on a server at its maxmemory.
func (e Engine) correct(ctx context.Context, g *store.Generation, end End, s survey) (bool, error) {
	if err := e.store.Writable(); err != nil || s.phase != ready {
		return false, err
	}
	var stale []int
	for i, p := range s.truth {
		if p.member == "" || p.score > s.places[i].score {
			stale = append(stale, i)
		}
	}
	for chunk := range slices.Chunk(stale, offerLimit) {
		epoch := newEpoch()
		correct := correctScript.On(e.endKey(g, end), s.epoch, epoch)
		for _, i := range chunk {
			correct.Add(s.places[i].member, s.places[i].score)
			if s.truth[i].member == "" {
				correct.Add("")
			} else {
				correct.Add(s.truth[i].score)
			}
		}
		if err := e.store.Client.Do(ctx, correct); err != nil || correct.Int() == 0 {
			return false, err
		}
		s.epoch = epoch
	}
	return true, nil
}
