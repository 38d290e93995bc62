package plan

import (
	"github.com/shardgen/shardgen/internal/format/keyspace"
	"github.com/shardgen/shardgen/internal/store"
)

// ownKeys is what the models of all kinds share whose entries each have Redis keys of their own. In an
// entry's weight, slots is the number of those keys, and inCompact is their names and values.
type ownKeys struct{ *subject }

// keyName is the name of an entry's first Redis key.
func (m ownKeys) keyName(e store.Entry) string {
	return m.stem + keyspace.Escape(m.entryType.Key.Format(e.Key))
}

func (ownKeys) footprint(entries population) footprint {
	return footprint{shards: shards{count: entries.n * entries.mean(slots), bytes: entries.n * entries.mean(inCompact)}}
}

func (m ownKeys) keyCount(entries population) int64 { return whole(m.footprint(entries).shards.count) }

func (m ownKeys) rivals(entries population) []Plain { return []Plain{m.inKeyEach(entries)} }

func (ownKeys) warnings(*outcome) []string { return nil }
