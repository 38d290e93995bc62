package intsets

import (
	"errors"
	"math"
	"slices"
	"strconv"
	"testing"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/runtime/layout"
)

var keyTypes = []layout.KeyType{"uint8", "uint16", "uint32", "uint64", "int8", "int16", "int32", "int64"}

func setOf(keyType layout.KeyType, bits int) (keytype.Type, *store.Generation) {
	typ := keytype.Of(keyType)
	return typ, &store.Generation{Geometry: route.Geometry{Bits: min(bits, typ.Bits)}}
}

func decode(typ keytype.Type, g *store.Generation, shard uint64, content ...string) (keys []keytype.Key, err error) {
	section := &store.Section{Gen: g, Shard: shard, Content: content, Range: g.Range(shard)}
	err = decodeKeys(typ, section, func(key keytype.Key) bool {
		keys = append(keys, key)
		return true
	})
	return keys, err
}

// Users' data holds these numbers, so they must never change.
func TestFrozenMembers(t *testing.T) {
	for _, c := range []struct {
		keyType    layout.KeyType
		bits       int
		id, member int64
	}{
		{"uint64", 1, 0, 0},
		{"uint64", 1, -1, math.MaxInt64},
		{"uint64", 1, math.MinInt64, 1 << 62},
		{"uint32", 12, 3143244, 767},
		{"int64", 1, -1, -2},
		{"int64", 1, math.MinInt64, -1<<62 - 1},
		{"int8", 8, -128, -2},
	} {
		typ, g := setOf(c.keyType, c.bits)
		if got := memberOf(typ, g, keytype.Key{Int: uint64(c.id)}); got != c.member {
			t.Errorf("%+v: member = %d", c, got)
		}
	}
}

func TestDamagedShardsAreRefused(t *testing.T) {
	typ, g := setOf("uint8", 2)
	for _, content := range [][]string{{"5"}, {marker, "x"}, {marker, ""}, {marker, "64"}, {marker, "-2"}, {marker, "007"}} {
		if keys, err := decode(typ, g, 0, content...); !errors.Is(err, fault.ErrCorrupt) {
			t.Errorf("%q: got %v, %v; want ErrCorrupt", content, keys, err)
		}
	}
}

func FuzzKeysComeBack(f *testing.F) {
	for i := range keyTypes {
		for _, id := range []uint64{0, 1, 1 << 63, 1<<63 - 1, math.MaxUint64} {
			f.Add(uint8(i), uint8(0), id)
			f.Add(uint8(i), uint8(31), id)
		}
	}
	f.Fuzz(func(t *testing.T, keyType, bits uint8, id uint64) {
		typ, g := setOf(keyTypes[int(keyType)%len(keyTypes)], int(bits)%route.MaxBits+1)
		key := keytype.Key{Int: route.Rest(typ, id, 64-typ.Bits)}
		shard, _ := g.Shard(typ, key)
		keys, err := decode(typ, g, shard, strconv.FormatInt(memberOf(typ, g, key), 10), marker)
		if err != nil || !slices.Equal(keys, []keytype.Key{key}) {
			t.Errorf("%v came back as %v, %v", key, keys, err)
		}
	})
}

// A member is refused, or else is exactly what its key would be stored as.
func FuzzMembers(f *testing.F) {
	for _, member := range []string{"0", "-2", "-0", "+1", "x", "9223372036854775807", "-9223372036854775808", "9223372036854775808"} {
		f.Add(uint8(3), uint8(0), uint64(1), member)
		f.Add(uint8(7), uint8(11), uint64(77), member)
	}
	f.Fuzz(func(t *testing.T, keyType, bits uint8, shard uint64, member string) {
		typ, g := setOf(keyTypes[int(keyType)%len(keyTypes)], int(bits)%route.MaxBits+1)
		shard %= g.Shards()
		keys, err := decode(typ, g, shard, marker, member)
		if err != nil && !errors.Is(err, fault.ErrCorrupt) {
			t.Fatal(err)
		}
		for _, key := range keys {
			if home, _ := g.Shard(typ, key); home != shard || strconv.FormatInt(memberOf(typ, g, key), 10) != member {
				t.Errorf("%q in shard %d was read as %v", member, shard, key)
			}
		}
	})
}
