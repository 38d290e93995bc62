package failures

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/google/uuid"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/internal/testkit/slow"
	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/runtime/shard"
)

const million = 1_000_000

func randomUUIDs(n int) []uuid.UUID {
	source := rand.NewChaCha8([32]byte{})
	keys := make([]uuid.UUID, n)
	for i := range keys {
		keys[i] = uuid.Must(uuid.NewRandomFromReader(source))
	}
	return keys
}

// expectMemoryOfMembers adds distinct keys to a new collection, and wants each to be new.
func expectMemoryOfMembers[K, Pin any, R interface {
	members[K]
	whole
}](t *testing.T, opener opener[R, Pin], keys []K, limit float64,
) (m R) {
	t.Helper()
	rdb := measurable(t)
	used := redistest.UsedMemory(t, rdb, func() {
		m = open(t, rdb, opener)
		added, err := m.AddMany(t.Context(), keys)
		if trues(added) != int64(len(keys)) || err != nil {
			t.Errorf("%d of %d keys were new, %v", trues(added), len(keys), err)
		}
	})
	expectMemory(t, used, int64(len(keys)), limit, m.Stats)
	return m
}

func TestMemoryOfAUnique(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	t.Run("64 bits", func(t *testing.T) { expectMemoryOfMembers(t, OpenGuests, randomUUIDs(million), 9.3) })
	t.Run("44 bits", func(t *testing.T) { expectMemoryOfMembers(t, OpenGlimpses, randomUUIDs(million), 5.0) })
}

func TestMemoryOfASet(t *testing.T) {
	t.Parallel()
	slow.Test(t)
	t.Run("dense ids", func(t *testing.T) { expectMemoryOfMembers(t, OpenMembers, ids(million, 1), 3.0) })
	t.Run("UUIDs", func(t *testing.T) {
		slow.Test(t)
		expectMemoryOfMembers(t, OpenTickets, randomUUIDs(million), 26)
	})
}

func TestUUIDsOfOneMillisecondAreAllCounted(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	keys := make([]uuid.UUID, million)
	for i := range keys { // Version 7 with a counter, so that only the last three bytes differ.
		binary.BigEndian.PutUint64(keys[i][:], 1_790_000_000_000<<16|0x7000)
		binary.BigEndian.PutUint64(keys[i][8:], 1<<63|uint64(i))
	}
	guests := expectMemoryOfMembers(t, OpenGuests, keys, 9.3)
	expectLen(t, guests, million)
	if estimate, err := guests.EstimateLen(t.Context()); math.Abs(float64(estimate)/million-1) > 0.03 || err != nil {
		t.Errorf("the estimate is %d, %v", estimate, err)
	}
}

func TestANarrowUniqueUndercountsAsDocumented(t *testing.T) {
	t.Parallel()
	const n, bits = 100_000, 24
	spec := &layout.Collection{Name: "Narrow", Prefix: "narrow", Capacity: n, Layout: &layout.Layout{
		Kind: layout.Unique, Version: 1, Key: "uint64", HashBits: bits,
	}}
	narrow, err := shard.OpenUnique(t.Context(), redistest.Start(t).Client(), spec, shard.IntKeys[uint64]())
	check(t, err)
	check(t, errOf(narrow.AddMany(t.Context(), ids(n, 1))))
	count, err := narrow.Len(t.Context())
	check(t, err)
	missed := float64(n - count)
	expected := n + (1<<bits)*math.Expm1(-float64(n)/(1<<bits))
	t.Logf("missed %.0f, expected %.1f", missed, expected)
	if math.Abs(missed-expected) > 4*math.Sqrt(expected) {
		t.Error("want them within four standard deviations")
	}
}

func TestMemoryOfAnHLL(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	rdb := measurable(t)
	sketch := open(t, rdb, OpenSketch)
	check(t, sketch.AddMany(t.Context(), randomUUIDs(million)))
	stats, err := sketch.Stats(t.Context())
	check(t, err)
	t.Logf("%+v", stats)
	if stats.Bytes > 15<<10 || math.Abs(float64(stats.Entries)/million-1) > 0.025 {
		t.Error("want a million within three standard errors, in at most 15 KiB")
	}
}

func TestMemoryOfABitmap(t *testing.T) {
	t.Parallel()
	// Shards are created whole, so a bit in each takes as much as every bit would.
	const users, stride = 80_000_000, 1000
	rdb := measurable(t)
	var flags *Flags
	used := redistest.UsedMemory(t, rdb, func() {
		flags = open(t, rdb, OpenFlags)
		check(t, flags.SetMany(t.Context(), each(append(ids(users/stride, stride), users-1), true)))
	})
	s, err := flags.Stats(t.Context())
	check(t, err)
	cost := float64(used) * 8 / users
	t.Logf("%.4f bits an id: %+v", cost, s)
	if cost < 1 || cost > 1.02 || s.Entries != users/stride+1 {
		t.Error("want every flag, and room for every id at 1 to 1.02 bits each")
	}
}
