package failures

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/engine/buckets"
	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/runtime/shard"
)

// bulkEntries is enough entries of one shard for a bulk write.
const bulkEntries = 4 * buckets.LeastBulk

// expectBulk wants a write to replace shards, and to write no bucket by itself.
func expectBulk(t *testing.T, rdb redis.UniversalClient, write func() error) {
	t.Helper()
	before := callsOf(t, rdb, "lset")
	check(t, write())
	if n := callsOf(t, rdb, "lset") - before; n > 0 {
		t.Fatalf("the write set %d single elements", n)
	}
}

// replacesShard matches the script that carries a whole shard: its buckets, and then a marker with some count.
func replacesShard(count int) redistest.Match {
	return func(args []string) bool {
		return isWrite(args) && strings.HasPrefix(args[len(args)-1], strconv.Itoa(count)+":")
	}
}

func TestABulkWriteKeepsAPartitionsDeadline(t *testing.T) {
	t.Parallel()
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		deadline := time.Now().Add(time.Hour).Truncate(time.Millisecond)
		date, retention := keptUntil(deadline)
		m := openNumbers(t, rdb, retained(numberSpec(layout.Buckets, kindCapacity), retention, 0)).In(shard.Part{Text: "shop"}, shard.Part{Time: date})
		for keys := range slices.Chunk(evens, len(evens)/2) { // The first write creates the shards.
			expectBulk(t, rdb, func() error { return m.SetMany(t.Context(), recordsOf(keys)) })
			for _, key := range partitionKeys(t, rdb) {
				if at, err := rdb.Do(t.Context(), "pexpiretime", key).Int64(); at != deadline.UnixMilli() || err != nil {
					t.Errorf("%s expires at %d, %v, want %d", key, at, err, deadline.UnixMilli())
				}
			}
		}
		expectEntries(t, m, numbersOf(evens), evens)
	})
}

func TestABulkWriteIsNotSentAgainAfterALostReply(t *testing.T) {
	t.Parallel()
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		proxy := redistest.NewProxy(t)
		m := openNumbers(t, proxy.Client(rdb), numberSpec(layout.Buckets, kindCapacity))
		keys := currentOf(t, rdb).inFirstShard(bulkEntries)
		writes := func() int { return callsOf(t, rdb, "ltrim") + callsOf(t, rdb, "lset") }
		before := writes()
		proxy.Drop(replacesShard(len(keys)))

		lost := m.SetMany(t.Context(), recordsOf(keys))
		if unknown := expectSorted(t, lost, keys, func(int) bool { return true }); unknown != len(keys) || writes() != before+1 {
			t.Errorf("%d of %d keys are in doubt, after %d writes", unknown, len(keys), writes()-before)
		}
		expectEntries(t, m, numbersOf(keys), keys)
	})
}

func TestALostReplyAtAnyStepOfABulkWrite(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	rdb := redistest.Start(t).Client()
	spec := numberSpec(layout.Buckets, kindCapacity)
	for nth, struck := 1, true; struck; nth++ {
		everywhere(t, rdb, "flushall")
		proxy := redistest.NewProxy(t)
		m := openNumbers(t, proxy.Client(rdb), spec)
		fault := proxy.Drop(nthWrite(nth))
		err := m.SetMany(ctx, recordsOf(evens))
		struck = fault.Struck()

		batch := new(shard.BatchError[uint64])
		if err != nil && (!struck || !errors.As(err, &batch)) {
			t.Fatalf("losing reply %d gave %v", nth, err)
		}
		got, err := m.GetMany(ctx, evens)
		check(t, err)
		for _, key := range evens {
			failed := slices.ContainsFunc(batch.Failed, func(item shard.ItemError[uint64]) bool { return item.Key == key })
			if stored := got[key] == recordOf(key); stored == failed && !slices.Contains(batch.Unknown, key) {
				t.Fatalf("after losing reply %d, the key %d is stored: %t, and is listed as failed: %t", nth, key, stored, failed)
			}
		}
	}
}

// interruptBulk runs a bulk write of some keys, and calls between once the write has read their shard.
func interruptBulk(t *testing.T, rdb redis.UniversalClient, spec *layout.Collection, keys []uint64, between func()) {
	t.Helper()
	proxy := redistest.NewProxy(t)
	m := openNumbers(t, proxy.Client(rdb), spec)
	shardKey := currentOf(t, rdb).firstShard()
	fetched := proxy.Hold(func(args []string) bool {
		return slices.Contains(args, shardKey) && !isWrite(args)
	})
	done := make(chan error, 1)
	go func() { done <- m.SetMany(t.Context(), recordsOf(keys)) }()
	select {
	case <-fetched.Applied():
	case err := <-done:
		t.Fatalf("the write ended with %v, and has not read its shard", err)
	}
	between()
	fetched.Release()
	check(t, <-done)
}

