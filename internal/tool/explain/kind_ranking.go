package explain

import (
	"context"
	"slices"
	"strconv"

	"github.com/shardgen/shardgen/internal/engine/ranking"
	"github.com/shardgen/shardgen/internal/store"
)

var rankingEnds = map[string]ranking.End{"top": ranking.Top, "bottom": ranking.Bottom}

// endStates describes an end by the first two letters of its first member.
var endStates = map[string]string{
	"rw": "ready, and lists every member",
	"rc": "ready, and cut short",
	"bw": "being built",
	"bc": "being built",
}

// explainRanking explains one of the two ends, or a shard of scores.
func explainRanking(_ context.Context, x *subject) error {
	if end, ok := rankingEnds[x.leaf]; ok {
		return x.explainEnd(end)
	}
	return x.explainShards(func(form *store.Form, section *store.Section) error {
		return x.addShardEntries(form, section, x.addScore)
	})
}

// addScore adds an entry whose value is a score as a shard stores it.
func (x *subject) addScore(e store.Entry) (err error) {
	stored := e.Value
	e.Value, err = ranking.ValueOf(stored)
	if err != nil {
		return err
	}
	return x.addEntry(x.entryType, e, stored)
}

func (x *subject) explainEnd(end ranking.End) error {
	if err := x.setRole(x.leaf+" end", store.RedisZSet); err != nil {
		return err
	}
	marker := x.content[0]
	state, ok := endStates[marker[:min(2, len(marker))]]
	if !ok {
		return store.Damaged(x.Key, "does not start with its state")
	}
	x.note("listing", "%s", state)
	x.note("scores", "the true ones, or better")
	engine := ranking.New(x.collection.Store)
	for pair := range slices.Chunk(x.content[2:], 2) {
		member, score := pair[0], pair[1]
		e, ok := engine.Listed(end, member, score)
		if !ok {
			return store.Damaged(x.Key, "holds the foreign member "+strconv.Quote(member))
		}
		if err := x.addEntry(x.entryType, e, notStoredWhole); err != nil {
			return err
		}
	}
	x.Count = x.length - 1 // All members count, also those that were not read, except for the marker.
	return nil
}
