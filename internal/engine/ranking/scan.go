package ranking

import (
	"context"
	"slices"
)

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
