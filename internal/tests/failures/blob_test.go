package failures

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"runtime"
	"testing"

	"github.com/cespare/xxhash/v2"
	"github.com/redis/go-redis/v9"
	"golang.org/x/sync/errgroup"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/internal/testkit/slow"
	"github.com/shardgen/shardgen/runtime/shard"
)

// scrapChunk is the chunk_size of Scraps.
const scrapChunk = 1 << 10

func noise(seed byte, size int64) io.Reader {
	return io.LimitReader(rand.NewChaCha8([32]byte{seed}), size)
}

func noiseBytes(seed byte, size int64) []byte {
	value, _ := io.ReadAll(noise(seed, size)) // Noise never fails.
	return value
}

func chunkKeys(t *testing.T, rdb redis.UniversalClient) []string {
	t.Helper()
	return keysLike(t, rdb, "*,*")
}

func expectScrap(t *testing.T, scraps *Scraps, key string, want []byte) {
	t.Helper()
	got, err := scraps.Get(t.Context(), key)
	check(t, err)
	size, err := scraps.Size(t.Context(), key)
	check(t, err)
	if !bytes.Equal(got, want) || size != int64(len(want)) {
		t.Fatalf("%s has %d bytes and the size %d, and is not the %d that were put", key, len(got), size, len(want))
	}
}

// heapWatch notes the size of the heap, garbage included, whenever it is written to.
type heapWatch struct{ peak uint64 }

func (w *heapWatch) Write(p []byte) (int, error) {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	w.peak = max(w.peak, stats.HeapAlloc)
	return len(p), nil
}

// stream gives move a writer, and returns the checksum of what it wrote and the heap's growth in MiB.
func stream(move func(io.Writer)) (sum uint64, heap float64) {
	var before, during heapWatch
	runtime.GC()
	runtime.GC() // The first only ages what pools hold.
	_, _ = before.Write(nil)
	hash := xxhash.New()
	move(io.MultiWriter(hash, &during))
	return hash.Sum64(), (float64(during.peak) - float64(before.peak)) / (1 << 20)
}

func TestMemoryOfALargeBlob(t *testing.T) {
	const chunkSize = 256 << 10
	size := slow.Size[int64](64<<20, 256<<20)
	ctx := t.Context()
	rdb := measurable(t)
	films := open(t, rdb, OpenFilms)
	var in uint64
	var heapIn float64
	used := redistest.UsedMemory(t, rdb, func() {
		in, heapIn = stream(func(w io.Writer) { check(t, films.Put(ctx, "film", io.TeeReader(noise(1, size), w))) })
	})
	out, heapOut := stream(func(w io.Writer) {
		if n, err := films.CopyTo(ctx, "film", w); n != size || err != nil {
			t.Errorf("copied %d bytes, %v", n, err)
		}
	})
	var longest int64
	chunks := chunkKeys(t, rdb)
	for _, key := range chunks {
		longest = max(longest, rdb.StrLen(ctx, key).Val())
	}
	t.Logf("%.1f MiB of heap in and %.1f out; %d chunks of up to %d bytes take %.4f times the value",
		heapIn, heapOut, len(chunks), longest, float64(used)/float64(size))
	if in != out || max(heapIn, heapOut) >= 32 || longest > chunkSize || int64(len(chunks)) < size/chunkSize || used > size*101/100 {
		t.Errorf("put %x and got %x; want under 32 MiB of heap, no chunk over %d bytes, and 1%% of overhead", in, out, chunkSize)
	}
}

func TestBlobSizesAroundAChunk(t *testing.T) {
	t.Parallel()
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		scraps := open(t, rdb, OpenScraps)
		// A chunk holds a little less than its size of the value, so every size near it is tried.
		sizes := []int64{0, 1, 256*(scrapChunk-40) - 1, 256 * (scrapChunk - 40), 256*(scrapChunk-40) + 1}
		for size := int64(scrapChunk - 48); size <= scrapChunk+1; size++ {
			sizes = append(sizes, size)
		}
		for _, size := range sizes {
			check(t, scraps.Put(t.Context(), fmt.Sprint(size), noise(2, size)))
			expectScrap(t, scraps, fmt.Sprint(size), noiseBytes(2, size))
		}
	})
}

