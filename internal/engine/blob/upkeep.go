package blob

import (
	"context"

	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
)

// tidy removes the chunks that no head names or holds.
func (e Engine) tidy(ctx context.Context, b store.KeyBatch) error {
	orphans, err := e.orphans(ctx, b, func(h head, id string) *wire.Command { return h.script(neededScript, id) })
	if err != nil {
		return err
	}
	return e.store.Unlink(ctx, orphans)
}

// CountOrphans counts the chunks that Maintain would remove, by partition. It leaves out a partition that
// cannot be read.
func (e Engine) CountOrphans(ctx context.Context) (map[string]int, error) {
	counts := map[string]int{}
	err := e.store.ScanKeys(ctx, func(b store.KeyBatch) error {
		orphans, err := New(b.Store).orphans(ctx, b, func(h head, id string) *wire.Command { return heldScript.On(h.key, id) })
		counts[b.Store.Name.Partition()] += len(orphans)
		return err
	})
	return counts, err
}

// orphans returns the chunks of each version for which the command from ask replies 0.
func (e Engine) orphans(ctx context.Context, b store.KeyBatch, ask func(h head, id string) *wire.Command) ([]string, error) {
	var questions []*wire.Command
	byVersion := map[string]*wire.Command{}
	needed := make([]*wire.Command, len(b.Keys)) // nil for a head
	for i, key := range b.Keys {
		h, id, isChunk := e.splitChunkKey(b.Generation, key)
		if !isChunk {
			continue
		}
		name := h.key + "," + id
		if byVersion[name] == nil {
			byVersion[name] = ask(h, id)
			questions = append(questions, byVersion[name])
		}
		needed[i] = byVersion[name]
	}
	if err := e.store.Client.Do(ctx, questions...); err != nil {
		return nil, err
	}
	var orphans []string
	for i, key := range b.Keys {
		if needed[i] != nil && needed[i].Int() == 0 {
			orphans = append(orphans, key)
		}
	}
	return orphans, nil
}

// inspect counts heads and chunks alike as shards.
func (e Engine) inspect(ctx context.Context, b store.KeyBatch, stats *store.Stats) error {
	var currents []*wire.Command
	for _, key := range b.FirstKeys() {
		currents = append(currents, currentScript.On(key))
	}
	if err := e.store.Client.Do(ctx, currents...); err != nil {
		return err
	}
	for _, current := range currents {
		if !current.Nil() {
			stats.Entries++
		}
	}
	return e.store.Measure(ctx, stats, b.Keys)
}
