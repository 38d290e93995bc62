package failures

import (
	"context"
	"flag"
	"math/rand/v2"
	"runtime"
	"runtime/metrics"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/runtime/shard"
)

var reshardEntries = flag.Int64("reshard-entries", 5_000_000, "the entries that BenchmarkReshard moves")

// BenchmarkReshard moves a map to four times its shards at full speed, and then back under a rate
// limit beside another client. Run it with -benchtime 1x. It reports:
//
//   - entries/s at full speed.
//   - peak/rest-memory: the greatest used_memory at full speed, over the larger of that before the
//     move and that after the sweep.
//   - heap-MiB: the greatest heap of this process at full speed, garbage included.
//   - p99/idle-p99: the other client's 99th percentile under the rate limit, over that just before.
func BenchmarkReshard(b *testing.B) {
	for b.Loop() {
		r := newReshardBench(b, *reshardEntries)
		r.atFullSpeed()
		r.besideTraffic()
		if n, err := r.mover.Len(b.Context()); err != nil || n != r.entries {
			b.Fatalf("Len = %d, %v; want %d", n, err, r.entries)
		}
	}
	b.ReportMetric(0, "ns/op")
}

const (
	benchGrace = 4 * time.Second
	idlePeriod = 5 * time.Second
	gentleRate = 100_000
)

type reshardBench struct {
	*testing.B
	entries     int64
	admin       *redis.Client
	mover, user *Scores // each with a client of its own
}

func newReshardBench(b *testing.B, entries int64) reshardBench {
	server := redistest.Start(b)
	r := reshardBench{B: b, entries: entries, admin: server.Client()}
	for _, repository := range []**Scores{&r.mover, &r.user} {
		var err error
		*repository, err = OpenScores(b.Context(), server.Client(), ScoresV1, shard.WithGracePeriod(benchGrace))
		r.ok(err)
	}
	r.ok(r.mover.Reshard(b.Context(), shard.Capacity(entries)))
	r.ok(r.mover.SetMany(b.Context(), func(yield func(uint64, uint32) bool) {
		for id := uint64(0); id < uint64(entries) && yield(id, rand.Uint32N(1<<24)); {
			id++
		}
	}))
	r.sweep()
	return r
}

func (r reshardBench) atFullSpeed() {
	runtime.GC()
	before := r.usedMemory()
	peak, heap := before, []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	var peakHeap uint64
	took := r.during(r.reshard(shard.Capacity(4*r.entries)), 5*time.Millisecond, func() {
		metrics.Read(heap)
		peak, peakHeap = max(peak, r.usedMemory()), max(peakHeap, heap[0].Value.Uint64())
	})
	peak = max(peak, r.usedMemory())
	r.sweep()
	r.ReportMetric(float64(r.entries)/took.Seconds(), "entries/s")
	r.ReportMetric(peak/max(before, r.usedMemory()), "peak/rest-memory")
	r.ReportMetric(float64(peakHeap)/(1<<20), "heap-MiB")
}

func (r reshardBench) besideTraffic() {
	idle := r.p99(func(context.Context) error {
		time.Sleep(idlePeriod)
		return nil
	})
	busy := r.p99(r.reshard(shard.Capacity(r.entries), shard.RateLimit(gentleRate)))
	r.ReportMetric(float64(idle.Microseconds()), "idle-p99-µs")
	r.ReportMetric(float64(busy.Microseconds()), "p99-µs")
	r.ReportMetric(float64(busy)/float64(idle), "p99/idle-p99")
}

// p99 times Get and Set in turn while work runs. They are spaced, since calls made back to back would
// fall mostly in the gaps between a move's steps, and hide the waits.
func (r reshardBench) p99(work func(context.Context) error) time.Duration {
	var times []time.Duration
	r.during(work, time.Millisecond, func() {
		id := rand.Uint64N(uint64(r.entries))
		began := time.Now()
		if len(times)%2 == 0 {
			r.ok(errOf(r.user.Get(r.Context(), id)))
		} else {
			r.ok(r.user.Set(r.Context(), id, rand.Uint32N(1<<24)))
		}
		times = append(times, time.Since(began))
	})
	slices.Sort(times)
	return times[len(times)*99/100]
}

// during calls sample, with pauses, until work ends, and returns how long that ran.
func (r reshardBench) during(work func(context.Context) error, pause time.Duration, sample func()) (took time.Duration) {
	done := make(chan error, 1)
	go func() {
		began := time.Now()
		err := work(r.Context())
		took = time.Since(began)
		done <- err
	}()
	for {
		sample()
		select {
		case err := <-done:
			r.ok(err)
			return took
		case <-time.After(pause):
		}
	}
}

func (r reshardBench) reshard(options ...shard.MoveOption) func(context.Context) error {
	return func(ctx context.Context) error { return r.mover.Reshard(ctx, options...) }
}

// sweep removes the tombstones of the last move.
func (r reshardBench) sweep() {
	time.Sleep(benchGrace + 10*time.Millisecond)
	r.ok(r.mover.Maintain(r.Context()))
}

func (r reshardBench) usedMemory() float64 {
	info := r.admin.InfoMap(r.Context(), "memory")
	r.ok(info.Err())
	used, err := strconv.ParseFloat(info.Item("Memory", "used_memory"), 64)
	r.ok(err)
	return used
}

func (r reshardBench) ok(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}
