package route

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/runtime/layout"
)

var integerTypes = []layout.KeyType{"uint8", "uint16", "uint32", "uint64", "int8", "int16", "int32", "int64"}

// narrow returns the key of type t that has the low bits of x.
func narrow(t keytype.Type, x uint64) uint64 { return Rest(t, x<<(64-t.Bits), 64-t.Bits) }

func shardOf(t *testing.T, g Geometry, typ keytype.Type, key keytype.Key) uint64 {
	t.Helper()
	shard, err := g.Shard(typ, key)
	if err != nil {
		t.Fatal(err)
	}
	return shard
}

// Users' data lies where these numbers say, so they must never change.
func TestFrozenShards(t *testing.T) {
	for _, c := range []struct {
		typ  layout.KeyType
		key  keytype.Key
		bits int
		want uint64
	}{
		{"uint32", keytype.Key{Int: 0}, 12, 2697},
		{"uint32", keytype.Key{Int: 3143244}, 12, 3051},
		{"uint64", keytype.Key{Int: 1<<53 + 1}, 32, 1454865831},
		{"int8", keytype.Key{Int: math.MaxUint64}, 8, 31},
		{"int64", keytype.Key{Int: 1 << 63}, 20, 686178},
		{"string", keytype.Key{}, 32, 0x51d8e999},          // XXH64 is ef46db3751d8e999
		{"string", keytype.Key{Text: "abc"}, 12, 0x999},    // 44bc2cf5ad770999
		{"string", keytype.Key{Text: "a"}, 32, 0xa98c6e5b}, // d24ec4f1a98c6e5b
	} {
		if got := shardOf(t, Geometry{Bits: c.bits}, keytype.Of(c.typ), c.key); got != c.want {
			t.Errorf("%s %+v goes to shard %d of 2^%d, want %d", c.typ, c.key, got, c.bits, c.want)
		}
	}
}

func TestPlan(t *testing.T) {
	of := func(kind layout.Kind, key layout.KeyType, bits int) *layout.Layout {
		return &layout.Layout{Kind: kind, Key: key, Value: layout.Record{Fields: []layout.Field{{Bits: bits}}}}
	}
	for _, c := range []struct {
		layout    *layout.Layout
		shardSize int64
		want      Geometry
	}{
		{of(layout.Map, "uint64", 24), 0, Geometry{Capacity: 1, Bits: 1}},
		{of(layout.Map, "uint64", 24), 0, Geometry{Capacity: 49_152, Bits: 8}},
		{of(layout.Map, "uint64", 24), 0, Geometry{Capacity: 49_153, Bits: 9}},
		{of(layout.Map, "string", 8*200), 0, Geometry{Capacity: 49_152, Bits: 9}},
		{of(layout.Map, "int8", 24), 1, Geometry{Capacity: 1000, Bits: 8}},
		{of(layout.Map, "uuid", 24), 1, Geometry{Capacity: 1 << 36, Bits: 32}},
		{of(layout.Array, "uint64", 16), 0, Geometry{Capacity: 750_000_000, Span: 32_751}},
		{of(layout.Array, "uint64", 16), 100, Geometry{Capacity: 1000, Span: 100}},
	} {
		if got := Plan(c.layout, c.want.Capacity, c.shardSize); got != c.want {
			t.Errorf("got %+v, want %+v", got, c.want)
		}
	}
}

func FuzzIntegerKeys(f *testing.F) {
	for _, x := range []uint64{0, 1, 127, 128, 1<<53 + 1, 1 << 63, 1<<63 - 1, math.MaxUint64, golden} {
		f.Add(x)
	}
	f.Fuzz(func(t *testing.T, x uint64) {
		for _, name := range integerTypes {
			typ := keytype.Of(name)
			key, parent := keytype.Key{Int: narrow(typ, x)}, uint64(0)
			for bits := 1; bits <= min(MaxBits, typ.Bits); bits++ {
				g := Geometry{Bits: bits}
				shard := shardOf(t, g, typ, key)
				if shard&^(1<<(bits-1)) != parent {
					t.Fatalf("%s %d: shard %d of 2^%d is no half of shard %d", name, key.Int, shard, bits, parent)
				}
				if back, ok := Join(typ, int64(Rest(typ, key.Int, bits)), shard, bits); back != key.Int || !ok {
					t.Fatalf("%s %d came back from 2^%d shards as %d, %t", name, key.Int, bits, back, ok)
				}
				if !g.Range(shard).Contains(g.Position(typ, key)) {
					t.Fatalf("%s %d lies outside the range of its shard of 2^%d", name, key.Int, bits)
				}
				parent = shard
			}
		}
	})
}

