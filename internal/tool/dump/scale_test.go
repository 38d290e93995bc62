package dump

import (
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/internal/testkit/slow"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/internal/wire"
)

// A shape is a collection whose size can be multiplied.
type shape struct {
	name, settings string // In the settings, N is the number of entries.
	entries, size  int
	partitions     bool // It grows by partitions of ten entries.
	longValue      bool // It grows by the length of its values.
}

var shapes = []shape{
	{name: "map", settings: "kind: map, key: uint32, value: {type: bytes, max: 800}, capacity: N", entries: 10_000, size: 200},
	{name: "partitions", settings: "kind: map, key: uint32, value: uint32, partition: {tenant: uint32}, capacity: 10", entries: 2000, size: 4, partitions: true},
	{name: "objects", settings: "kind: object, key: uint32, value: Item", entries: 1000, size: 4},
	{name: "blob", settings: "kind: blob, key: uint32", entries: 1, size: 3 << 20, longValue: true},
	{name: "list", settings: "kind: list, value: {type: bytes, max: 200}", entries: 10_000, size: 200},
	{name: "array", settings: "kind: array, key: uint32, value: {type: bytes, size: 100}, capacity: N", entries: 20_000, size: 100},
	{name: "unique", settings: "kind: unique, key: uint32, capacity: N", entries: 30_000, size: 4},
}

func (s shape) create(t testing.TB, rdb *redis.Client, times int) *dynamic.Collection {
	must(t, rdb.FlushAll(t.Context()).Err())
	if s.longValue {
		s.size *= times
	} else {
		s.entries *= times
	}
	c := create(t, rdb, strings.Replace(s.settings, "N", strconv.Itoa(s.entries), 1))
	if !s.partitions {
		fill(t, c, s.entries, s.size)
		return c
	}
	for n := range s.entries / 10 {
		fill(t, c.In(tenant(n)), 10, s.size)
	}
	return c
}

// dumpAndRestore goes through a file, so that the dump is not in memory.
func dumpAndRestore(t testing.TB, rdb *redis.Client, dir string) {
	file, err := os.Create(filepath.Join(dir, "dump"))
	must(t, err)
	defer file.Close()
	_, err = Write(t.Context(), open(t, rdb, original).Store, file)
	must(t, err)
	_, err = Restore(t.Context(), wire.Wrap(rdb), restored, func(string) (io.Reader, error) {
		_, err := file.Seek(0, io.SeekStart)
		return file, err
	})
	must(t, err)
}

// A cost stands for time and memory, in figures that do not depend on the machine's load.
type cost struct{ commands, allocated, peakHeap float64 }

func costOf(t *testing.T, srv *redistest.Server) (c cost) {
	liveHeap := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc)
	}
	rdb := srv.Client()
	base := liveHeap()
	var mu sync.Mutex
	trips := 0
	rdb.AddHook(redistest.Hook(func(commands []redis.Cmder, send func() error) error {
		err := send()
		mu.Lock()
		defer mu.Unlock()
		c.commands += float64(len(commands))
		trips++
		if trips%(1+trips/16) == 0 {
			c.peakHeap = max(c.peakHeap, liveHeap()-base)
		}
		return err
	}))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	dumpAndRestore(t, rdb, t.TempDir())
	runtime.ReadMemStats(&after)
	c.allocated = float64(after.TotalAlloc - before.TotalAlloc)
	return c
}

// This test is not parallel, since it measures the heap.
func TestTenTimesTheSizeCostsAtMostTenTimesAsMuch(t *testing.T) {
	slow.Test(t)
	srv := redistest.Start(t)
	for _, s := range shapes {
		s.create(t, srv.Client(), 1)
		small := costOf(t, srv)
		c := s.create(t, srv.Client(), 10)
		large := costOf(t, srv)
		t.Logf("%s: from %.0f to %.0f", s.name, small, large)

		// The number of shards is a power of two, so it grows by 8 or by 16.
		const mostHeap = 12 << 20
		if large.commands > 17*small.commands || large.allocated > 12*small.allocated || large.peakHeap > mostHeap {
			t.Errorf("%s: ten times the size takes the cost from %+v to %+v", s.name, small, large)
		}
		got, err := open(t, srv.Client(), restored).Stats(t.Context())
		must(t, err)
		want, err := c.Stats(t.Context())
		must(t, err)
		if got.Entries != want.Entries || got.Partitions != want.Partitions || got.Promoted > 0 || got.Bytes > want.Bytes*101/100 {
			t.Errorf("%s: the copy has %+v, and the source %+v", s.name, got, want)
		}
	}
}

// BenchmarkTenfold reports how many times as long a dump and a restore take at ten times the size.
func BenchmarkTenfold(b *testing.B) {
	rdb := redistest.Start(b).Client()
	for _, s := range shapes {
		b.Run(s.name, func(b *testing.B) {
			took := map[int]time.Duration{}
			for b.Loop() {
				for _, times := range []int{1, 10} {
					s.create(b, rdb, times)
					began := time.Now()
					dumpAndRestore(b, rdb, b.TempDir())
					took[times] += time.Since(began)
				}
			}
			b.ReportMetric(float64(took[10])/float64(took[1]), "times")
			b.ReportMetric(took[10].Seconds()/float64(b.N), "s/large")
		})
	}
}
