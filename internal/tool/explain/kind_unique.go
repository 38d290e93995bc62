package explain

import (
	"context"

	"github.com/shardgen/shardgen/internal/store"
)

func explainUnique(_ context.Context, x *subject) error {
	x.entryType.Key = x.collection.KeyType // The shards hold digests, and not the application's keys.
	return x.explainShards(func(form *store.Form, section *store.Section) error {
		x.note("keys", "the top %d bits of each key's digest", x.entryType.Key.Bits)
		return x.addShardRecords(form, section)
	})
}
