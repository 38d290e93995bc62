package intsets

import (
	"slices"
	"strconv"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
)

// Forms describes intset shards to the store.
func (t table) Forms() []store.Form { return []store.Form{t.form()} }

func (t table) form() store.Form {
	return store.Form{
		Name: "intsets", Live: store.RedisSet, Frozen: store.RedisList, Buried: store.RedisString,
		Fetch:         func(key string) *wire.Command { return wire.Plain("smembers", key) },
		Empty:         func(*store.Generation, uint64) []string { return emptyShard() },
		DeleteIfEmpty: func(key string) *wire.Command { return deleteIfEmptyScript.On(key, marker) },
		CountOnServer: func(section *store.Section) *wire.Command { return countScript.On(section.Key, marker) },
		CountInClient: t.count,
		Decode: func(section *store.Section, yield func(store.Entry) bool) error {
			return t.decodeKeys(section, func(key keytype.Key) bool { return yield(store.Entry{Key: key}) })
		},
		NewBuilder: func(g *store.Generation, _ uint64) store.Builder {
			return &builder{keyType: t.store.KeyType, gen: g, command: emptyShard()}
		},
	}
}

func emptyShard() []string { return []string{"SADD", marker} }

func memberOf(t keytype.Type, g *store.Generation, key keytype.Key) int64 {
	rest := int64(route.Rest(t, key.Int, g.Bits))
	if rest < 0 {
		rest--
	}
	return rest
}

func (t table) count(section *store.Section) (n int64, err error) {
	err = t.decodeKeys(section, func(keytype.Key) bool {
		n++
		return true
	})
	return n, err
}

func (t table) decodeKeys(section *store.Section, yield func(keytype.Key) bool) error {
	return decodeKeys(t.store.KeyType, section, yield)
}

// decodeKeys undoes memberOf for each member of a section.
func decodeKeys(t keytype.Type, section *store.Section, yield func(keytype.Key) bool) error {
	if !slices.Contains(section.Content, marker) {
		return store.Damaged(section.Key, "has no marker")
	}
	for _, member := range section.Content {
		if member == marker {
			continue
		}
		rest, canonical := wire.ParseInteger(member)
		if rest < 0 {
			rest++
		}
		id, ok := route.Join(t, rest, section.Shard, section.Gen.Bits)
		if !canonical || !ok {
			return store.Damaged(section.Key, "holds the foreign member "+strconv.Quote(member))
		}
		key := keytype.Key{Int: id}
		if section.Contains(t, key) && !yield(key) {
			break
		}
	}
	return nil
}

type builder struct {
	keyType keytype.Type
	gen     *store.Generation
	command []string
}

func (b *builder) Add(e store.Entry) {
	b.command = append(b.command, strconv.FormatInt(memberOf(b.keyType, b.gen, e.Key), 10))
}

func (b *builder) Command() []string { return b.command }
