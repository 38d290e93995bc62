// Package ranking keeps every score exactly in hash shards, and the two ends of the
// order in trimmed ZSETs. The shards are the truth; the ends only say where to look.
package ranking

import (
	"context"
	"iter"

	"github.com/shardgen/shardgen/internal/engine/hashes"
	"github.com/shardgen/shardgen/internal/engine/keyed"
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/store"
)

// Engine reads and writes a ranking.
type Engine struct {
	store  *store.Store
	shards *keyed.Table
}

// New returns the engine of a store.
func New(s *store.Store) Engine { return Engine{store: s, shards: keyed.NewTable(s)} }

// Capabilities declares hash shards, and the care that the ends need.
func (e Engine) Capabilities() store.Capabilities {
	return store.Capabilities{Forms: []store.Form{hashes.New(e.store, 0).Form()}, Init: e.initEnds, Clear: e.clear, Maintain: e.maintain}
}

// Get returns each key's score, or nil.
func (e Engine) Get(ctx context.Context, keys []keytype.Key) ([][]byte, store.Failures) {
	values := make([][]byte, len(keys))
	return values, e.Scores().Load(ctx, keys, func(item int, record []byte) (err error) {
		values[item], err = ValueOf(record)
		return err
	})
}

// Put stores scores.
func (e Engine) Put(ctx context.Context, entries []store.Entry) store.Failures {
	failures := store.Failures{}
	items := make([]int, 0, len(entries)) // those whose scores fit
	keys := make([]keytype.Key, 0, len(entries))
	records := make([][]byte, 0, len(entries))
	for item, entry := range entries {
		record, err := recordOf(entry.Value)
		if err != nil {
			failures[item] = err
			continue
		}
		items = append(items, item)
		keys = append(keys, entry.Key)
		records = append(records, record)
	}
	for i, err := range e.Scores().Put(ctx, keys, records) {
		failures[items[i]] = err
	}
	return failures
}

// Remove deletes members.
func (e Engine) Remove(ctx context.Context, keys []keytype.Key) store.Failures {
	_, failures := e.Delete(ctx, keys)
	return failures
}

// All yields every key and its score, in no useful order.
func (e Engine) All(ctx context.Context) iter.Seq2[store.Entry, error] {
	return store.AsEntries(e.shards.All(ctx), func(entry store.Entry) (_ store.Entry, err error) {
		entry.Value, err = ValueOf(entry.Value)
		return entry, err
	})
}

// Delete removes scores, and reports for each key whether it had one. A reader corrects the ends.
func (e Engine) Delete(ctx context.Context, keys []keytype.Key) ([]bool, store.Failures) {
	return e.shards.Delete(ctx, keys)
}

// initEnds makes the ends of an empty ranking, which are ready.
func (e Engine) initEnds(ctx context.Context, g *store.Generation) error {
	return e.store.Client.Do(ctx, e.reset(g, Top, ready), e.reset(g, Bottom, ready))
}

func (e Engine) clear(ctx context.Context, g *store.Generation) error {
	if err := e.store.DeleteShards(ctx, g); err != nil {
		return err
	}
	if err := e.store.Unlink(ctx, []string{e.endKey(g, Top), e.endKey(g, Bottom)}); err != nil {
		return err
	}
	return e.maintain(ctx, g)
}

// maintain tells the ends of scores that they missed because a writer stopped half way, and rebuilds
// an end that has run low.
func (e Engine) maintain(ctx context.Context, g *store.Generation) error {
	best, err := e.scan(ctx, bothEnds...)
	if err != nil {
		return err
	}
	for i, end := range bothEnds {
		if err := e.send(ctx, e.offers(g, end, best[i], noNudge)); err != nil {
			return err
		}
		if _, err := e.First(ctx, end, int(e.store.Spec.Keep)); err != nil {
			return err
		}
	}
	return nil
}
