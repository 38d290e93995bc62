package hashes

import (
	"cmp"
	"context"

	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
)

// PutUntil is like [Table.Put] for a store whose entries expire. Each entry expires at its own deadline
// or, if it has none, after the time to live from now on.
func (t Table) PutUntil(ctx context.Context, entries []store.Entry, now int64) store.Failures {
	keys := store.KeysOf(entries)
	values := make([][]byte, len(entries))
	for i, e := range entries {
		deadline := cmp.Or(e.Deadline, now+t.store.EntryTTL(t.ttl))
		values[i] = withDeadline(deadline, valueOf(e.Key, e.Value))
	}
	return t.store.Write(ctx, &store.Op{
		Keys: keys, Items: route.LastOfEach(keys), Limit: limitFor(keys, values), Creates: true, Layout: t.store.LayoutID,
		Command: func(b store.Batch) *wire.Command {
			command := t.call(putScript, b.Gen, b.Key).Add(ownDeadlines)
			for _, item := range b.Items {
				command.Add(t.field(b, keys[item]), values[item])
			}
			return command
		},
	})
}

// Purge removes the expired entries of every shard.
func (t Table) Purge(ctx context.Context, g *store.Generation) error {
	if !t.expires(g) {
		return nil
	}
	purge := func(section *store.Section) *wire.Command {
		if !t.expires(section.Gen) {
			return nil
		}
		return t.call(purgeScript, section.Gen, section.Key)
	}
	for _, err := range t.store.WalkProbing(ctx, purge) {
		if err != nil {
			return err
		}
	}
	return nil
}
