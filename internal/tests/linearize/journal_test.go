package linearize

import (
	"encoding/json"
	"sync"

	"github.com/shardgen/shardgen/internal/store"
)

// A journal learns a run's moves from the manifests that its processes offer.
type journal struct {
	*run
	mu     sync.Mutex
	offers map[string]*store.Manifest // that announce a move, by the tag of the new generation
}

// sending notes a round trip.
func (j *journal) sending(trip []command) {
	if len(trip) == 0 || !announces(trip[0]) {
		return
	}
	m := new(store.Manifest)
	if err := json.Unmarshal([]byte(trip[0].Manifest), m); err != nil {
		j.fail("reading an offered manifest", err)
		return
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	j.offers[m.Current.Tag] = m
}

// countMoves counts the moves that led to a generation, and so none whose offer came too late. It is for the end of a run.
func (j *journal) countMoves(to *store.Generation) {
	for to.Number > 0 {
		offer := j.offers[to.Tag]
		if offer == nil {
			j.t.Errorf("%s: no process announced generation %s", j.name, to.Tag)
			return
		}
		for name, is := range sortsOf(offer.From, to) {
			j.totals.add(name, int(number(is)))
		}
		to = offer.From
	}
}

// sortsOf tells which counts a move belongs to.
func sortsOf(from, to *store.Generation) map[string]bool {
	migrates := from.Layout != to.Layout
	switches := from.Form != to.Form
	return map[string]bool{
		"moves":                 true,
		movesWithBuckets:        from.Buckets > 0 || to.Buckets > 0,
		"moves that clear":      to.Cleared,
		movesToBuckets:          switches && to.Buckets > 0,
		movesToHashes:           switches && from.Buckets > 0,
		reshards:                !to.Cleared && !migrates && !switches,
		"reshards of buckets":   !to.Cleared && !migrates && !switches && to.Buckets > 0,
		migrations:              migrates,
		migrationsThatSwitch:    migrates && switches,
		"migrations of buckets": migrates && !switches && to.Buckets > 0,
	}
}
