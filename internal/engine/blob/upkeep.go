package blob

import (
	"context"
	"slices"

	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
)

// Maintain implements [store.Maintainer]: it removes the chunks that no head names or holds.
func (b Blobs) Maintain(ctx context.Context, g *store.Generation) error {
	return b.orphans(ctx, g, neededScript, func(keys []string) error { return b.Unlink(ctx, keys) })
}

// CountOrphans counts the chunks that Maintain would remove.
func (b Blobs) CountOrphans(ctx context.Context, g *store.Generation) (n int, err error) {
	err = b.orphans(ctx, g, heldScript, func(keys []string) error { n += len(keys); return nil })
	return n, err
}

// orphans shows visit the chunks for whose version a script replies 0.
func (b Blobs) orphans(ctx context.Context, g *store.Generation, script *wire.Script, visit func([]string) error) error {
	return b.ScanKeys(ctx, g, func(keys []string) error {
		var questions []*wire.Command
		byVersion, needed := map[string]*wire.Command{}, make([]*wire.Command, len(keys))
		for i, key := range keys {
			h, id, chunk := b.splitChunkKey(g, key)
			if !chunk {
				continue
			}
			if needed[i] = byVersion[h.key+","+id]; needed[i] == nil {
				needed[i] = h.script(script, id)
				byVersion[h.key+","+id], questions = needed[i], append(questions, needed[i])
			}
		}
		if err := b.Client.Do(ctx, questions...); err != nil {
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

func (b Blobs) heads(g *store.Generation, keys []string) []string {
	return slices.DeleteFunc(slices.Clone(keys), func(key string) bool {
		_, _, chunk := b.splitChunkKey(g, key)
		return chunk
	})
}

// Clear implements [store.Clearer]. The heads go first, so that no value is seen without its chunks.
func (b Blobs) Clear(ctx context.Context, g *store.Generation) error {
	if err := b.ScanKeys(ctx, g, func(keys []string) error { return b.Unlink(ctx, b.heads(g, keys)) }); err != nil {
		return err
	}
	return b.Maintain(ctx, g)
}

// Inspect implements [store.Inspector]. Heads and chunks alike count as shards.
func (b Blobs) Inspect(ctx context.Context, g *store.Generation, stats *store.Stats) error {
	return b.ScanKeys(ctx, g, func(keys []string) error {
		var currents []*wire.Command
		for _, key := range b.heads(g, keys) {
			currents = append(currents, currentScript.On(key))
		}
		if err := b.Client.Do(ctx, currents...); err != nil {
			return err
		}
		for _, current := range currents {
			if !current.Nil() {
				stats.Entries++
			}
		}
		return b.Weigh(ctx, stats, keys)
	})
}
