package failures

import (
	"context"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
)

func TestWorksWithDangerousCommandsDenied(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	server := redistest.Start(t)
	admin := server.Client()
	check(t, admin.Do(ctx, "acl", "setuser", "app", "on", ">app", "~*", "+@all", "-@dangerous").Err())
	rdb := redis.NewClient(&redis.Options{Addr: server.Addr, Username: "app", Password: "app"})
	defer rdb.Close()

	s := openStores(t, rdb)
	s.fill(t, 50, 1)
	deleteLike(t, admin, "*:manifest")
	deleteLike(t, admin, "*:dir")
	s = openStores(t, rdb)
	s.expect(t, 50, 1)
	for _, err := range []error{
		errOf(s.totals.Incr(ctx, 0, 1)), errOf(s.totals.SetIfAbsent(ctx, 99, 1)), errOf(s.totals.Delete(ctx, 1)),
		drain(s.totals.All(ctx)), errOf(s.totals.Stats(ctx)), s.totals.Clear(ctx),
		s.seats.SetCount(ctx, 0, 1), errOf(s.seats.IncrCount(ctx, 0, 1)), errOf(s.seats.Get(ctx, 0)),
		errOf(s.seats.Delete(ctx, 0)), errOf(s.seats.MaxID(ctx)), errOf(s.seats.Stats(ctx)), s.seats.Clear(ctx),
	} {
		check(t, err)
	}
	if denials, err := admin.Do(ctx, "acl", "log").Slice(); len(denials) > 0 || err != nil {
		t.Errorf("the server denied %v, %v", denials, err)
	}
	if err := rdb.Info(ctx).Err(); !redis.HasErrorPrefix(err, "NOPERM") {
		t.Errorf("INFO gave %v, so the rule is not in force", err)
	}
}

func TestRingIsRefused(t *testing.T) {
	t.Parallel()
	server := redistest.Start(t)
	ring := redis.NewRing(&redis.RingOptions{Addrs: map[string]string{"only": server.Addr}})
	defer ring.Close()
	if _, err := OpenTotals(t.Context(), ring, TotalsV1); err == nil || !strings.Contains(err.Error(), "redis.Ring") {
		t.Errorf("Open gave %v, want a refusal of the Ring", err)
	}
	if keys := keysLike(t, server.Client(), "*"); len(keys) > 0 {
		t.Errorf("Open wrote %q", keys)
	}
}

// runtimeGoroutines returns the stacks of the goroutines that are inside the runtime's packages.
func runtimeGoroutines() (stacks []string) {
	buffer := make([]byte, 4<<20)
	for stack := range strings.SplitSeq(string(buffer[:runtime.Stack(buffer, true)]), "\n\n") {
		for _, name := range []string{"runtime/shard.", "internal/store.", "internal/wire.", "internal/engine/hashes.", "internal/engine/ranges."} {
			if strings.Contains(stack, "shardgen/"+name) {
				stacks = append(stacks, stack)
				break
			}
		}
	}
	return stacks
}

func TestNoGoroutineOutlivesACall(t *testing.T) {
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		settled := func(after string) {
			if stacks := runtimeGoroutines(); len(stacks) > 0 {
				t.Errorf("after %s:\n%s", after, strings.Join(stacks, "\n\n"))
			}
		}
		proxy := redistest.NewProxy(t)
		s := openStores(t, proxy.Client(rdb))
		s.fill(t, 500, 1)
		settled("a batch")

		for _, err := range s.totals.All(t.Context()) {
			check(t, err)
			if len(runtimeGoroutines()) == 0 {
				t.Fatal("a call in progress is not seen")
			}
			break
		}
		settled("an abandoned scan")

		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		held := proxy.Hold(isWrite)
		go func() {
			<-held.Applied()
			cancel()
			time.AfterFunc(50*time.Millisecond, held.Release)
		}()
		_ = s.totals.SetMany(ctx, each(ids(2000, 1), int64(2))) // It may end either way.
		settled("a cancelled batch")
	})
}
