package plan_test

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/engine/buckets"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/internal/testkit/slow"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/internal/tool/transfer"
	"github.com/shardgen/shardgen/internal/wire"
	"github.com/shardgen/shardgen/runtime/layout"
)

// A workload is a collection and its entries.
type workload struct {
	name, settings string
	entries        int // the fewest that give a steady measurement
	header         string
	columns        []column
}

func documents(name string, entries, mean int, more string) workload {
	settings := fmt.Sprintf("kind: map, key: uuid, value: {type: string, max: %d}%s", mean*3/2, more)
	return workload{name, settings, entries, "id,value", []column{randomUUID, letters(mean/2, mean*3/2)}}
}

var workloads = []workload{
	{"dense ids", "kind: map, key: uint32, value: uint24", 45_000, "id,value", []column{rowNumber, randomBits(24)}},
	{"a third of the ids", "kind: map, key: uint32, value: uint24", 45_000, "id,value", []column{everyThird, randomBits(24)}},
	{"random ids", "kind: map, key: uint64, value: uint64", 15_000, "id,value", []column{randomBits(64), randomBits(64)}},
	{"cities", "kind: map, key: uint32, value: City", 15_000, "id,name,admin,country", []column{randomBits(24), letters(3, 16), letters(2, 3), letters(2, 2)}},
	{"set", "kind: set, key: uuid", 15_000, "id", []column{randomUUID}},
	{"text keys", "kind: map, key: string, value: uint16, ttl: 1h", 10_000, "id,value", []column{letters(12, 70), randomBits(16)}},
	documents("100 bytes", 8000, 100, ""),
	documents("300 bytes", 8000, 300, ""),
	documents("300 bytes with ttl", 8000, 300, ", ttl: 1h"),
	documents("1000 bytes", 3000, 1000, ""),
	documents("16 KiB", 400, 16<<10*2/3, ""),
	documents("256 KiB", 40, 256<<10*2/3, ""),
}

func TestThePlanIsWithinFivePercentOfAnImport(t *testing.T) {
	t.Parallel()
	for _, w := range workloads {
		t.Run(w.name, func(t *testing.T) {
			t.Parallel()
			newScale(t, w, layout.Buckets, w.entries).compareImport()
		})
	}
}

// The capacities put the shards on either side of the allocator's size classes.
func TestThePlanHoldsForOtherCapacitiesAndStorages(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	for _, w := range workloads {
		for _, times := range []float64{1.15, 1.6} {
			t.Run(fmt.Sprint(w.name, " times ", times), func(t *testing.T) {
				t.Parallel()
				newScale(t, w, layout.Buckets, int(times*float64(w.entries))).compareImport()
			})
		}
		if slices.Contains([]string{"dense ids", "cities", "set", "text keys", "300 bytes", "16 KiB"}, w.name) {
			t.Run(w.name+" on hashes", func(t *testing.T) {
				t.Parallel()
				newScale(t, w, layout.Hashes, w.entries).compareImport()
			})
		}
	}
}

func TestThePlanHoldsForSingleWritesAndMoves(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	for _, w := range workloads {
		if !slices.Contains([]string{"cities", "300 bytes", "16 KiB"}, w.name) {
			continue
		}
		t.Run(w.name, func(t *testing.T) {
			t.Parallel()
			s := newScale(t, w, layout.Buckets, w.entries)
			planned := planOf(t, s.spec, s.rows).Sample
			s.compare("after single writes", planned.SingleWrites, s.measure(s.writeSingly))
			s.compare("after a move", planned.Moved, s.measure(s.move))
		})
	}
}

// A scale weighs a workload on a server of its own.
type scale struct {
	*testing.T
	rdb  *redis.Client
	spec *layout.Collection
	rows []string
}

func newScale(t *testing.T, w workload, storage layout.Storage, entries int) scale {
	server := redistest.Start(t, "--slowlog-log-slower-than", "-1")
	rdb := redis.NewClient(&redis.Options{Addr: server.Addr, ReadTimeout: time.Minute}) // A batch takes long on a loaded machine.
	t.Cleanup(func() { check(t, rdb.Close()) })
	spec := declare(t, fmt.Sprintf("%s, storage: %s, capacity: %d", w.settings, storage, entries))
	return scale{t, rdb, spec, rowsOf(w.header, entries, w.columns...)}
}

func (s scale) compareImport() {
	measured := s.measure(s.load)
	s.compare("with every row as the sample", planOf(s.T, s.spec, s.rows).Sample.Bytes, measured)
	// Long values are so few that the luck of the first rows counts.
	if len(s.rows) > 2000 {
		s.compare("from the first quarter of the rows", planOf(s.T, s.spec, s.rows[:len(s.rows)/4]).Planned.Bytes, measured)
	}
}

func (s scale) compare(what string, planned, measured int64) {
	off := 100 * (float64(planned)/float64(measured) - 1)
	s.Logf("on %s, %s: planned %d bytes, measured %d: %+.1f%%", cmp.Or(s.spec.Storage, layout.Hashes), what, planned, measured, off)
	if math.Abs(off) > 5 {
		s.Error("want the plan within 5%")
	}
}

// measure returns the memory that write leaves in use. A server keeps the scripts that it has run, however much
// data there is, so it counts what deleting the data frees.
func (s scale) measure(write func(*dynamic.Collection)) int64 {
	c, err := dynamic.OpenSpec(s.Context(), wire.Wrap(s.rdb), s.spec, store.Options{Grace: grace})
	check(s.T, err)
	write(c)
	return -redistest.UsedMemory(s.T, s.rdb, func() { check(s.T, s.rdb.Do(s.Context(), "flushall", "sync").Err()) })
}

const grace = 500 * time.Millisecond

func (s scale) open(c *dynamic.Collection) *transfer.Reader {
	reader, err := transfer.Open(fileOf(s.rows), "rows", c.EntryType, transfer.Options{})
	check(s.T, err)
	return reader
}

func (s scale) load(c *dynamic.Collection) {
	result, err := transfer.Load(s.Context(), c, s.open(c), 0)
	if err != nil || result.Bad > 0 {
		s.Fatal(err, result.Faults)
	}
}

// writeSingly writes too few entries at a time to replace a shard.
func (s scale) writeSingly(c *dynamic.Collection) {
	var entries []store.Entry
	for e, err := range s.open(c).Entries() {
		check(s.T, err)
		entries = append(entries, e)
	}
	for few := range slices.Chunk(entries, buckets.LeastBulk-1) {
		check(s.T, c.Put(s.Context(), few)[0])
	}
}

func (s scale) move(c *dynamic.Collection) {
	check(s.T, c.Reshard(s.Context(), store.Move{Capacity: s.spec.Capacity / 2}))
	s.load(c)
	check(s.T, c.Reshard(s.Context(), store.Move{Capacity: s.spec.Capacity}))
	time.Sleep(2 * grace)
	check(s.T, c.Maintain(s.Context(), store.Move{}))
}
