package hashes

import (
	"time"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
)

// batchLimit keeps a command far below both a millisecond and the number of arguments at which newer
// servers give up a listpack.
const batchLimit = 128

// Table reads and writes the records of a store of hash shards.
type Table struct {
	store *store.Store
	ttl   time.Duration // of what it writes, where entries expire; 0 for the collection's
}

// NewTable returns the table of a store.
func NewTable(s *store.Store) Table { return Table{store: s} }

// WithTTL returns a table whose writes get another time to live than the collection's.
func (t Table) WithTTL(ttl time.Duration) Table { return Table{store: t.store, ttl: ttl} }

func (t Table) expires(g *store.Generation) bool { return t.store.LayoutOf(g).Expires }

// call starts a script on a shard, with the two arguments that the module entries needs.
func (t Table) call(script *wire.Script, g *store.Generation, key string) *wire.Command {
	if !t.expires(g) {
		return callLasting(script, key)
	}
	return script.On(key, t.store.EntryTTL(t.ttl), t.store.KeyType.Class == keytype.UUID)
}

// callLasting is like [Table.call] for a HASH whose entries do not expire.
func callLasting(script *wire.Script, key string) *wire.Command {
	const noTTL, unused = "0", "0"
	return script.On(key, noTTL, unused)
}

// addFields appends the field of each of a batch's keys to a command.
func (t Table) addFields(command *wire.Command, b store.Batch, keys []keytype.Key) *wire.Command {
	command.Grow(len(b.Items))
	for _, item := range b.Items {
		command.Add(t.field(b, keys[item]))
	}
	return command
}

func (t Table) field(b store.Batch, key keytype.Key) any {
	return fieldArgument(t.store.KeyType, b.Gen.Bits, key)
}
