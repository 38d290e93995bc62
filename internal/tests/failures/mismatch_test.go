package failures

import (
	"testing"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/runtime/shard"
)

func TestAMismatchNamesWhatDiffers(t *testing.T) {
	t.Parallel()
	rdb := redistest.Start(t).Client()
	bloom := func(version int, capacity int64, rate float64) layout.Layout {
		return layout.Layout{Kind: layout.Bloom, Version: version, Key: "uint64", Capacity: capacity, ErrorRate: rate}
	}
	set := func(key layout.KeyType, parts ...layout.Part) layout.Layout {
		return layout.Layout{Kind: layout.Set, Version: 1, Key: key, Partition: parts}
	}
	unique := func(bits int) layout.Layout {
		return layout.Layout{Kind: layout.Unique, Version: 1, Key: "uint64", HashBits: bits}
	}
	record := func(version int, expires bool, fields ...layout.Field) layout.Layout {
		return layout.Layout{Kind: layout.Map, Version: version, Key: "uint64", Expires: expires, Value: layout.Record{Name: "User", Fields: fields}}
	}
	object := func(property layout.Field) layout.Layout {
		return layout.Layout{Kind: layout.Object, Version: 1, Key: "uint64", Value: layout.Record{Name: "User", Fields: []layout.Field{property}}}
	}
	age := layout.Field{ID: 1, Name: "age", Type: layout.Uint, Bits: 8}
	wideAge := layout.Field{ID: 1, Name: "age", Type: layout.Uint, Bits: 16}
	name := layout.Field{ID: 2, Name: "name", Type: layout.String, Max: 10}
	longName := layout.Field{ID: 2, Name: "name", Type: layout.String, Max: 20}

	for title, c := range map[string]struct {
		stored, program layout.Layout
		want            []string
	}{
		"capacity": {bloom(1, 1000, 0.01), bloom(2, 2000, 0.01), []string{
			"capacity is 1000 in the store and 2000 in this program", "another prefix",
		}},
		"error_rate": {bloom(1, 1000, 0.01), bloom(1, 1000, 0.02), []string{"error_rate is 0.01 in the store and 0.02 in this program"}},
		"bits":       {unique(44), unique(64), []string{"bits is 44 in the store and 64 in this program"}},
		"kind":       {set("uint64"), unique(64), []string{"(kind is set in the store and unique in this program)"}},
		"key":        {set("uint64"), set("uuid"), []string{"key is uint64 in the store and uuid in this program"}},
		"partition": {set("uint64"), set("uint64", layout.Part{Name: "date", Type: "day"}), []string{
			"partition is absent in the store and {date: day} in this program",
		}},
		"ttl": {record(1, false, age), record(1, true, age), []string{"ttl is absent in the store and set in this program"}},
		"fields": {record(1, false, age, name), record(1, false, wideAge, longName), []string{
			"field age is uint8 in the store and uint16 in this program",
			"field name is string (max 10) in the store and string (max 20) in this program",
		}},
		"newer": {record(2, false, age, name), record(1, false, age), []string{
			"field name is string (max 10) in the store and absent in this program", "deploy a program that has version 2",
		}},
		"retired": {record(1, false, age), record(3, false, age, name), []string{
			"field name is absent in the store and string (max 10) in this program", "oldest_version",
		}},
		"property": {object(age), object(wideAge), []string{`property "age" (id 1) is uint8 in the store and uint16 in this program`}},
		"version":  {bloom(1, 1000, 0.01), bloom(2, 1000, 0.01), []string{"version is 1 in the store and 2 in this program"}},
	} {
		t.Run(title, func(t *testing.T) {
			// Open compares the layouts before it looks at the kind's own keys, so any kind's Open will do.
			openAs := func(l layout.Layout) error {
				spec := &layout.Collection{Name: "Things", Prefix: title, Capacity: 1000, Layout: &l}
				return errOf(shard.OpenSet(t.Context(), rdb, spec, shard.IntKeys[uint64]()))
			}
			check(t, openAs(c.stored))
			err := openAs(c.program)
			wantError(t, "Open", err, shard.ErrLayoutMismatch)
			for _, text := range c.want {
				wantText(t, "Open", err, text)
			}
		})
	}
}
