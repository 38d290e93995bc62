package blob

import (
	"context"
	"slices"

	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
)

// maintain removes the chunks that no head names or holds.
func (e Engine) maintain(ctx context.Context, g *store.Generation) error {
	ask := func(h head, id string) *wire.Command { return h.script(neededScript, id) }
	return e.orphans(ctx, g, ask, func(keys []string) error { return e.store.Unlink(ctx, keys) })
}

// CountOrphans counts the chunks that Maintain would remove.
func (e Engine) CountOrphans(ctx context.Context, g *store.Generation) (n int, err error) {
	ask := func(h head, id string) *wire.Command { return heldScript.On(h.key, id) }
	err = e.orphans(ctx, g, ask, func(keys []string) error {
		n += len(keys)
		return nil
	})
	return n, err
}

// orphans shows visit the chunks of each version for which the command from ask replies 0.
func (e Engine) orphans(ctx context.Context, g *store.Generation, ask func(h head, id string) *wire.Command, visit func([]string) error) error {
	return e.store.ScanKeys(ctx, g, func(keys []string) error {
		var questions []*wire.Command
		byVersion := map[string]*wire.Command{}
		needed := make([]*wire.Command, len(keys)) // nil for a head
		for i, key := range keys {
			h, id, isChunk := e.splitChunkKey(g, key)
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
			return err
		}
		var orphans []string
		for i, key := range keys {
			if needed[i] != nil && needed[i].Int() == 0 {
				orphans = append(orphans, key)
			}
		}
		return visit(orphans)
	})
}

func (e Engine) heads(g *store.Generation, keys []string) []string {
	return slices.DeleteFunc(slices.Clone(keys), func(key string) bool {
		_, _, chunk := e.splitChunkKey(g, key)
		return chunk
	})
}

// clear deletes the heads first, so that no value is seen without its chunks.
func (e Engine) clear(ctx context.Context, g *store.Generation) error {
	err := e.store.ScanKeys(ctx, g, func(keys []string) error { return e.store.Unlink(ctx, e.heads(g, keys)) })
	if err != nil {
		return err
	}
	return e.maintain(ctx, g)
}

// inspect counts heads and chunks alike as shards.
func (e Engine) inspect(ctx context.Context, g *store.Generation, stats *store.Stats) error {
	return e.store.ScanKeys(ctx, g, func(keys []string) error {
		var currents []*wire.Command
		for _, key := range e.heads(g, keys) {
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
		return e.store.Measure(ctx, stats, keys)
	})
}
