package hashes

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/runtime/layout"
)

var generation = &store.Generation{Geometry: route.Geometry{Bits: 4}}

func entries(t keytype.Type, shard uint64, content []string, expires bool) ([]store.Entry, error) {
	return decoder{keyType: t, bits: generation.Bits, shard: shard, expires: expires}.entries(content)
}

// Fields are stored, and must never change.
func TestFrozenFields(t *testing.T) {
	long := strings.Repeat("a", 58)
	for _, c := range []struct {
		typ  layout.KeyType
		key  keytype.Key
		want any
	}{
		{"uint64", keytype.Key{Int: 1<<64 - 1}, int64(1<<60 - 1)},
		{"int64", keytype.Key{Int: 1<<64 - 17}, int64(-2)},
		{"uuid", keytype.Key{Text: "0123456789abcdef"}, "0123456789abcdef"},
		{"string", keytype.Key{}, "s"},
		{"string", keytype.Key{Text: long[1:]}, "s" + long[1:]},
		{"string", keytype.Key{Text: long}, "h\xd5\xc0\x39\xb7\x48\xaa\x64\x66\x57\x82\x97\x4e\xc3\xdc\x30\x25"},
	} {
		if got := fieldArgument(keytype.Of(c.typ), generation.Bits, c.key); got != c.want {
			t.Errorf("%+v is filed under %#v, want %#v", c.key, got, c.want)
		}
	}
}

// content is the shard that holds only that entry. The deadline is empty where entries do not expire.
func content(t keytype.Type, key keytype.Key, deadline string, record []byte) []string {
	name, value := fieldName(t, generation.Bits, key), deadline+string(valueOf(key, record))
	fields := []string{marker, strconv.Itoa(len(value) / route.FieldBytes)}
	for i := 0; i*route.FieldBytes <= len(value); i++ {
		part := value[i*route.FieldBytes : min(len(value), (i+1)*route.FieldBytes)]
		if i == 0 {
			fields = append(fields, name, part)
		} else {
			fields = append(fields, pieceName(name, i), part)
		}
	}
	return fields
}

func TestDeadlines(t *testing.T) {
	for value, want := range map[string]int64{
		"\x00\x00\x00\x00\x01x": 10, "\x27\x94\xca\x24\x00x": 1_700_000_000_000, "\xff\xff\xff\xff\xffx": 10 * (1<<40 - 1),
	} {
		all, err := entries(keytype.Of("string"), 0, []string{marker, "0", "+", "170000000000", "sa", value}, true)
		if err != nil || len(all) != 1 || all[0].Deadline != want || string(all[0].Value) != "x" {
			t.Errorf("%q gives %+v, %v; want x until %d", value, all, err, want)
		}
	}
	if all, err := entries(keytype.Of("string"), 0, []string{marker, "0", "sa", "1234"}, true); err == nil {
		t.Errorf("a value shorter than a deadline gives %+v", all)
	}
}

func FuzzEntryComesBackWholeOrNotAtAll(f *testing.F) {
	for _, key := range []string{"", "+1:s", "+1:0123456789abc", strings.Repeat("k", 57), strings.Repeat("k", 58), strings.Repeat("k", 200)} {
		for _, size := range []int{0, 5, 58, 59, 60, 63, 64, 65, 123, 128} {
			f.Add(key, bytes.Repeat([]byte{0xfe}, size), false)
			f.Add(key, bytes.Repeat([]byte{0xfe}, size), true)
		}
	}
	f.Fuzz(func(t *testing.T, text string, record []byte, expires bool) {
		typ, key := keytype.Of("string"), keytype.Key{Text: text}
		if len(text) == 16 {
			typ = keytype.Of("uuid")
		}
		shard, _ := generation.Shard(typ, key)
		head, deadline := "", int64(0)
		if expires {
			head, deadline = "\x00\x00\x00\x01\x00", 2560
		}
		fields := content(typ, key, head, record)
		if slices.ContainsFunc(fields, func(s string) bool { return len(s) > route.FieldBytes }) {
			t.Errorf("%q does not fit a listpack", fields)
		}
		all, err := entries(typ, shard, fields, expires)
		if err != nil || len(all) != 1 || all[0].Key != key || all[0].Deadline != deadline || !bytes.Equal(all[0].Value, record) {
			t.Fatalf("got %+v, %v", all, err)
		}
		for i := 0; i < len(fields); i += 2 {
			if all, _ := entries(typ, shard, slices.Delete(slices.Clone(fields), i, i+2), expires); len(all) > 0 {
				t.Errorf("without the field %q there is still %+v", fields[i], all)
			}
		}
	})
}

// Whatever a shard holds, each entry that it yields is one that a read of its key would look for.
func FuzzEntries(f *testing.F) {
	for _, seed := range []string{
		"", "|0", "|0|12|x", "|0|-1|x", "|0|007|x", "|0|-0|x", "|0|sa|x", "|0|h|\xff", "|1|+1:sa|x", "|0|0123456789abcdef|x", "|0|odd",
		"|0|s" + strings.Repeat("k", 60) + "|x",
	} {
		f.Add(seed, false)
		f.Add(seed+"12345|+|7", true)
	}
	f.Fuzz(func(t *testing.T, joined string, expires bool) {
		fields := strings.Split(joined, "|")
		for _, name := range []layout.KeyType{"uint8", "int64", "uuid", "string"} {
			typ := keytype.Of(name)
			all, _ := entries(typ, 3, fields, expires)
			for _, e := range all {
				filed := fieldName(typ, generation.Bits, e.Key)
				if !slices.Contains(fields, filed) {
					t.Errorf("the %s %+v belongs under %q", name, e.Key, filed)
				}
			}
		}
	})
}
