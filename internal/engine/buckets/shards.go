package buckets

import (
	"encoding/binary"
	"math/rand/v2"
	"time"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
)

// Shards makes the commands for the bucket shards of a store, and reads their replies.
type Shards struct {
	store *store.Store
	ttl   time.Duration // of what it writes, where entries expire; 0 for the collection's
}

// New returns the shards of a store. What is written to them gets a time to live, or for 0 the collection's.
func New(s *store.Store, ttl time.Duration) Shards { return Shards{store: s, ttl: ttl} }

func (s Shards) format(g *store.Generation) Format {
	return NewFormat(s.store.LayoutOf(g), s.store.KeyType, g.Geometry)
}

// call starts a script on a shard, with the arguments that the module open_shard takes.
func (s Shards) call(script *wire.Script, g *store.Generation, key string) *wire.Command {
	f := s.format(g)
	var ttl int64
	if f.expires {
		ttl = s.store.EntryTTL(s.ttl)
	}
	return script.On(key, g.Buckets, f.framing(), max(f.recordSize, 0), ttl, newStamp())
}

// framing tells a script how to find the length of an entry.
func (f *Format) framing() string {
	switch {
	case f.recordSize == variable:
		return "length"
	case f.keyType.IsInteger():
		return "integer"
	case f.keyType.Class == keytype.UUID:
		return "uuid"
	}
	return "text"
}

// newStamp is random, and not a count, so that a failover or a restore cannot bring a stamp back with other content.
func newStamp() string { return string(binary.LittleEndian.AppendUint64(nil, rand.Uint64())) }
