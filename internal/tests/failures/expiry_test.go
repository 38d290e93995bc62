package failures

import (
	"errors"
	"fmt"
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

// checkSessions wants every read to find just the live keys, of those from 0 to 4.
func checkSessions(t *testing.T, sessions *Sessions, live ...uint64) error {
	t.Helper()
	ctx := t.Context()
	var problems []error
	for key := range uint64(5) {
		want := shard.ErrNotFound
		if slices.Contains(live, key) {
			want = nil
		}
		if _, err := sessions.Get(ctx, key); !errors.Is(err, want) {
			problems = append(problems, fmt.Errorf("Get(%d) gave %s, and the live keys are %v", key, fmt.Sprint(err), live))
		}
		has, err := sessions.Has(ctx, key)
		check(t, err)
		if has != (want == nil) {
			problems = append(problems, fmt.Errorf("Has(%d) is %t, and the live keys are %v", key, has, live))
		}
	}
	var all []uint64
	for _, e := range collect(t, sessions.All(ctx)) {
		all = append(all, e.Key)
	}
	slices.Sort(all)
	n, err := sessions.Len(ctx)
	check(t, err)
	if n != int64(len(live)) || !slices.Equal(all, live) {
		problems = append(problems, fmt.Errorf("the scan gives %v and Len %d, want %v", all, n, live))
	}
	return errors.Join(problems...)
}

// sessionWrites is a SetIfAbsent of one key and an Incr of another, and what the two must return.
type sessionWrites struct {
	set, incr uint64
	stored    bool
	sum       uint32
}

func (w sessionWrites) check(t *testing.T, sessions *Sessions) error {
	t.Helper()
	stored, err := sessions.SetIfAbsent(t.Context(), w.set, 1)
	check(t, err)
	sum, err := sessions.Incr(t.Context(), w.incr, 1)
	check(t, err)
	if stored != w.stored || sum != w.sum {
		return fmt.Errorf("SetIfAbsent gave %t and Incr %d, want %+v", stored, sum, w)
	}
	return nil
}

// checkLiveSessions gives the keys from 0 to 4 a short life, renews key 0, and wants them all to be there.
// Its result means nothing if it took longer than that life.
func checkLiveSessions(t *testing.T, rdb redis.UniversalClient, sessions *Sessions, life time.Duration) error {
	t.Helper()
	ctx := t.Context()
	for key := range uint64(5) {
		check(t, sessions.SetFor(ctx, key, 10, life))
	}
	check(t, sessions.Set(ctx, 0, 10)) // Set renews a deadline, while Incr and Update keep it.
	_, err := sessions.Update(ctx, 3, func(n *uint32) error {
		*n++
		return nil
	})
	problems := []error{
		err,
		sessionWrites{set: 1, stored: false, incr: 2, sum: 11}.check(t, sessions),
		checkSessions(t, sessions, 0, 1, 2, 3, 4),
	}
	expectListpacks(t, rdb, "sessions", 2)
	for _, key := range shardKeys(t, rdb, "sessions") {
		if entries := rdb.HLen(ctx, key).Val() - bookkeeping; entries < 2 {
			problems = append(problems, fmt.Errorf("%s has %d entries, so the one that lasts may have a shard to itself", key, entries))
		}
	}
	return errors.Join(problems...)
}

func TestEntriesOfOneShardExpireIndependently(t *testing.T) {
	t.Parallel()
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		untilInTime(t, 300*time.Millisecond, func(life time.Duration) bool {
			everywhere(t, rdb, "flushall")
			sessions := open(t, rdb, OpenSessions)
			began := time.Now()
			err := checkLiveSessions(t, rdb, sessions, life)
			if time.Since(began) >= life {
				return false
			}
			check(t, err)

			time.Sleep(life + 20*time.Millisecond) // A deadline is rounded up by at most 10 ms.
			check(t, checkSessions(t, sessions, 0))
			check(t, sessionWrites{set: 1, stored: true, incr: 2, sum: 1}.check(t, sessions))
			check(t, sessionWrites{set: 0, stored: false, incr: 0, sum: 11}.check(t, sessions))
			check(t, checkSessions(t, sessions, 0, 1, 2))
			expectListpacks(t, rdb, "sessions", 2)
			return true
		})
	})
}

func TestMemoryOfDeadlines(t *testing.T) {
	t.Parallel()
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
		t.Logf("%.2f bytes an entry with a deadline and %.2f without: %.2f more", expiring, lasting, expiring-lasting)
		if expiring-lasting > 6 {
			t.Error("want at most 6 more")
		}
		expectListpacks(t, rdb, "leases", 256)
	})
}

func TestMemoryLevelsOffUnderChurn(t *testing.T) {
	t.Parallel()
	// An entry is reclaimed within 9/8 of its life, so no more than six rounds are ever stored.
	const life, pause, rounds, batch = 80 * time.Millisecond, 20 * time.Millisecond, 24, 640
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		ctx := t.Context()
		spec := *_Leases_spec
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
		t.Logf("bytes after each round: %v", used)
		if slices.Max(used) > 7*used[0] {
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
