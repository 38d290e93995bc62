package failures

import (
	"context"
	"encoding/binary"
	"fmt"
	"iter"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/uuid"
	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/internal/testkit/slow"
	"github.com/shardgen/shardgen/runtime/shard"
)

// measurable starts a server without a slow log, whose size would depend on how busy the machine is.
func measurable(t *testing.T) *redis.Client {
	t.Helper()
	return redistest.Start(t, "--slowlog-log-slower-than", "-1").Client()
}

func expectMemory(t *testing.T, used, entries int64, limit float64, stats func(context.Context) (shard.Stats, error)) {
	t.Helper()
	s, err := stats(t.Context())
	check(t, err)
	cost := float64(used) / float64(entries)
	t.Logf("%.3f bytes an entry: %+v", cost, s)
	if cost > limit || s.Entries != entries || s.Promoted != 0 {
		t.Errorf("want %d entries in compact shards, at no more than %.2f bytes each", entries, limit)
	}
}

func TestMemoryOfDenseIDs(t *testing.T) {
	t.Parallel()
	slow.Test(t)
	const entries = 1_000_000
	rdb := measurable(t)
	var scores *Scores
	used := redistest.UsedMemory(t, rdb, func() {
		scores = open(t, rdb, OpenScores)
		random := rand.New(rand.NewPCG(1, 1))
		check(t, scores.SetMany(t.Context(), func(yield func(uint64, uint32) bool) {
			for id := uint64(0); id < entries && yield(id, random.Uint32N(1<<24)); {
				id++
			}
		}))
	})
	expectMemory(t, used, entries, 9.0, scores.Stats)
}

func TestMemoryOfTwoByteRecords(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	// Runs of ids arrive in a random order. Single ids would show no more, and take ten times as long.
	const entries, run = 8_000_000, 32
	rdb := measurable(t)
	var visits *Visits
	used := redistest.UsedMemory(t, rdb, func() {
		visits = open(t, rdb, OpenVisits)
		check(t, visits.SetMany(t.Context(), func(yield func(uint64, Visit) bool) {
			for _, start := range rand.New(rand.NewPCG(2, 2)).Perm(entries / run) {
				for i := range run {
					if !yield(uint64(start*run+i), Visit{Country: CountryMX, Count: uint8(i)}) {
						return
					}
				}
			}
		}))
	})
	expectMemory(t, used, entries, 2.02, visits.Stats)
}

type filled[K any] interface {
	SetMany(context.Context, iter.Seq2[K, uint32]) error
	Stats(context.Context) (shard.Stats, error)
}

// fillToCapacity asks the server itself for each shard's encoding.
func fillToCapacity[K any](t *testing.T, rdb redis.UniversalClient, m filled[K], pattern string, key func(i uint64) K) {
	t.Helper()
	const capacity = 49_152
	keys := make([]K, capacity)
	for i := range keys {
		keys[i] = key(uint64(i))
	}
	check(t, m.SetMany(t.Context(), each(keys, uint32(1<<24-1))))
	stats, err := m.Stats(t.Context())
	check(t, err)
	shards := shardKeys(t, rdb, pattern)
	if stats.Entries != capacity || stats.Capacity != capacity || stats.Promoted != 0 || len(shards) != 256 {
		t.Errorf("%s has %d shards and %+v", pattern, len(shards), stats)
	}
	for _, name := range shards {
		if encoding := rdb.ObjectEncoding(t.Context(), name).Val(); encoding != "listpack" {
			t.Fatalf("%s is a %s", name, encoding)
		}
	}
}

func TestShardsStayCompactAtCapacity(t *testing.T) {
	t.Parallel()
	const epoch = 1_790_000_000_000 // in milliseconds
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		random := rand.New(rand.NewPCG(3, 3))
		for name, key := range map[string]func(uint64) uint64{
			"dense":       func(i uint64) uint64 { return i },
			"stride-256":  func(i uint64) uint64 { return i << 8 },
			"stride-1000": func(i uint64) uint64 { return i * 1000 },
			"top-bits":    func(i uint64) uint64 { return i << 48 },
			"random":      func(uint64) uint64 { return random.Uint64() },
			"snowflake":   func(i uint64) uint64 { return (epoch+i/3)<<22 | 7<<12 | i%3 },
		} {
			t.Run(name, func(t *testing.T) {
				if name != "snowflake" {
					slow.Test(t)
				}
				fillToCapacity(t, rdb, open(t, rdb, OpenNumbers, shard.WithNamespace(name)), name+":numbers", key)
			})
		}
		fillToCapacity(t, rdb, open(t, rdb, OpenDevices), "devices", func(i uint64) (id uuid.UUID) {
			binary.BigEndian.PutUint64(id[:], (epoch+i)<<16|0x7000)
			return id
		})
		fillToCapacity(t, rdb, open(t, rdb, OpenWords), "words", func(i uint64) string {
			word := fmt.Sprint("user:", i)
			switch {
			case i%10_000 == 0:
				return word + strings.Repeat("x", 4000)
			case i%50 == 0:
				return word + strings.Repeat("x", int(i/50%100))
			}
			return word
		})
	})
}

func TestAFarRecordCostsOneShard(t *testing.T) {
	t.Parallel()
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		sent := redistest.Record(rdb)
		visits := open(t, rdb, OpenVisits)
		check(t, visits.Set(t.Context(), 749_999_999, Visit{Country: CountryCA}))
		shards := shardKeys(t, rdb, "visits")
		if len(shards) != 1 || rdb.MemoryUsage(t.Context(), shards[0]).Val() > 65<<10 {
			t.Fatalf("the shards are %q, want one of at most 64 KiB", shards)
		}
		sent.Take()
		counts, err := visits.CountByCountry(t.Context())
		check(t, err)
		var visited []string
		for _, arg := range slices.Concat(sent.Take()...) {
			if strings.HasPrefix(arg, "visits:") && !strings.HasSuffix(arg, ":dir") && !strings.HasSuffix(arg, ":manifest") {
				visited = append(visited, arg)
			}
		}
		if len(counts) != 1 || counts[CountryCA] != 1 || !slices.Equal(visited, shards) {
			t.Errorf("counted %v in %q, want one CA in %q", counts, visited, shards)
		}
	})
}
