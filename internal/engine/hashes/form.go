package hashes

import (
	"strconv"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
	"github.com/shardgen/shardgen/runtime/layout"
)

// Form describes hash shards to the store.
func (s Shards) Form() store.Form {
	return store.Form{
		Name: string(layout.Hashes), Live: store.RedisHash, Frozen: store.RedisList, Buried: store.RedisString,
		MaxRecord:     route.MaxHashRecord,
		Fetch:         func(key string) *wire.Command { return wire.Plain("hgetall", key) },
		Empty:         func(*store.Generation, uint64) []string { return emptyShard() },
		DeleteIfEmpty: func(key string) *wire.Command { return deleteIfEmptyScript.On(key) },
		Purge:         func(g *store.Generation, key string, _ int64) *wire.Command { return s.call(purgeScript, g, key) },
		CountOnServer: s.countOnServer,
		CountInClient: store.CountBy(s.Entries),
		Decode:        store.DecodeBy(s.Entries),
		NewBuilder:    s.newBuilder,
	}
}

func emptyShard() []string { return []string{"HSET", marker, "0"} }

// countOnServer gives nil where entries expire, since each must then be looked at.
func (s Shards) countOnServer(section *store.Section) *wire.Command {
	if s.expires(section.Gen) {
		return nil
	}
	return countScript.On(section.Key)
}

// Entries returns the live entries of a section.
func (s Shards) Entries(section *store.Section) ([]store.Entry, error) {
	d := decoder{keyType: s.store.KeyType, bits: section.Gen.Bits, shard: section.Shard, expires: s.expires(section.Gen)}
	all, err := d.entries(section.Content)
	if err != nil {
		return nil, store.Damaged(section.Key, err.Error())
	}
	return section.Live(s.store.KeyType, all), nil
}

type builder struct {
	keyType keytype.Type
	bits    int
	expires bool

	command []string
	pieces  int
}

func (s Shards) newBuilder(g *store.Generation, _ uint64) store.Builder {
	return &builder{keyType: s.store.KeyType, bits: g.Bits, expires: s.expires(g), command: emptyShard()}
}

func (b *builder) Add(e store.Entry) {
	value := valueOf(e.Key, e.Value)
	if b.expires {
		value = withDeadline(e.Deadline, value)
	}
	fields := 0
	for name, part := range cut(fieldName(b.keyType, b.bits, e.Key), value) {
		b.command = append(b.command, name, string(part))
		fields++
	}
	b.pieces += fields - 1
}

func (b *builder) Command() []string {
	const markerValue = 2 // its index in emptyShard
	b.command[markerValue] = strconv.Itoa(b.pieces)
	return b.command
}
