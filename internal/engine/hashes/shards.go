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

// Shards makes the commands for the hash shards of a store, and reads their replies.
type Shards struct {
	store      *store.Store
	ttl        time.Duration // of what it writes, where entries expire; 0 for the collection's
	readsWhole bool
}

// New returns the shards of a store. What is written to them gets a time to live, or for 0 the collection's.
func New(s *store.Store, ttl time.Duration) Shards { return Shards{store: s, ttl: ttl} }

func (s Shards) expires(g *store.Generation) bool { return s.store.LayoutOf(g).Expires }

// call starts a script on a shard, with the two arguments that the module entries needs.
func (s Shards) call(script *wire.Script, g *store.Generation, key string) *wire.Command {
	if !s.expires(g) {
		return callLasting(script, key)
	}
	return script.On(key, s.store.EntryTTL(s.ttl), s.store.KeyType.Class == keytype.UUID)
}

// callLasting is like [Shards.call] for a HASH whose entries do not expire.
func callLasting(script *wire.Script, key string) *wire.Command {
	const noTTL, unused = "0", "0"
	return script.On(key, noTTL, unused)
}

// addFields appends the field of each of a batch's keys to a command.
func (s Shards) addFields(command *wire.Command, b store.Batch, keys []keytype.Key) *wire.Command {
	command.Grow(len(b.Items))
	for _, item := range b.Items {
		command.Add(s.field(b, keys[item]))
	}
	return command
}

func (s Shards) field(b store.Batch, key keytype.Key) any {
	return fieldArgument(s.store.KeyType, b.Gen.Bits, key)
}
