package redistest_test

import (
	"context"
	"fmt"
	"net"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
)

func TestMain(m *testing.M) { redistest.MainParallel(m) }

func must(t *testing.T, cmd redis.Cmder) {
	t.Helper()
	if err := cmd.Err(); err != nil {
		t.Fatalf("%v: %v", cmd.Args(), err)
	}
}

func TestEachStartsEmpty(t *testing.T) {
	t.Parallel()
	for range 2 {
		redistest.Each(t, func(t *testing.T, rdb redis.UniversalClient) {
			for i := range 30 {
				if n, err := rdb.Incr(t.Context(), fmt.Sprint(i)).Result(); n != 1 {
					t.Fatalf("key %d: got %d, %v", i, n, err)
				}
			}
			err := redistest.EachMaster(t.Context(), rdb, func(ctx context.Context, node *redis.Client) error {
				n, err := node.DBSize(ctx).Result()
				if n == 0 {
					t.Errorf("%v got no key", node)
				}
				return err
			})
			if err != nil {
				t.Fatal(err)
			}
		})
	}
}

func TestTestsThatOverlapShareNoServer(t *testing.T) {
	t.Parallel()
	redistest.EachReal(t, func(t *testing.T, outer redis.UniversalClient) {
		if _, ok := outer.(*redis.ClusterClient); ok {
			return // Clusters are lent in the same way, and each takes two seconds to start.
		}
		must(t, outer.Set(t.Context(), "k", "outer", 0))
		redistest.EachReal(t, func(t *testing.T, inner redis.UniversalClient) {
			must(t, inner.Set(t.Context(), "k", "inner", 0))
		})
		if got, err := outer.Get(t.Context(), "k").Result(); got != "outer" {
			t.Errorf("got %q, %v", got, err)
		}
	})
}

func TestRestart(t *testing.T) {
	t.Parallel()
	srv := redistest.Start(t)
	rdb := srv.Client()
	must(t, rdb.Set(t.Context(), "k", "v", 0))
	srv.Restart()
	if got, err := rdb.Get(t.Context(), "k").Result(); got != "v" {
		t.Errorf("after Restart: got %q, %v", got, err)
	}
	srv.RestartEmpty()
	if n, err := rdb.DBSize(t.Context()).Result(); n != 0 || err != nil {
		t.Errorf("after RestartEmpty: %d keys, %v", n, err)
	}
	// Stopping must end the very connection that was open.
	conn, err := net.Dial("tcp", srv.Addr)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	srv.Stop()
	_, _ = conn.Write([]byte("PING\r\n"))
	if _, err := conn.Read(make([]byte, 1)); err == nil {
		t.Error("a stopped server answered")
	}
}

// go-redis sends a command again when its reply is lost, which shows that the
// first attempt was applied.
func TestProxyDropsAReply(t *testing.T) {
	t.Parallel()
	redistest.Each(t, func(t *testing.T, rdb redis.UniversalClient) {
		proxy := redistest.NewProxy(t)
		flaky := proxy.Client(rdb)
		for _, key := range []string{"a", "b", "c"} { // one on each master
			fault := proxy.Drop(func(args []string) bool { return args[0] == "INCR" && args[1] == key })
			must(t, flaky.Set(t.Context(), key, "not a number", 0))
			if err := flaky.Incr(t.Context(), key).Err(); err == nil || fault.Struck() {
				t.Fatalf("a refusal gave %v, and struck: %t", err, fault.Struck())
			}
			must(t, flaky.Del(t.Context(), key))
			if n, err := flaky.Incr(t.Context(), key).Result(); n != 2 || !fault.Struck() {
				t.Errorf("got %d, %v, and struck: %t", n, err, fault.Struck())
			}
		}
	})
}

func TestProxyHoldsAReply(t *testing.T) {
	t.Parallel()
	redistest.Each(t, func(t *testing.T, rdb redis.UniversalClient) {
		proxy := redistest.NewProxy(t)
		flaky := proxy.Client(rdb)
		fault := proxy.Hold(redistest.Named("HSET"))
		done := make(chan error, 1)
		go func() { done <- flaky.HSet(t.Context(), "k", "f", "a\r\nb").Err() }()
		<-fault.Applied()
		if got := flaky.HGetAll(t.Context(), "k").Val(); got["f"] != "a\r\nb" || len(done) > 0 {
			t.Errorf("while held: the key holds %q, and %d replies came", got, len(done))
		}
		fault.Release()
		if err := <-done; err != nil {
			t.Error(err)
		}
	})
}

func TestRecord(t *testing.T) {
	t.Parallel()
	redistest.Each(t, func(t *testing.T, rdb redis.UniversalClient) {
		recorder := redistest.Record(rdb)
		must(t, rdb.Set(t.Context(), "k", []byte("1"), 0))
		pipe := rdb.Pipeline()
		pipe.IncrBy(t.Context(), "k", 2)
		if _, err := pipe.Exec(t.Context()); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff([][]string{{"SET", "k", "1"}, {"INCRBY", "k", "2"}}, recorder.Take()); diff != "" {
			t.Error(diff)
		}
		if again := recorder.Take(); again != nil {
			t.Errorf("taken twice: %q", again)
		}
	})
}

func TestUsedMemoryCountsOnlyData(t *testing.T) {
	t.Parallel()
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		const allocation, slack = 1 << 20, 23 << 10 // less than one histogram, or that buffer
		got := redistest.UsedMemory(t, rdb, func() {
			must(t, rdb.SetRange(t.Context(), "k", allocation-64, "x"))
			// Each leaves a histogram, and the last a large buffer too.
			for _, name := range []string{"STRLEN", "TYPE", "TTL", "PTTL", "PERSIST", "TOUCH", "BITCOUNT"} {
				must(t, rdb.Do(t.Context(), name, "k"))
			}
			must(t, rdb.Echo(t.Context(), strings.Repeat("x", 30<<10)))
		})
		t.Log(got - allocation)
		if got < allocation-slack || got > allocation+slack {
			t.Errorf("a string of %d bytes measured %d", allocation, got)
		}
	})
}
