package keyed

import (
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
)

// Commands returns, without sending them, the commands with which a read and a write of one entry begin in its shard.
func (t *Table) Commands(section *store.Section, e store.Entry, only store.Presence) (read, write *wire.Command) {
	b := store.Batch{Gen: section.Gen, Shard: section.Shard, Key: section.Key, Items: []int{0}}
	put := &store.Put{Keys: []keytype.Key{e.Key}, Records: [][]byte{e.Value}, Only: only}
	return t.storageOf(b.Gen).Read(b, put.Keys), t.storageOf(b.Gen).Put(b, put)
}
