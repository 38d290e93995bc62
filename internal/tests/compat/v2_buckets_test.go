package compat

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/internal/wire"
	"github.com/shardgen/shardgen/runtime/layout"
)

// A shape is the value of a collection.
type shape int

const (
	member shape = iota // of a set
	fixed
	variable
)

func (f frozenBucket) layout() *layout.Layout {
	l := &layout.Layout{Kind: layout.Map, Version: 1, Key: f.keyType, Expires: f.deadline > 0}
	switch f.shape {
	case member:
		l.Kind = layout.Set
	case fixed:
		l.Value.Fields = []layout.Field{{ID: 1, Name: "value", Type: layout.Uint, Bits: 16}}
	case variable:
		l.Value.Fields = []layout.Field{{ID: 1, Name: "value", Type: layout.String, Max: 1 << 14}}
	}
	return l
}

func (f frozenBucket) entry(t *testing.T) store.Entry {
	return store.Entry{Key: got(keytype.Of(string(f.keyType)).Parse(f.key)).in(t), Value: []byte(f.record), Deadline: f.deadline}
}

// elements returns the shard that holds only some bytes in the entry's bucket.
func (f frozenBucket) elements(bytes, marker string) []string {
	elements := append(make([]string, 8), marker)
	elements[f.index] = bytes
	return elements
}

func (f frozenBucket) shardKey() string { return fmt.Sprint("things::frozen:", f.shard) }

var currentGeneration = regexp.MustCompile(`"current":\{[^{}]*("layout":"\w+")[^{}]*\}`)

// open empties the server, and makes a store whose geometry is that of the frozen buckets, whatever today's would be.
func (f frozenBucket) open(t *testing.T, rdb *redis.Client) *dynamic.Collection {
	t.Helper()
	ctx := t.Context()
	must(t, rdb.FlushAll(ctx).Err())
	spec := &layout.Collection{Name: "Things", Prefix: "things", Layout: f.layout(), Capacity: 100, Storage: layout.Buckets}
	if f.deadline > 0 {
		spec.TTL = time.Hour
	}
	got(dynamic.OpenSpec(ctx, wire.Wrap(rdb), spec, store.Options{})).in(t)
	text := got(rdb.Get(ctx, "things::meta:manifest").Result()).in(t)
	if !strings.HasPrefix(text, `{"format":2,`) || !strings.Contains(text, `"features":["buckets"]`) {
		t.Errorf("the manifest is %s, want format 2 with the feature buckets", text)
	}
	text = currentGeneration.ReplaceAllString(text, `"current":{"tag":"frozen",$1,"capacity":100,"shard_bits":2,"buckets":8,"form":"buckets"}`)
	must(t, rdb.Set(ctx, "things::meta:manifest", text, 0).Err())
	return got(dynamic.Open(ctx, wire.Wrap(rdb), "things", store.Options{})).in(t)
}

func eachFrozenBucket(t *testing.T, test func(*testing.T, *redis.Client, *dynamic.Collection, frozenBucket)) {
	rdb := redistest.Start(t).Client()
	for i, f := range frozenBuckets {
		t.Run(fmt.Sprint(i, "-", f.keyType), func(t *testing.T) { test(t, rdb, f.open(t, rdb), f) })
	}
}

func TestV2BucketsAreRead(t *testing.T) {
	t.Parallel()
	eachFrozenBucket(t, func(t *testing.T, rdb *redis.Client, c *dynamic.Collection, f frozenBucket) {
		want := f.entry(t)
		must(t, rdb.RPush(t.Context(), f.shardKey(), f.elements(f.bytes, "1:\x00stamp:\xff")).Err())
		values, failures := c.Get(t.Context(), []keytype.Key{want.Key})
		must(t, failures[0])
		same(t, values[0] != nil, true)
		all := collect(t, c.All(t.Context()))
		same(t, store.KeysOf(all), []keytype.Key{want.Key})
		if f.shape != member && len(all) == 1 {
			same(t, []string{string(values[0]), string(all[0].Value)}, []string{f.record, f.record})
			same(t, all[0].Deadline, f.deadline)
		}
		same(t, got(c.Stats(t.Context())).in(t).Entries, 1)
	})
}

func TestV2BucketsAreWhatTodayWrites(t *testing.T) {
	t.Parallel()
	eachFrozenBucket(t, func(t *testing.T, rdb *redis.Client, c *dynamic.Collection, f frozenBucket) {
		e := f.entry(t)
		g := got(c.View(t.Context())).in(t).Current
		builder := c.FormOf(g).NewBuilder(g, f.shard)
		same(t, builder.Command()[1:], f.elements("", "0:"))
		builder.Add(e)
		same(t, builder.Command()[1:], f.elements(f.bytes, "1:"))

		if f.shape == member {
			e.Value = store.MemberValues([]bool{true})[0]
		}
		must(t, c.Put(t.Context(), []store.Entry{e})[0])
		same(t, unstamped(t, rdb, f), f.elements(f.bytes, "1:"))
	})
}

// unstamped returns a shard without the stamp that a write has left.
func unstamped(t *testing.T, rdb *redis.Client, f frozenBucket) []string {
	t.Helper()
	elements := got(rdb.LRange(t.Context(), f.shardKey(), 0, -1).Result()).in(t)
	if len(elements) == 0 {
		t.Fatalf("%s is absent", f.shardKey())
	}
	count, stamp, _ := strings.Cut(elements[len(elements)-1], ":")
	same(t, len(stamp), 8)
	elements[len(elements)-1] = count + ":"
	return elements
}

// The entries of a bucket are in no order, so a write may leave them in either.
func TestV2BucketOfTwoEntries(t *testing.T) {
	t.Parallel()
	rdb := redistest.Start(t).Client()
	f := frozenBuckets[0]
	c := f.open(t, rdb)
	must(t, rdb.RPush(t.Context(), f.shardKey(), f.elements(sharedBucket, "2:")).Err())
	e := f.entry(t)
	values, failures := c.Get(t.Context(), []keytype.Key{e.Key, {Int: sharingKey}})
	same(t, len(failures), 0)
	same(t, values, [][]byte{e.Value, {0, 1}})

	must(t, c.Put(t.Context(), []store.Entry{e})[0])
	own := f.bytes[2:]
	reordered := sharedBucket[:2] + own + strings.TrimSuffix(sharedBucket[2:], own)
	if shard := unstamped(t, rdb, f); !slices.Equal(shard, f.elements(reordered, "2:")) {
		same(t, shard, f.elements(sharedBucket, "2:"))
	}
}

func TestV2KeysKeepTheirBuckets(t *testing.T) {
	for _, p := range frozenPlaces {
		keyType := keytype.Of(string(p.keyType))
		key := got(keyType.Parse(p.key)).in(t)
		g := route.Geometry{Bits: p.bits, Buckets: p.buckets}
		if shard, bucket := got(g.Shard(keyType, key)).in(t), g.Bucket(keyType, key); shard != p.shard || bucket != p.bucket {
			t.Errorf("%+v: the key is in bucket %d of shard %d", p, bucket, shard)
		}
	}
}
