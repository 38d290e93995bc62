package hashes

import (
	"slices"
	"strconv"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
)

// Form describes hash shards to the store.
func (t Table) Form() store.Form {
	return store.Form{
		Name: "hashes", Live: store.RedisHash, Frozen: store.RedisList, Buried: store.RedisString,
		Fetch:         func(key string) *wire.Command { return wire.Plain("hgetall", key) },
		Empty:         func(*store.Generation, uint64) []string { return emptyShard() },
		DeleteIfEmpty: func(key string) *wire.Command { return deleteIfEmptyScript.On(key) },
		Purge:         func(g *store.Generation, key string) *wire.Command { return t.call(purgeScript, g, key) },
		CountOnServer: t.countOnServer,
		CountInClient: t.countInClient,
		Decode:        t.decode,
		NewBuilder:    t.newBuilder,
	}
}

func emptyShard() []string { return []string{"HSET", marker, "0"} }

// countOnServer gives nil where entries expire, since each must then be looked at.
func (t Table) countOnServer(section *store.Section) *wire.Command {
	if t.expires(section.Gen) {
		return nil
	}
	return countScript.On(section.Key)
}

func (t Table) countInClient(section *store.Section) (int64, error) {
	all, err := t.entriesOf(section)
	return int64(len(all)), err
}

func (t Table) decode(section *store.Section, yield func(store.Entry) bool) error {
	all, err := t.entriesOf(section)
	slices.Values(all)(yield)
	return err
}

// entriesOf returns the live entries of a section.
func (t Table) entriesOf(section *store.Section) ([]store.Entry, error) {
	d := decoder{keyType: t.store.KeyType, bits: section.Gen.Bits, shard: section.Shard, expires: t.expires(section.Gen)}
	all, err := d.entries(section.Content)
	if err != nil {
		return nil, store.Damaged(section.Key, err.Error())
	}
	if section.Partial() || section.Now != 0 {
		all = slices.DeleteFunc(all, func(e store.Entry) bool {
			expired := e.Deadline != 0 && e.Deadline <= section.Now
			return expired || !section.Contains(t.store.KeyType, e.Key)
		})
	}
	return all, nil
}

type builder struct {
	keyType keytype.Type
	bits    int
	expires bool

	command []string
	pieces  int
}

func (t Table) newBuilder(g *store.Generation, _ uint64) store.Builder {
	return &builder{keyType: t.store.KeyType, bits: g.Bits, expires: t.expires(g), command: emptyShard()}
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
