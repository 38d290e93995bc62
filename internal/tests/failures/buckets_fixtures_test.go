package failures

import (
	"encoding/json"
	"fmt"
	"iter"
	"maps"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/runtime/shard"
)

type (
	numberMap = shard.Map[uint64, int64]
	textMap   = shard.Map[uint64, string]
)

var (
	storages = []layout.Storage{layout.Hashes, layout.Buckets}
	idType   = keytype.Uint(64)

	textCodec = shard.Codec[string]{
		Append: func(v string, b []byte) ([]byte, error) { return append(b, v...), nil },
		Decode: func(b []byte) (string, error) { return string(b), nil },
	}
)

// numberSpec describes a map of int64 values, with the default geometry and the prefix "m".
func numberSpec(storage layout.Storage, capacity int64) *layout.Collection {
	l := &layout.Layout{Kind: layout.Map, Version: 1, Key: "uint64", Value: _Totals_spec.Layout.Value}
	return &layout.Collection{Name: "M", Prefix: "m", Layout: l, Capacity: capacity, Storage: storage}
}

// textSpec is like numberSpec for texts of up to some length, in buckets.
func textSpec(longest int, capacity int64) *layout.Collection {
	spec := numberSpec(layout.Buckets, capacity)
	spec.Layout.Value = layout.Record{Fields: []layout.Field{{ID: 1, Name: "value", Type: layout.String, Max: int64(longest)}}}
	return spec
}

// expiring gives a map's entries an hour to live.
func expiring(spec *layout.Collection) *layout.Collection {
	spec.TTL, spec.Layout.Expires = time.Hour, true
	return spec
}

func openNumbers(t *testing.T, rdb redis.UniversalClient, spec *layout.Collection, options ...shard.Option) *numberMap {
	t.Helper()
	m, err := shard.OpenMap(t.Context(), rdb, spec, idKeys, _Totals_codec, options...)
	check(t, err)
	return m
}

func openTexts(t *testing.T, rdb redis.UniversalClient, spec *layout.Collection, options ...shard.Option) *textMap {
	t.Helper()
	m, err := shard.OpenMap(t.Context(), rdb, spec, idKeys, textCodec, options...)
	check(t, err)
	return m
}

// eachSingleServer is like redistest.EachReal without the cluster. Its client waits long for a reply, since a busy
// machine can take seconds over a pipeline of writes to full buckets.
func eachSingleServer(t *testing.T, test func(*testing.T, *redis.Client)) {
	t.Helper()
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		single, ok := rdb.(*redis.Client)
		if !ok {
			t.Skip("a cluster would show nothing more")
		}
		test(t, single.WithTimeout(time.Minute))
	})
}

// eachStorage runs test on every real server, emptied for each storage.
func eachStorage(t *testing.T, test func(*testing.T, redis.UniversalClient, layout.Storage)) {
	t.Helper()
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		for _, storage := range storages {
			t.Run(string(storage), func(t *testing.T) {
				everywhere(t, rdb, "flushall")
				test(t, rdb, storage)
			})
		}
	})
}

// textsOf gives each key a text of its own, which has some length or else is as short as it can be.
func textsOf(keys []uint64, length int) map[uint64]string {
	texts := make(map[uint64]string, len(keys))
	for _, key := range keys {
		name := fmt.Sprint(key, ".")
		texts[key] = name + strings.Repeat("x", max(0, length-len(name)))
	}
	return texts
}

func numbersOf(keys []uint64) map[uint64]int64 { return maps.Collect(recordsOf(keys)) }

// expectEntries checks, by scan and by count, that a map holds some entries and no others. It also reads some of
// them by key.
func expectEntries[V comparable](t *testing.T, m *shard.Map[uint64, V], want map[uint64]V, byKey []uint64) shard.Stats {
	t.Helper()
	scanned := collect(t, m.All(t.Context()))
	for _, e := range scanned {
		if value, ok := want[e.Key]; !ok || value != e.Value {
			t.Fatalf("a scan gives the key %d the value %.40v, want %.40v, %t", e.Key, e.Value, value, ok)
		}
	}
	stats, err := m.Stats(t.Context())
	check(t, err)
	if len(scanned) != len(want) || stats.Entries != int64(len(want)) {
		t.Fatalf("a scan gives %d entries and Stats %d, want %d", len(scanned), stats.Entries, len(want))
	}
	got, err := m.GetMany(t.Context(), byKey)
	check(t, err)
	for _, key := range byKey {
		if got[key] != want[key] {
			t.Fatalf("the key %d has the value %.40v, want %.40v", key, got[key], want[key])
		}
	}
	return stats
}

// current is the current generation of the unpartitioned collection "m".
type current struct{ *store.Generation }

func currentOf(t *testing.T, rdb redis.UniversalClient) current {
	t.Helper()
	text, err := rdb.Get(t.Context(), "m::meta:manifest").Bytes()
	check(t, err)
	var manifest store.Manifest
	check(t, json.Unmarshal(text, &manifest))
	return current{manifest.Current}
}

// firstShard is the Redis key of the shard 0.
func (g current) firstShard() string { return "m::" + g.Tag + ":0" }

// inBucket returns n keys of a bucket of the first shard. More shards or buckets would spread them.
func (g current) inBucket(index, n int) []uint64 {
	return withHash(uint64(index)<<g.Bits, g.BucketBits(), n)
}

// inFirstShard returns n keys that are spread over the buckets of the first shard.
func (g current) inFirstShard(n int) []uint64 { return withHash(0, g.Bits, n) }

// withHash returns n keys whose routing hashes end in the same bits.
func withHash(hash uint64, bits, n int) []uint64 {
	keys := make([]uint64, n)
	for i := range keys {
		keys[i], _ = route.Join(idType, int64(i), hash, bits) // Every small remainder has a key.
	}
	return keys
}

// inOrder yields the values of some keys.
func inOrder[V any](keys []uint64, values map[uint64]V) iter.Seq2[uint64, V] {
	return func(yield func(uint64, V) bool) {
		for i := 0; i < len(keys) && yield(keys[i], values[keys[i]]); {
			i++
		}
	}
}