func TestABulkWriteUndoesNothingThatCameBetween(t *testing.T) {
	t.Parallel()
	rdb := redistest.Start(t).Client()
	spec := numberSpec(layout.Buckets, kindCapacity)
	for name, between := range map[string]func(ctx context.Context, m *numberMap, key uint64) (left int64, err error){
		"Incr": func(ctx context.Context, m *numberMap, key uint64) (int64, error) { return m.Incr(ctx, key, 1) },
		"Delete": func(ctx context.Context, m *numberMap, key uint64) (int64, error) {
			return 0, errOf(m.Delete(ctx, key))
		},
		"Clear": func(ctx context.Context, m *numberMap, _ uint64) (int64, error) { return 0, m.Clear(ctx) },
		"a move to hashes": func(ctx context.Context, m *numberMap, key uint64) (int64, error) {
			return 2, errors.Join(m.Reshard(ctx, shard.Storage(shard.Hashes)), m.Set(ctx, key, 2))
		},
	} {
		t.Run(name, func(t *testing.T) {
			everywhere(t, rdb, "flushall")
			m := openNumbers(t, rdb, spec)
			keys := currentOf(t, rdb).inFirstShard(1 + bulkEntries)
			check(t, m.Set(t.Context(), keys[0], 1))
			want := numbersOf(keys[1:])
			interruptBulk(t, rdb, spec, keys[1:], func() {
				left, err := between(t.Context(), m, keys[0])
				check(t, err)
				if left != 0 {
					want[keys[0]] = left
				}
			})
			expectEntries(t, m, want, keys)
		})
	}
}

func TestABulkWriteGivesUpOnADeadServer(t *testing.T) {
	t.Parallel()
	// The write has some dozens of steps. If they waited in turn, it would take far longer than the limit.
	const period, limit, entries = time.Second, 8 * time.Second, 32_000
	server := redistest.Start(t)
	rdb := redis.NewClient(&redis.Options{Addr: server.Addr, DialerRetries: 1})
	defer rdb.Close()
	spec := numberSpec(layout.Buckets, entries)
	spec.ShardSize = 2 * buckets.LeastBulk
	m := openNumbers(t, rdb, spec, shard.WithRetryPeriod(period))
	server.Stop()

	ctx, cancel := context.WithTimeout(t.Context(), limit)
	defer cancel()
	err := m.SetMany(ctx, recordsOf(ids(entries, 1)))
	wantNotSent(t, "SetMany", err, "connection refused")
	if ctx.Err() != nil {
		t.Errorf("SetMany went on for %s", limit)
	}
}

func TestBucketsInASlotThatMigrates(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	cluster := redistest.StartCluster(t)
	rdb := cluster.Client()
	spec := numberSpec(layout.Buckets, kindCapacity)
	m := openNumbers(t, rdb, spec, shard.WithRetryPeriod(time.Minute))
	g := currentOf(t, rdb)
	keys := g.inFirstShard(1 + 3*bulkEntries)
	check(t, m.SetMany(ctx, recordsOf(keys[:1])))
	masters := cluster.Masters()
	home := slices.IndexFunc(masters, func(s *redistest.Server) bool { return s.Client().Exists(ctx, g.firstShard()).Val() == 1 })
	migration := redistest.BeginMigration(masters[home], masters[(home+1)%3], g.firstShard())

	// The shard is replaced on its old master, and then on the new one after it was read on the old.
	batches := slices.Collect(slices.Chunk(keys[1:], bulkEntries))
	expectBulk(t, rdb, func() error { return m.SetMany(ctx, recordsOf(batches[0])) })
	interruptBulk(t, rdb, spec, batches[1], migration.MoveKeys)
	migration.Finish()
	expectBulk(t, rdb, func() error { return m.SetMany(ctx, recordsOf(batches[2])) })
	expectEntries(t, m, numbersOf(keys), keys)

	// A freeze must wait for the shard to arrive, since the old master would not let it write the key again.
	from := masters[(home+1)%3]
	migration = redistest.BeginMigration(from, masters[(home+2)%3], g.firstShard())
	moved := make(chan error, 1)
	go func() { moved <- m.Reshard(ctx, larger...) }()
	watcher := from.Client()
	eventually(t, "a freeze to be refused", func() bool {
		return strings.Contains(watcher.Info(ctx, "errorstats").Val(), "TRYAGAIN")
	})
	if redisType := watcher.Type(ctx, g.firstShard()).Val(); redisType != "list" {
		t.Errorf("the migrating shard has become a %s", redisType)
	}
	migration.Finish()
	check(t, <-moved)
	expectEntries(t, m, numbersOf(keys), keys)
}
