package doctor_test

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/internal/tool/doctor"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/internal/wire"
	"github.com/shardgen/shardgen/runtime/layout"
)

func TestMain(m *testing.M) { redistest.Main(m) }

const grace = 30 * time.Millisecond

type fixture struct {
	*testing.T
	ctx context.Context
	rdb redis.UniversalClient
}

func (w fixture) ok(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w fixture) open(kind layout.Kind, change ...func(*layout.Collection)) *dynamic.Collection {
	return w.openWith(store.Options{Grace: grace}, kind, change...)
}

func (w fixture) openWith(o store.Options, kind layout.Kind, change ...func(*layout.Collection)) *dynamic.Collection {
	spec := &layout.Collection{Name: "C", Prefix: string(kind), Capacity: 2000, Layout: &layout.Layout{Kind: kind, Version: 1, Key: "uint64"}}
	if kind == layout.Map {
		spec.Layout.Value.Fields = []layout.Field{{ID: 1, Name: "value", Type: layout.Uint, Bits: 8}}
	}
	for _, f := range change {
		f(spec)
	}
	c, err := dynamic.OpenSpec(w.ctx, wire.Wrap(w.rdb), spec, o)
	w.ok(err)
	return c
}

// load stores the first n ids that keep accepts.
func (w fixture) load(c *dynamic.Collection, n int, keep func(shard uint64) bool) *store.View {
	v, err := c.View(w.ctx)
	w.ok(err)
	var entries []store.Entry
	for key := (keytype.Key{}); len(entries) < n; key.Int++ {
		if shard, _ := v.Current.Shard(c.Key, key); keep == nil || keep(shard) {
			entries = append(entries, store.Entry{Key: key, Value: []byte{1}})
		}
	}
	w.ok(c.Put(w.ctx, entries)[0])
	return v
}

func (w fixture) configure(name, value string) {
	w.ok(redistest.EachMaster(w.ctx, w.rdb, func(ctx context.Context, master *redis.Client) error {
		old := master.ConfigGet(ctx, name).Val()[name]
		w.Cleanup(func() { master.ConfigSet(context.Background(), name, old) })
		return master.ConfigSet(ctx, name, value).Err()
	}))
}

func (w fixture) expect(codes ...string) *doctor.Report {
	w.Helper()
	whole := func(c *dynamic.Collection) (*dynamic.Collection, error) { return c, nil }
	report, err := doctor.Examine(w.ctx, w.rdb, doctor.Scope{Narrow: whole, Step: func(string) {}})
	w.ok(err)
	var found []string
	for _, f := range report.Findings {
		found = append(found, f.Code)
	}
	slices.Sort(found)
	if !slices.Equal(slices.Compact(found), codes) {
		w.Fatalf("found %+v, want %v", report.Findings, codes)
	}
	return report
}

func withTTL(spec *layout.Collection) {
	spec.TTL = time.Hour
	spec.Layout.Expires = true
}