func TestJoinAcceptsOnlyKeysOfTheType(t *testing.T) {
	for _, name := range []layout.KeyType{"uint8", "int8"} {
		for bits := 1; bits <= 8; bits++ {
			accepted := 0
			for shard := range uint64(1) << bits {
				for rest := int64(-300); rest < 300; rest++ {
					if _, ok := Join(keytype.Of(name), rest, shard, bits); ok {
						accepted++
					}
				}
			}
			if accepted != 256 {
				t.Errorf("2^%d shards hold %d keys of %s", bits, accepted, name)
			}
		}
	}
	for _, name := range []layout.KeyType{"uint64", "int64"} {
		if key, ok := Join(keytype.Of(name), 1<<62, 0, 4); ok {
			t.Errorf("a rest that is too wide gave the %s %d", name, key)
		}
	}
}

func TestCoveringAgreesWithStretches(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, g := range []Geometry{
		{Bits: 1}, {Bits: 6}, {Capacity: 1, Span: 10}, {Capacity: 100, Span: 10}, {Capacity: 101, Span: 10},
		{Capacity: math.MaxInt64, Span: 1 << 60},
	} {
		all, at := slices.Collect(g.Covering(Range{0, math.MaxUint64})), uint64(0)
		for _, shard := range all {
			if s := g.Range(shard); s.Lo != at || s.Hi <= at {
				t.Fatalf("%+v: shard %d holds %v, after a shard that ends at %d", g, shard, s, at)
			}
			at = g.Range(shard).Hi
		}
		if at != g.All().Hi || uint64(len(all)) != g.Shards() {
			t.Fatalf("%+v: %d shards end at %d", g, len(all), at)
		}
		for range 200 {
			s := Range{random.Uint64N(at + 2), random.Uint64N(at + 2)}
			want := slices.DeleteFunc(slices.Clone(all), func(shard uint64) bool {
				shared := g.Range(shard).Intersect(s)
				return shared.Lo >= shared.Hi
			})
			if got := slices.Collect(g.Covering(s)); !slices.Equal(got, want) {
				t.Fatalf("%+v: %v is covered by %v, want %v", g, s, got, want)
			}
		}
	}
}

func TestKeysWithNoPlace(t *testing.T) {
	ranged, text := Geometry{Capacity: 101, Span: 10}, strings.Repeat("x", keytype.MaxText)
	if shard := shardOf(t, ranged, keytype.Of("int64"), keytype.Key{Int: 100}); shard != 10 {
		t.Errorf("the last id goes to shard %d", shard)
	}
	for _, id := range []int64{101, -1} {
		if _, err := ranged.Shard(keytype.Of("int64"), keytype.Key{Int: uint64(id)}); !errors.Is(err, fault.ErrOutOfRange) {
			t.Errorf("id %d gave %v", id, err)
		}
	}
	shardOf(t, Geometry{Bits: 4}, keytype.Of("string"), keytype.Key{Text: text})
	if _, err := (Geometry{Bits: 4}).Shard(keytype.Of("string"), keytype.Key{Text: text + "x"}); !errors.Is(err, fault.ErrOutOfRange) {
		t.Errorf("a text past the limit gave %v", err)
	}
}

func FuzzDistinct(f *testing.F) {
	for _, seed := range []string{"", "a", "abc", "abca", "aaaa", "the quick brown fox"} {
		f.Add(seed, false)
		f.Add(seed, true)
	}
	f.Fuzz(func(t *testing.T, letters string, asText bool) {
		keys := make([]keytype.Key, len(letters))
		var firsts, lasts []int
		for i, c := range []byte(letters) {
			keys[i] = keytype.Key{Int: uint64(c)}
			if asText {
				keys[i] = keytype.Key{Text: letters[i : i+1]}
			}
			if strings.IndexByte(letters, c) == i {
				firsts = append(firsts, i)
			}
			if strings.LastIndexByte(letters, c) == i {
				lasts = append(lasts, i)
			}
		}
		if !slices.Equal(FirstOfEach(keys), firsts) || !slices.Equal(LastOfEach(keys), lasts) {
			t.Errorf("got %v and %v, want %v and %v", FirstOfEach(keys), LastOfEach(keys), firsts, lasts)
		}
	})
}
