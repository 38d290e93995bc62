package doctor_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/shardgen/shardgen/internal/cli"
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/internal/tool/doctor"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/runtime/layout"
)

// A clinic is a server of its own, on which remedies are followed.
type clinic struct {
	fixture
	url string
}

// open is like [fixture.open], with a grace period that outlasts any reply of a loaded machine.
func (w clinic) open(kind layout.Kind, change ...func(*layout.Collection)) *dynamic.Collection {
	return w.openWith(store.Options{Grace: 4 * time.Second}, kind, change...)
}

func onBuckets(spec *layout.Collection) { spec.Storage = layout.Buckets }

func byTenant(spec *layout.Collection) {
	spec.Layout.Partition = []layout.Part{{Name: "tenant", Type: "string"}}
}

func sized(capacity, shardSize int64) func(*layout.Collection) {
	return func(spec *layout.Collection) { spec.Capacity, spec.ShardSize = capacity, shardSize }
}

func ofBytes(longest int64) func(*layout.Collection) {
	return func(spec *layout.Collection) {
		spec.Layout.Value.Fields = []layout.Field{{ID: 1, Name: "value", Type: layout.Bytes, Max: longest}}
	}
}

// fill stores n values of some length, under scattered keys that keep accepts. Keep may be nil.
func (w clinic) fill(c *dynamic.Collection, n, length int, keep func(route.Geometry, keytype.Key) bool) {
	v, err := c.Root().View(w.ctx)
	w.ok(err)
	var entries []store.Entry
	for i := 0; len(entries) < n; i++ {
		if key := (keytype.Key{Int: route.Stream(1, i)}); keep == nil || keep(v.Current.Geometry, key) {
			entries = append(entries, store.Entry{Key: key, Value: slices.Repeat([]byte{'x'}, length)})
		}
	}
	const batchBytes = 256 << 10 // so that a loaded server answers in time
	for batch := range slices.Chunk(entries, 1+batchBytes/length) {
		for _, err := range c.Put(w.ctx, batch) {
			w.ok(err)
		}
	}
}

func inFirstShard(g route.Geometry, key keytype.Key) bool {
	return g.Range(0).Contains(g.Position(keytype.Of("uint64"), key))
}

func inFirstBucket(g route.Geometry, key keytype.Key) bool {
	return inFirstShard(g, key) && g.Bucket(keytype.Of("uint64"), key) == 0
}

func (w clinic) examine() *doctor.Report {
	whole := func(c *dynamic.Collection) (*dynamic.Collection, error) { return c, nil }
	report, err := doctor.Examine(w.ctx, w.rdb, doctor.Scope{Narrow: whole, Step: func(string) {}})
	w.ok(err)
	return report
}

// find returns the one finding or hint that has a code, or nil.
func (w clinic) find(code string) *doctor.Finding {
	report := w.examine()
	found := slices.DeleteFunc(append(report.Findings, report.Hints...), func(f doctor.Finding) bool { return f.Code != code })
	if len(found) > 1 {
		w.Fatalf("it repeats itself: %+v", found)
	}
	if len(found) == 0 {
		return nil
	}
	return &found[0]
}

var (
	commandIn = regexp.MustCompile(`(?:^|then )shardgen ([^;]+)`)
	shellWord = regexp.MustCompile(`(?:[^ ']|'[^']*')+`)
)

// follow runs the command in a finding's remedy, or in that of each of its partitions if those differ.
func (w clinic) follow(f doctor.Finding) {
	if strings.Contains(f.Remedy, "likewise") {
		for _, ofPartition := range f.Partitions {
			w.follow(ofPartition)
		}
		return
	}
	command := commandIn.FindStringSubmatch(f.Remedy)
	if command == nil {
		w.Fatalf("there is no command in %q", f.Remedy)
	}
	var args []string
	for _, word := range shellWord.FindAllString(command[1], -1) {
		args = append(args, strings.ReplaceAll(word, "'", ""))
	}
	var out strings.Builder
	if status := cli.Run(append(args, "--url", w.url), nil, &out, &out); status != 0 {
		w.Fatalf("%s: exit status %d\n%s", args, status, &out)
	}
}

// tenants calls fill for three partitions.
func tenants(c *dynamic.Collection, fill func(i int, partition *dynamic.Collection)) {
	for i := range 3 {
		fill(i, c.In([]store.Part{{Text: fmt.Sprint("shop, no. ", i)}}))
	}
}

