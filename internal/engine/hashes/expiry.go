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
