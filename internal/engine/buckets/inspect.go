package buckets

import (
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
)

// EntryParts is an entry's bytes in its bucket, in their order. A part that the format lacks is empty.
type EntryParts struct{ Length, Key, Record, Deadline []byte }

// Parts returns the bytes in which an entry is stored.
func (f Format) Parts(e store.Entry) EntryParts {
	parts := EntryParts{Key: f.AppendKey(nil, e.Key), Record: e.Value}
	whole := f.AppendEntry(nil, parts.Key, e.Value)
	parts.Length = whole[:len(whole)-len(parts.Key)-len(e.Value)]
	if f.expires {
		parts.Deadline = route.AppendDeadline(nil, e.Deadline)
	}
	return parts
}

// Salvage returns the entries of those buckets of a damaged shard that are sound.
func (f Format) Salvage(shard uint64, content []string) (all []store.Entry) {
	for index, bucket := range content[:min(len(content), f.geometry.Buckets)] {
		stored, _ := f.split(nil, index, bucket) // A damaged bucket has no entries.
		for _, e := range stored {
			if key, ok := f.restoreKey(e.key, shard, index); ok {
				all = append(all, store.Entry{Key: key, Value: wire.Bytes(e.record), Deadline: f.deadline(e)})
			}
		}
	}
	return all
}