func TestEveryRemedyClearsItsFinding(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		code, remedy string // a pattern for the remedy
		plant        func(w clinic)
	}{
		"values of 4 KB on hashes": {"promoted", `reshard map --storage=buckets$`, func(w clinic) {
			w.fill(w.open(layout.Map, ofBytes(4096), sized(300, 0)), 300, 4000, nil)
		}},
		"values of 4 KB in small shards": {"promoted", `--storage=buckets --shard-size=\d+$`, func(w clinic) {
			w.fill(w.open(layout.Map, ofBytes(4096), sized(384, 6)), 384, 4000, nil)
		}},
		"values of 4 KB for each tenant": {"promoted", `reshard map --storage=buckets$`, func(w clinic) {
			tenants(w.open(layout.Map, ofBytes(4096), sized(40, 0), byTenant), func(_ int, p *dynamic.Collection) { w.fill(p, 40, 4000, nil) })
		}},
		"too many small values on hashes": {"promoted", `^shardgen maintain map$`, func(w clinic) {
			w.fill(w.open(layout.Map, sized(100, 0)), 1500, 1, nil)
		}},
		"limits that were low": {"promoted", `at least hash-max-listpack-entries 512`, func(w clinic) {
			w.configure("hash-max-listpack-entries", "16")
			w.fill(w.open(layout.Map), 1500, 1, nil)
			w.configure("hash-max-listpack-entries", "512")
		}},
		"over capacity": {"over-capacity", `reshard map --capacity=600$`, func(w clinic) {
			w.fill(w.open(layout.Map, onBuckets, sized(200, 0)), 300, 1, nil)
		}},
		"tenants over capacity": {"over-capacity", `^shardgen maintain map$`, func(w clinic) {
			tenants(w.open(layout.Map, sized(10, 0), byTenant), func(i int, p *dynamic.Collection) { w.fill(p, 20+100*i, 1, nil) })
		}},
		"skew": {"skew", `reshard map --capacity=\d+$`, func(w clinic) {
			w.fill(w.open(layout.Map), 100, 1, inFirstShard)
		}},
		"skew in each tenant": {"skew", `--partition=tenant='shop, no. 0'; and likewise`, func(w clinic) {
			tenants(w.open(layout.Map, byTenant), func(i int, p *dynamic.Collection) { w.fill(p, 70+10*i, 1, inFirstShard) })
		}},
		"keys of one bucket": {"full-bucket", `reshard map --capacity=\d+`, func(w clinic) {
			w.fill(w.open(layout.Map, onBuckets), route.MaxBucketEntries*3/4, 1, inFirstBucket)
		}},
		"long values in one bucket": {"full-bucket", `reshard map --capacity=\d+`, func(w clinic) {
			const length = 200_000
			w.fill(w.open(layout.Map, onBuckets, ofBytes(length), sized(64, 0)), route.MaxBucketBytes*3/5/length, length, inFirstBucket)
		}},
		"buckets far over capacity": {"long-buckets", `reshard map --capacity=12000$`, func(w clinic) {
			w.fill(w.open(layout.Map, onBuckets, sized(10, 0)), 6000, 1, nil)
		}},
		"long values in large shards": {"long-buckets", `--capacity=2000 --shard-size=\d+; and set shard_size`, func(w clinic) {
			w.fill(w.open(layout.Map, onBuckets, ofBytes(6000), sized(2000, route.MaxBucketShardSize)), 2000, 6000, nil)
		}},
		"smaller on buckets": {"smaller-on-buckets", `reshard map --storage=buckets`, func(w clinic) {
			w.fill(w.open(layout.Map, ofBytes(1000), sized(1000, 0)), 1000, 250, nil)
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newClinic(t)
			c.plant(w)
			f := w.find(c.code)
			if f == nil || !regexp.MustCompile(c.remedy).MatchString(f.Remedy) {
				t.Fatalf("want a remedy like %s, got %+v", c.remedy, w.examine())
			}
			w.follow(*f)
			if again := w.find(c.code); again != nil {
				t.Errorf("after %s, it finds %+v", f.Remedy, again)
			}
		})
	}
}

func newClinic(t *testing.T) clinic {
	server := redistest.Start(t)
	return clinic{fixture{t, t.Context(), server.Client()}, "redis://" + server.Addr}
}

func TestNoReshardIsAdvisedForKeysThatItWouldNotSpread(t *testing.T) {
	t.Parallel()
	w := newClinic(t)
	w.fill(w.open(layout.Map, onBuckets), 500, 1, func(g route.Geometry, key keytype.Key) bool {
		g.Bits += 5
		return inFirstShard(g, key)
	})
	if f := w.find("skew"); f == nil || commandIn.MatchString(f.Remedy) {
		t.Errorf("got %+v", f)
	}
}

func TestBucketsNeedNoCompactEncoding(t *testing.T) {
	t.Parallel()
	w := newClinic(t)
	w.configure("hash-max-listpack-entries", "1")
	w.configure("hash-max-listpack-value", "1")
	w.configure("set-max-intset-entries", "1")
	w.fill(w.open(layout.Map, onBuckets, ofBytes(4096), sized(300, 0)), 300, 4000, nil)
	if report := w.expect(); len(report.Hints) > 0 || len(report.Unchecked) > 0 {
		t.Errorf("report = %+v", report)
	}
	w.open(layout.Set)
	w.expect("encoding-limit")
}

func TestADamagedBucketIsFound(t *testing.T) {
	t.Parallel()
	w := newClinic(t)
	c := w.open(layout.Map, onBuckets)
	w.ok(w.rdb.LSet(w.ctx, c.Name.Shard(w.load(c, 100, nil).Current.Tag, 0), 3, "foreign").Err())
	w.expect("damaged")
}

func TestTheHintIsNoFaultAndTellsTheSaving(t *testing.T) {
	t.Parallel()
	w := newClinic(t)
	w.fill(w.open(layout.Map, ofBytes(1000), sized(1000, 0)), 1000, 250, nil)
	before := w.expect()
	w.follow(before.Hints[0])
	saved := 100 - 100**w.examine().Stores[0].Bytes / *before.Stores[0].Bytes
	var told int64
	_, err := fmt.Sscanf(before.Hints[0].Problem, "it is on hashes, and would take about %d", &told)
	if err != nil || max(told-saved, saved-told) > 5 {
		t.Errorf("it saved %d%% after %q", saved, before.Hints[0].Problem)
	}
}