func TestABlobSpreadsOverEveryMaster(t *testing.T) {
	t.Parallel()
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		scraps := open(t, rdb, OpenScraps)
		check(t, scraps.Put(t.Context(), "{one}", noise(3, 600*scrapChunk)))
		expectScrap(t, scraps, "{one}", noiseBytes(3, 600*scrapChunk))
		check(t, redistest.EachMaster(t.Context(), rdb, func(ctx context.Context, node *redis.Client) error {
			keys, err := node.Keys(ctx, "*,*").Result()
			t.Logf("a master has %d chunks", len(keys))
			if len(keys) < 120 {
				t.Error("want at least a fifth of them")
			}
			return err
		}))
	})
}

func TestAReaderGetsAllOfOneVersion(t *testing.T) {
	t.Parallel()
	// A version's first byte says what the rest must be.
	version := func(n byte) []byte { return append([]byte{n}, noiseBytes(n, 5000+300*int64(n))...) }
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		ctx := t.Context()
		scraps := open(t, rdb, OpenScraps)
		check(t, scraps.Put(ctx, "raced", bytes.NewReader(version(0))))
		var group errgroup.Group
		group.SetLimit(8)
		for n := range byte(120) {
			group.Go(func() error { return scraps.Put(ctx, "raced", bytes.NewReader(version(n))) })
			group.Go(func() error {
				got, err := scraps.Get(ctx, "raced")
				if err == nil && (len(got) == 0 || !bytes.Equal(got, version(got[0]))) {
					err = fmt.Errorf("read %d bytes that are no version", len(got))
				}
				return err
			})
		}
		check(t, group.Wait())
	})
}

func TestGetStartsAgainWhenItsVersionGoes(t *testing.T) {
	t.Parallel()
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		ctx := t.Context()
		proxy := redistest.NewProxy(t)
		writer, reader := open(t, rdb, OpenScraps), open(t, proxy.Client(rdb), OpenScraps)
		check(t, writer.Put(ctx, "k", noise(1, 5000)))
		old := chunkKeys(t, rdb)
		head := proxy.Hold(redistest.Named("EVAL_RO", "EVALSHA_RO"))
		var group errgroup.Group
		var got []byte
		group.Go(func() (err error) {
			got, err = reader.Get(ctx, "k")
			return err
		})
		<-head.Applied()
		check(t, writer.Put(ctx, "k", noise(2, 7000)))
		check(t, rdb.Del(ctx, old[2]).Err()) // as the end of the grace period would
		head.Release()
		check(t, group.Wait())
		if !bytes.Equal(got, noiseBytes(2, 7000)) {
			t.Errorf("read %d bytes that are not the new version", len(got))
		}
	})
}

func TestADamagedChunkIsCorrupt(t *testing.T) {
	t.Parallel()
	damages := []damage{
		{"deleted", `redis.call('DEL', KEYS[1])`},
		{"one bit", `redis.call('SETBIT', KEYS[1], 9, 1 - redis.call('GETBIT', KEYS[1], 9))`},
		{"cut short", `redis.call('SET', KEYS[1], redis.call('GETRANGE', KEYS[1], 0, -2))`},
		{"longer", `redis.call('APPEND', KEYS[1], 'x')`},
		{"another chunk", `redis.call('SET', KEYS[1], ARGV[1])`},
		{"a list", toList},
	}
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		ctx := t.Context()
		scraps := open(t, rdb, OpenScraps)
		value := noiseBytes(4, 3500)
		for _, d := range damages {
			for i := range 4 {
				check(t, scraps.Clear(ctx))
				check(t, scraps.Put(ctx, "k", bytes.NewReader(value)))
				chunks := chunkKeys(t, rdb)
				check(t, rdb.Eval(ctx, d.lua+" return 1", chunks[i:i+1], rdb.Get(ctx, chunks[(i+1)%4]).Val()).Err())
				got, err := scraps.Get(ctx, "k")
				var copied bytes.Buffer
				_, copyErr := scraps.CopyTo(ctx, "k", &copied)
				if got != nil || !errors.Is(err, shard.ErrCorrupt) || !errors.Is(copyErr, shard.ErrCorrupt) || !bytes.HasPrefix(value, copied.Bytes()) {
					t.Errorf("chunk %d, %s: got %d bytes, %v, and copied %d, %v", i, d.name, len(got), err, copied.Len(), copyErr)
				}
			}
		}
	})
}
