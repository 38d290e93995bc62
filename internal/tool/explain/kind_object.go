package explain

import (
	"context"
	"strings"

	"github.com/shardgen/shardgen/internal/engine/object"
	"github.com/shardgen/shardgen/internal/store"
)

// explainObject explains the HASH that holds one entry's properties.
func explainObject(_ context.Context, x *subject) error {
	key, ok := x.parseKey(x.leaf)
	if !ok {
		return x.unknownLeaf()
	}
	if err := x.setRole("object", store.RedisHash); err != nil {
		return err
	}
	record, unknown, err := object.New(x.collection.Store).Decode(x.Key, x.content)
	if err != nil {
		return err
	}
	if unknown != nil {
		x.note("unknown ids", "%s", strings.Join(unknown, " "))
	}
	return x.addEntry(x.entryType, store.Entry{Key: key, Value: record}, notStoredWhole)
}
