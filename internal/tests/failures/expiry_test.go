package failures

import (
	"slices"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/runtime/shard"
)

// bookkeeping is the fields of a shard that are not entries: its marker and its time to sweep.
const bookkeeping = 2

func expectListpacks(t *testing.T, rdb redis.UniversalClient, prefix string, n int) {
	t.Helper()
	shards := shardKeys(t, rdb, prefix)
	if len(shards) != n {
		t.Fatalf("%s has %d shards, want %d", prefix, len(shards), n)
	}
	for _, key := range shards {
		if encoding := rdb.ObjectEncoding(t.Context(), key).Val(); encoding != "listpack" {
			t.Fatalf("%s is a %s", key, encoding)
		}
	}
}

// expectSessions wants every read to find just the live keys, of those from 0 to 4.
func expectSessions(t *testing.T, sessions *Sessions, live ...uint64) {
	t.Helper()
	ctx := t.Context()
	for key := range uint64(5) {
		has, err := sessions.Has(ctx, key)
		check(t, err)
		want := shard.ErrNotFound
		if slices.Contains(live, key) {
			want = nil
		}
		if wantError(t, "Get", errOf(sessions.Get(ctx, key)), want); has != (want == nil) {
			t.Errorf("Has(%d) is %t, and the live keys are %v", key, has, live)
		}
	}
	var all []uint64
	for _, e := range collect(t, sessions.All(ctx)) {
		all = append(all, e.Key)
	}
	n, err := sessions.Len(ctx)
	if slices.Sort(all); err != nil || n != int64(len(live)) || !slices.Equal(all, live) {
		t.Errorf("All gives %v and Len %d, %v, want %v", all, n, err, live)
	}
}

func TestEntriesOfOneShardExpireIndependently(t *testing.T) {
	const life = 600 * time.Millisecond
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		ctx, sessions := t.Context(), open(t, rdb, OpenSessions)
		expectWrites := func(absent, counted uint64, stored bool, sum uint32) {
			t.Helper()
			if ok, err := sessions.SetIfAbsent(ctx, absent, 1); ok != stored || err != nil {
				t.Errorf("SetIfAbsent gave %t, %v, want %t", ok, err, stored)
			}
			if n, err := sessions.Incr(ctx, counted, 1); n != sum || err != nil {
				t.Errorf("Incr gave %d, %v, want %d", n, err, sum)
			}
		}
		for key := range uint64(5) {
			check(t, sessions.SetFor(ctx, key, 10, life))
		}
		over := time.Now().Add(life + 20*time.Millisecond)
		check(t, sessions.Set(ctx, 0, 10)) // Set renews a deadline, while Incr and Update keep it.
		check(t, errOf(sessions.Update(ctx, 3, func(n *uint32) error { *n++; return nil })))
		expectWrites(1, 2, false, 11)
		expectSessions(t, sessions, 0, 1, 2, 3, 4)
		expectListpacks(t, rdb, "sessions", 2)
		for _, key := range shardKeys(t, rdb, "sessions") {
			if entries := rdb.HLen(ctx, key).Val() - bookkeeping; entries < 2 {
				t.Fatalf("%s has %d entries, so the one that lasts may have a shard to itself", key, entries)
			}
		}

		time.Sleep(time.Until(over))
		expectSessions(t, sessions, 0)
		expectWrites(1, 2, true, 1)
		expectWrites(0, 0, false, 11)
		expectSessions(t, sessions, 0, 1, 2)
		expectListpacks(t, rdb, "sessions", 2)
	})
}

func TestMemoryOfDeadlines(t *testing.T) {
	const entries = 49_152
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		cost := func(m filled[uint64]) float64 {
			check(t, m.SetMany(t.Context(), each(ids(entries, 1), uint32(1<<24-1))))
			stats, err := m.Stats(t.Context())
			if err != nil || stats.Entries != entries {
				t.Fatalf("the stats are %+v, %v", stats, err)
			}
			return float64(stats.Bytes) / entries
		}
		lasting, expiring := cost(open(t, rdb, OpenNumbers)), cost(open(t, rdb, OpenLeases))
		if t.Logf("%.2f bytes an entry with a deadline and %.2f without: %.2f more", expiring, lasting, expiring-lasting); expiring-lasting > 6 {
			t.Error("want at most 6 more")
		}
		expectListpacks(t, rdb, "leases", 256)
	})
}

func TestMemoryLevelsOffUnderChurn(t *testing.T) {
	// An entry is reclaimed within 9/8 of its life, so no more than six rounds are ever stored.
	const life, pause, rounds, batch = 80 * time.Millisecond, 20 * time.Millisecond, 24, 640
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		ctx, spec := t.Context(), *_Leases_spec
		spec.TTL, spec.Capacity = life, 6*batch // No schema can spell so short a life.
		leases, err := shard.OpenMap(ctx, rdb, &spec, shard.IntKeys[uint64](), _Leases_codec)
		check(t, err)
		var used []int64
		for keys := range slices.Chunk(ids(rounds*batch, 1), batch) {
			check(t, leases.SetMany(ctx, each(keys, uint32(1))))
			stats, err := leases.Stats(ctx)
			check(t, err)
			used = append(used, stats.Bytes)
			time.Sleep(pause)
		}
		if t.Logf("bytes after each round: %v", used); slices.Max(used) > 7*used[0] {
			t.Error("want no more than seven times the first")
		}
		time.Sleep(life)
		check(t, leases.Maintain(ctx))
		for _, key := range shardKeys(t, rdb, "leases") {
			if fields := rdb.HLen(ctx, key).Val(); fields > bookkeeping {
				t.Fatalf("after Maintain %s has %d fields, want no entries", key, fields)
			}
		}
	})
}
