package failures

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"golang.org/x/sync/errgroup"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/internal/testkit/slow"
	"github.com/shardgen/shardgen/runtime/shard"
)

// jobsASegment is the default shard_size of a list.
const jobsASegment = 4096

// longestSegment measures the segments that exist, on the server.
func longestSegment(t *testing.T, rdb redis.UniversalClient) (longest int64) {
	t.Helper()
	for _, key := range keysLike(t, rdb, "*}[-0-9]*") {
		n, err := rdb.LLen(t.Context(), key).Result()
		check(t, err)
		longest = max(longest, n)
	}
	return longest
}

func expectOnlyMetadata(t *testing.T, rdb redis.UniversalClient) {
	t.Helper()
	if keys := partitionKeys(t, rdb); len(keys) > 1 || len(keys) == 1 && !strings.HasSuffix(keys[0], "}ends") {
		t.Errorf("an empty list left %q", keys)
	}
}

// relay passes the numbers below n from 8 producers to 8 consumers, each with a repository of its own.
func relay(t *testing.T, rdb redis.UniversalClient, n uint64) {
	const workers = 8
	group, ctx := errgroup.WithContext(t.Context())
	var producing, consuming atomic.Int64
	producing.Store(workers)
	consuming.Store(workers)
	received := make([][]uint64, workers)
	for w, share := range slices.Collect(slices.Chunk(ids(n, 1), int(n/workers))) {
		producer, consumer := open(t, rdb, OpenJobs), open(t, rdb, OpenJobs)
		group.Go(func() error {
			defer producing.Add(-1)
			for batch := range slices.Chunk(share, 300+170*w) {
				if err := producer.PushBack(ctx, batch...); err != nil {
					return err
				}
			}
			return nil
		})
		group.Go(func() error {
			defer consuming.Add(-1)
			for {
				last := producing.Load() == 0
				items, err := consumer.PopFrontMany(ctx, 1+150*w)
				received[w] = append(received[w], items...)
				if err != nil || last && len(items) == 0 {
					return err
				}
			}
		})
	}
	var longest int64
	for ; consuming.Load() > 0; time.Sleep(20 * time.Millisecond) {
		longest = max(longest, longestSegment(t, rdb))
	}
	check(t, group.Wait())
	t.Logf("%d items; the longest segment seen had %d", n, longest)
	if longest > jobsASegment {
		t.Errorf("want at most %d", jobsASegment)
	}
	check(t, deliveredOnceInOrder(received, n, n/workers))
	expectOnlyMetadata(t, rdb)
}

func deliveredOnceInOrder(received [][]uint64, n, share uint64) error {
	for _, items := range received {
		next := make([]uint64, n/share)
		for _, item := range items {
			if item >= n || item < next[item/share] {
				return fmt.Errorf("item %d came out of its producer's order", item)
			}
			next[item/share] = item + 1
		}
	}
	all := slices.Concat(received...)
	slices.Sort(all)
	if !slices.Equal(all, ids(n, 1)) {
		return fmt.Errorf("the %d items delivered are not each of the %d once", len(all), n)
	}
	return nil
}

func TestEachItemIsDeliveredOnceInOrder(t *testing.T) {
	t.Parallel()
	t.Run("million", func(t *testing.T) {
		slow.Test(t)
		relay(t, measurable(t), million)
	})
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) { relay(t, rdb, 80_000) })
}

func TestMemoryOfAList(t *testing.T) {
	t.Parallel()
	slow.Test(t)
	rdb := measurable(t)
	var jobs *Jobs
	used := redistest.UsedMemory(t, rdb, func() {
		jobs = open(t, rdb, OpenJobs)
		check(t, jobs.PushBack(t.Context(), ids(million/2, 1)...))
		check(t, jobs.PushFront(t.Context(), ids(million/2, 1)...))
	})
	expectMemory(t, used, million, 11, jobs.Stats)
	if longest := longestSegment(t, rdb); longest != jobsASegment {
		t.Errorf("the longest segment has %d items, want %d", longest, jobsASegment)
	}
	check(t, jobs.Clear(t.Context()))
	expectOnlyMetadata(t, rdb)
}

