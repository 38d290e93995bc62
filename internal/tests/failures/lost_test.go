package failures

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/runtime/shard"
)

var isWrite = redistest.Named("EVAL", "EVALSHA", "UNLINK")

// forbidRepeats fails the test if, from now on, the server runs a write twice.
func forbidRepeats(t *testing.T, proxy *redistest.Proxy) {
	var seen sync.Map
	proxy.Drop(func(args []string) bool {
		if isWrite(args) {
			if _, again := seen.LoadOrStore(strings.Join(args[min(3, len(args)-1):], " "), true); again {
				t.Errorf("the server ran a write twice: %.60q", args)
			}
		}
		return false
	})
}

// nthWrite matches one write, counting from 1.
func nthWrite(n int) redistest.Match {
	return func(args []string) bool {
		if isWrite(args) {
			n--
		}
		return n == 0
	}
}

func TestLostReplyToOneWrite(t *testing.T) {
	t.Parallel()
	// Each write changes what is read to want, and a second application of most would show.
	total := func(ctx context.Context, s stores) (int64, error) { return s.totals.Get(ctx, 0) }
	totals := func(ctx context.Context, s stores) (int64, error) { return s.totals.Len(ctx) }
	notes := func(ctx context.Context, s stores) (int64, error) { return s.notes.Len(ctx) }
	seat := func(ctx context.Context, s stores) (int64, error) {
		v, err := s.seats.Get(ctx, 0)
		return int64(v.Count), err
	}
	writes := []struct {
		name  string
		write func(context.Context, stores) error
		read  func(context.Context, stores) (int64, error)
		want  int64
	}{
		{"map Set", func(ctx context.Context, s stores) error { return s.totals.Set(ctx, 0, 5) }, total, 5},
		{"map Incr", func(ctx context.Context, s stores) error { return errOf(s.totals.Incr(ctx, 0, 5)) }, total, 6},
		{"map Update", func(ctx context.Context, s stores) error {
			return errOf(s.totals.Update(ctx, 0, func(v *int64) error {
				*v += 5
				return nil
			}))
		}, total, 6},
		{"map Delete", func(ctx context.Context, s stores) error { return errOf(s.totals.Delete(ctx, 0)) }, totals, 0},
		{"map SetIfAbsent", func(ctx context.Context, s stores) error {
			return errOf(s.notes.SetIfAbsent(ctx, "gone", longNote))
		}, notes, 2},
		{"array Set", func(ctx context.Context, s stores) error { return s.seats.Set(ctx, 0, Visit{Count: 5}) }, seat, 5},
		{"array SetField", func(ctx context.Context, s stores) error { return s.seats.SetCount(ctx, 0, 5) }, seat, 5},
		{"array IncrField", func(ctx context.Context, s stores) error { return errOf(s.seats.IncrCount(ctx, 0, 5)) }, seat, 6},
		{"array Update", func(ctx context.Context, s stores) error {
			return errOf(s.seats.Update(ctx, 0, func(v *Visit) error {
				v.Count += 5
				return nil
			}))
		}, seat, 6},
		{"array Delete", func(ctx context.Context, s stores) error { return errOf(s.seats.Delete(ctx, 0)) }, seat, 0},
	}
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		for _, w := range writes {
			t.Run(w.name, func(t *testing.T) {
				proxy := redistest.NewProxy(t)
				s := openStores(t, proxy.Client(rdb), shard.WithNamespace(w.name))
				s.fill(t, 1, 1)
				check(t, s.notes.Set(t.Context(), "gone", "")) // so that its shard exists
				check(t, errOf(s.notes.Delete(t.Context(), "gone")))
				forbidRepeats(t, proxy)
				proxy.Drop(isWrite)
				wantError(t, "the write", w.write(t.Context(), s), shard.ErrOutcomeUnknown)
				if got, err := w.read(t.Context(), s); got != w.want || err != nil {
					t.Errorf("read %d, %v, want %d", got, err, w.want)
				}
			})
		}
	})
}