var faults = map[string]func(w fixture){
	"none": func(w fixture) {
		w.load(w.open(layout.Map), 2000, nil)
		w.load(w.open(layout.Set), 1000, nil)
		w.load(w.openWith(store.Options{}, layout.Blob), 3, nil)
		w.ok(w.rdb.Set(w.ctx, "some:other:app's:key", 1, 0).Err())
		if report := w.expect(); len(report.Stores) != 3 || report.Stores[1].Entries != 2000 || len(report.Unchecked) > 0 {
			w.Errorf("report = %+v", report)
		}
	},
	"over capacity and promoted": func(w fixture) {
		c := w.open(layout.Map)
		w.load(c, 10_000, nil)
		w.expect("over-capacity", "promoted")
		w.ok(c.Maintain(w.ctx, store.Move{}))
		time.Sleep(2 * grace)
		w.expect("tombstones")
		w.ok(c.Maintain(w.ctx, store.Move{}))
		w.expect()
	},
	"skew": func(w fixture) {
		w.load(w.open(layout.Map), 300, func(shard uint64) bool { return shard == 0 })
		w.expect("skew")
	},
	"unfinished move": func(w fixture) {
		c := w.open(layout.Map)
		w.load(c, 1000, nil)
		ctx, cancel := context.WithCancel(w.ctx)
		if c.Reshard(ctx, store.Move{Capacity: 9000, Rate: 1000, Progress: func(store.Progress) { cancel() }}) == nil {
			w.Fatal("the move was not stopped")
		}
		cancel()
		w.expect("unfinished-move")
	},
	"set aside": func(w fixture) {
		c := w.open(layout.Map)
		w.ok(c.Reshard(w.ctx, store.Move{Capacity: 9000}))
		time.Sleep(2 * grace)
		w.ok(c.Maintain(w.ctx, store.Move{}))
		w.ok(w.rdb.HSet(w.ctx, c.AsideKey(), "v1 7", "x").Err())
		w.expect("set-aside")
	},
	"orphans": func(w fixture) {
		c := w.open(layout.Map)
		w.load(c, 10, nil)
		w.ok(w.rdb.HSet(w.ctx, "map::zzzzzz:3", "", 0).Err())
		w.expect("orphans")
		w.ok(c.Strays(w.ctx, func(keys []string) error { return c.Unlink(w.ctx, keys) }))
		if report := w.expect(); report.Stores[0].Entries != 10 {
			w.Errorf("after removing the orphans: %+v", report.Stores)
		}
	},
	"orphaned chunks": func(w fixture) {
		c := w.open(layout.Blob)
		w.ok(w.rdb.Set(w.ctx, c.Name.Key(w.load(c, 1, nil).Current.Tag, "0,ABANDONED234,0"), "x", 0).Err())
		w.expect("orphaned-chunks")
		w.ok(c.Maintain(w.ctx, store.Move{}))
		w.expect()
	},
	"no manifest": func(w fixture) {
		c := w.open(layout.Map)
		w.load(c, 10, nil)
		w.ok(w.rdb.Del(w.ctx, c.Name.Manifest()).Err())
		w.expect("no-manifest")
	},
	"damaged": func(w fixture) {
		c := w.open(layout.Map)
		w.ok(w.rdb.Set(w.ctx, c.Name.Shard(w.load(c, 10, nil).Current.Tag, 1), "x", 0).Err())
		w.expect("damaged")
	},
	"eviction of all keys": func(w fixture) {
		w.configure("maxmemory-policy", "allkeys-lru")
		w.expect("eviction")
	},
	"eviction of keys that expire": func(w fixture) {
		w.configure("maxmemory-policy", "volatile-lru")
		w.open(layout.Map)
		w.expect()
		w.open(layout.Blob, func(spec *layout.Collection) { spec.TTL = time.Hour })
		w.expect("eviction")
	},
	"entries that expire and cannot be evicted": func(w fixture) {
		w.load(w.open(layout.Map, withTTL), 10, nil)
		w.expect()
		w.configure("maxmemory-policy", "volatile-lru")
		if f := w.expect("not-evictable").Findings[0]; f.Subject != "map" || !strings.Contains(f.Problem, "OOM") {
			w.Errorf("finding = %+v", f)
		}
	},
	"encoding limit": func(w fixture) {
		w.configure("hash-max-listpack-entries", "128")
		w.expect("encoding-limit")
	},
	"memory": func(w fixture) {
		w.configure("maxmemory", "100000")
		w.expect("memory")
	},
}

func TestEachPlantedFaultIsFound(t *testing.T) {
	for name, plant := range faults {
		t.Run(name, func(t *testing.T) {
			redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) { plant(fixture{t, t.Context(), rdb}) })
		})
	}
}