func TestALostReplyNeverDuplicatesAPush(t *testing.T) {
	t.Parallel()
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		ctx := t.Context()
		proxy := redistest.NewProxy(t)
		flaky, direct := open(t, proxy.Client(rdb), OpenChores), open(t, rdb, OpenChores)
		// A lost reply may be one that only corrects the client's guess of the segment, so a push may
		// or may not have been applied.
		applied := 0
		for i := range uint64(12) {
			push, items := flaky.PushBack, []uint64{3 * i, 3*i + 1, 3*i + 2}
			if i%2 == 1 {
				push = flaky.PushFront
			}
			check(t, push(ctx, 1000+i))
			proxy.Drop(isWrite)
			wantError(t, "the push", push(ctx, items...), shard.ErrOutcomeUnknown)
			mine := slices.DeleteFunc(collect(t, direct.All(ctx)), func(item uint64) bool { return item/3 != i })
			slices.Sort(mine)
			if slices.Equal(mine, items) {
				applied++
			} else if len(mine) > 0 {
				t.Errorf("pushed %v, and the list has %v", items, mine)
			}
		}
		t.Logf("%d of 12 pushes were applied", applied)
		if applied == 0 {
			t.Error("no reply to an applied push was lost")
		}
	})
}

// throughProxy returns a client like rdb whose deadlines may come from contexts.
func throughProxy(t *testing.T, rdb redis.UniversalClient, proxy *redistest.Proxy, contextTimeouts bool) redis.UniversalClient {
	client := redis.NewUniversalClient(&redis.UniversalOptions{Addrs: addresses(rdb), Dialer: proxy.Dial, ContextTimeoutEnabled: contextTimeouts})
	t.Cleanup(func() { _ = client.Close() })
	return client
}

func TestEndingAWaitingPopLosesNoItem(t *testing.T) {
	t.Parallel()
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		direct := open(t, rdb, OpenChores)
		for _, contextTimeouts := range []bool{false, true} {
			proxy := redistest.NewProxy(t)
			chores := open(t, throughProxy(t, rdb, proxy, contextTimeouts), OpenChores)
			untilInTime(t, 200*time.Millisecond, func(allowed time.Duration) bool { return endDuringAPop(t, chores, proxy, allowed) })
			endAtAnyMoment(t, chores, direct)
		}
	})
}

// endDuringAPop ends the context after the server has popped, and before its reply arrives. It
// reports whether the server popped within the time allowed.
func endDuringAPop(t *testing.T, chores *Chores, proxy *redistest.Proxy, allowed time.Duration) bool {
	t.Helper()
	check(t, chores.PushBack(t.Context(), 1, 7))
	check(t, errOf(chores.PopFront(t.Context())))
	ctx, cancel := context.WithTimeout(t.Context(), allowed)
	defer cancel()
	reply := proxy.Hold(isWrite)
	context.AfterFunc(ctx, func() { time.AfterFunc(20*time.Millisecond, reply.Release) })
	item, err := chores.WaitPopFront(ctx)
	inTime := reply.Struck()
	if !inTime { // The machine stalled, so the item must still be there.
		reply.Release()
		item, err = chores.PopFront(t.Context())
	}
	if item != 7 || err != nil {
		t.Errorf("popped %d, %v, want 7", item, err)
	}
	return inTime
}

// endAtAnyMoment waits with deadlines of about a round trip, while items trickle in.
func endAtAnyMoment(t *testing.T, chores, direct *Chores) {
	t.Helper()
	const n = 100
	var got []uint64
	ended := 0
	for i := range uint64(2 * n) {
		var group errgroup.Group
		if i%2 == 1 {
			group.Go(func() error { return direct.PushBack(t.Context(), i/2) })
		}
		ctx, cancel := context.WithTimeout(t.Context(), time.Duration(i)*3*time.Microsecond)
		item, err := chores.WaitPopFront(ctx)
		cancel()
		if err == nil {
			got = append(got, item)
		} else {
			ended++
			if !errors.Is(err, context.DeadlineExceeded) || errors.Is(err, shard.ErrOutcomeUnknown) {
				t.Errorf("a wait gave %v", err)
			}
		}
		check(t, group.Wait())
	}
	t.Logf("%d waits ended and %d got an item", ended, len(got))
	rest, err := direct.PopFrontMany(t.Context(), 2*n)
	got = append(got, rest...)
	if err != nil || !slices.Equal(got, ids(n, 1)) {
		t.Errorf("received %v, %v", got, err)
	}
}