// expectSorted checks a batch's error against what was applied, and returns how many keys are in doubt.
func expectSorted(t *testing.T, err error, keys []uint64, applied func(i int) bool) int {
	t.Helper()
	var batch *shard.BatchError[uint64]
	if !errors.As(err, &batch) || !errors.Is(err, shard.ErrOutcomeUnknown) {
		t.Fatalf("the batch gave %v, want a BatchError with an unknown outcome", err)
	}
	failed := map[uint64]error{}
	for _, item := range batch.Failed {
		failed[item.Key] = item.Err
	}
	unknownApplied := 0
	for i, key := range keys {
		switch unknown := slices.Contains(batch.Unknown, key); {
		case failed[key] != nil && (unknown || applied(i) || errors.Is(failed[key], shard.ErrOutcomeUnknown)):
			t.Fatalf("key %d failed with %q, yet unknown is %t and applied is %t", key, failed[key], unknown, applied(i))
		case failed[key] == nil && !unknown && !applied(i):
			t.Fatalf("key %d was acknowledged and not applied", key)
		case unknown && applied(i):
			unknownApplied++
		}
	}
	if unknownApplied == 0 {
		t.Error("the write whose reply was lost is not listed as unknown")
	}
	return len(batch.Unknown)
}

func TestLostReplyInABatch(t *testing.T) {
	t.Parallel()
	const n = 500
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		direct := openStores(t, rdb)
		for _, nth := range []int{1, 20, 300} {
			ctx := t.Context()
			flaky := func() stores {
				direct.fill(t, n, 1)
				proxy := redistest.NewProxy(t)
				s := openStores(t, proxy.Client(rdb))
				forbidRepeats(t, proxy)
				proxy.Drop(nthWrite(nth))
				return s
			}
			keys := ids(n, 1)
			lost := flaky().totals.SetMany(ctx, each(keys, int64(2)))
			totals, err := direct.totals.GetMany(ctx, keys)
			check(t, err)
			expectSorted(t, lost, keys, func(i int) bool { return totals[keys[i]] == 2 })

			_, lost = flaky().totals.DeleteMany(ctx, keys)
			totals, err = direct.totals.GetMany(ctx, keys)
			check(t, err)
			expectSorted(t, lost, keys, func(i int) bool { return totals[keys[i]] == 0 })

			keys = ids(n+1, seatsAShard) // The last is past the capacity.
			lost = flaky().seats.SetMany(ctx, each(keys, Visit{Count: 2}))
			seats, err := direct.seats.GetMany(ctx, keys[:n])
			check(t, err)
			expectSorted(t, lost, keys, func(i int) bool { return i < n && seats[i].Count == 2 })
			wantError(t, "the id past the capacity", lost, shard.ErrOutOfRange)
		}
	})
}

func TestLostReplyToAReadIsRetried(t *testing.T) {
	t.Parallel()
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		proxy := redistest.NewProxy(t)
		s := openStores(t, proxy.Client(rdb))
		s.fill(t, 50, 1)
		for _, name := range []string{"HMGET", "GET", "EVALSHA_RO"} {
			s.expect(t, 50, 1)
			fault := proxy.Drop(redistest.Named(name))
			s.expect(t, 50, 1)
			if !fault.Struck() {
				t.Errorf("no reply to %s was lost", name)
			}
		}
	})
}

// Each step of a Clear is safe to repeat, so it has no unknown outcome.
func TestClearOutlastsALostReply(t *testing.T) {
	t.Parallel()
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		for nth := 1; nth <= 3; nth++ {
			proxy := redistest.NewProxy(t)
			s := openStores(t, proxy.Client(rdb))
			s.fill(t, 3, 1)
			fault := proxy.Drop(nthWrite(nth))
			check(t, s.seats.Clear(t.Context()))
			if counts, err := s.seats.CountByCountry(t.Context()); len(counts) > 0 || err != nil || !fault.Struck() {
				t.Errorf("losing reply %d (%t) left %v, %v", nth, fault.Struck(), counts, err)
			}
		}
	})
}

func TestLostReplyToAScanIsRetried(t *testing.T) {
	t.Parallel()
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		openStores(t, rdb).fill(t, 50, 1)
		deleteLike(t, rdb, "seats::*:dir")
		proxy := redistest.NewProxy(t)
		s := openStores(t, proxy.Client(rdb))
		fault := proxy.Drop(redistest.Named("SCAN"))
		s.expect(t, 50, 1)
		if !fault.Struck() {
			t.Error("no reply to SCAN was lost")
		}
	})
}