func TestItSaysWhatItCouldNotCheck(t *testing.T) {
	w := fixture{t, t.Context(), redistest.Start(t).Client()}
	w.load(w.open(layout.Map), 10, nil)
	w.ok(w.rdb.Do(w.ctx, "acl", "setuser", "default", "-@dangerous").Err())
	unchecked := strings.Join(w.expect().Unchecked, "\n")
	for _, what := range []string{"encoding limits", "eviction policy", "memory in use"} {
		if !strings.Contains(unchecked, what) {
			t.Errorf("%q is not among the unchecked:\n%s", what, unchecked)
		}
	}
}

func TestItGoesOnPastACollectionThatItMayNotRead(t *testing.T) {
	w := fixture{t, t.Context(), redistest.Start(t).Client()}
	w.load(w.open(layout.Map), 10, nil)
	w.load(w.open(layout.Set), 10, nil)
	w.ok(w.rdb.Do(w.ctx, "acl", "setuser", "default", "resetkeys", "~set:*").Err())
	report := w.expect()
	if len(report.Stores) != 1 || len(report.Unchecked) != 1 || !strings.HasPrefix(report.Unchecked[0], "map: ") {
		t.Errorf("it examined %+v, and not %q", report.Stores, report.Unchecked)
	}
}

func TestItsRemediesNeedNoConfig(t *testing.T) {
	w := fixture{t, t.Context(), redistest.Start(t, "--maxmemory-policy", "volatile-lru").Client()}
	w.load(w.open(layout.Map, withTTL), 10, nil)
	w.open(layout.Blob, func(spec *layout.Collection) { spec.TTL = time.Hour })
	w.ok(w.rdb.ConfigSet(w.ctx, "maxmemory", "100000").Err())
	w.ok(w.rdb.Do(w.ctx, "acl", "setuser", "default", "-config").Err())
	for _, f := range w.expect("eviction", "memory", "not-evictable").Findings {
		if strings.Contains(f.Remedy, "CONFIG") || !strings.Contains(f.Remedy, "managed service") {
			t.Errorf("the remedy of %s is %q", f.Code, f.Remedy)
		}
		if f.Code == "eviction" && !strings.Contains(f.Problem, "blob") {
			t.Errorf("the problem is %q, which names no collection", f.Problem)
		}
	}
}

// TestAVolatilePolicyDoesWhatTheFindingsSay fills a server that evicts only keys with an expiry.
func TestAVolatilePolicyDoesWhatTheFindingsSay(t *testing.T) {
	w := fixture{t, t.Context(), redistest.Start(t, "--maxmemory-policy", "volatile-lru").Client()}
	entries := w.open(layout.Map, withTTL)
	blobs := w.openWith(store.Options{}, layout.Blob, func(spec *layout.Collection) { spec.TTL = time.Hour })
	w.load(entries, 10, nil)
	w.load(blobs, 10, nil)
	w.ok(w.rdb.ConfigSet(w.ctx, "maxmemory", "1").Err())
	if err := entries.Put(w.ctx, []store.Entry{{Value: []byte{1}}})[0]; !wire.OutOfMemory(err) {
		t.Errorf("a write to the map gave %v", err)
	}
	for c, want := range map[*dynamic.Collection]int64{entries: 10, blobs: 0} {
		if stats, err := c.Stats(w.ctx); stats.Entries != want || err != nil {
			t.Errorf("the %s has %d entries, %v, want %d", c.Kind, stats.Entries, err, want)
		}
	}
}

func TestItGoesOnWithoutTime(t *testing.T) {
	w := fixture{t, t.Context(), redistest.Start(t).Client()}
	w.load(w.open(layout.Map, withTTL), 10, nil)
	w.load(w.open(layout.Set), 10, nil)
	w.ok(w.rdb.Do(w.ctx, "acl", "setuser", "default", "-time").Err())
	if report := w.expect("no-time"); len(report.Stores) != 1 || report.Stores[0].Name != "set" {
		t.Errorf("report = %+v", report)
	}
}
