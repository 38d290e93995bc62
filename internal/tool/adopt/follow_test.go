package adopt

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/internal/wire"
)

// A following is a job that follows its source in the background.
type following struct {
	*fixture
	cancel   context.CancelFunc
	caughtUp chan struct{}
	done     chan struct{}
	restarts []string
	result   Result
	err      error
}

func (f *fixture) open(ctx context.Context) (*dynamic.Collection, error) {
	return dynamic.OpenSpec(ctx, wire.Wrap(f.rdb), f.c.Spec, store.Options{})
}

// follow returns once the job has caught up.
func (f *fixture) follow(from string) *following {
	f.Helper()
	j := f.jobIn(Mode{Follows: true}, from)
	ctx, cancel := context.WithCancel(f.Context())
	run := &following{fixture: f, cancel: cancel, caughtUp: make(chan struct{}, 1000), done: make(chan struct{})}
	go func() {
		defer close(run.done)
		run.result, run.err = j.Follow(ctx, Following{
			Open:     f.open,
			CaughtUp: func(Result, Status) { run.caughtUp <- struct{}{} },
			Applied:  func(Status) {},
			Restart:  func(cause error) { run.restarts = append(run.restarts, cause.Error()) },
		})
	}()
	f.Cleanup(func() { <-run.done })
	run.await()
	return run
}

func (run *following) await() {
	run.Helper()
	select {
	case <-run.caughtUp:
	case <-run.done:
		run.Fatalf("the job ended: %v", run.err)
	case <-time.After(time.Minute):
		run.Fatal("the job did not catch up")
	}
}

// stop ends the job, which must have started again for each of some causes, and for no other.
func (run *following) stop(causes ...string) Result {
	run.Helper()
	run.cancel()
	<-run.done
	run.must(run.err)
	if all := strings.Join(run.restarts, "\n"); causes == nil && all != "" || slices.ContainsFunc(causes, func(c string) bool { return !strings.Contains(all, c) }) {
		run.Errorf("it started again for %q, want %q", run.restarts, causes)
	}
	c, err := run.open(run.Context())
	run.must(err)
	run.c = c
	return run.result
}

const churnedKeys = 300

// churn has some clients write, delete, rename and expire the source's keys. They ignore errors, as an application
// would during an outage. The returned function stops them, and waits until no key will expire any more.
func (f *fixture) churn(rdb redis.UniversalClient) (stop func()) {
	const longestLife = 30 * time.Millisecond
	ctx, cancel := context.WithCancel(f.Context())
	var clients sync.WaitGroup
	for seed := range uint64(3) {
		clients.Go(func() {
			r, steady := rand.New(rand.NewPCG(seed, 0)), context.WithoutCancel(ctx)
			for ctx.Err() == nil {
				name, life := fmt.Sprint("object:", r.IntN(churnedKeys)), time.Duration(1+r.IntN(30))*time.Millisecond
				switch r.IntN(8) {
				case 0:
					rdb.Del(steady, name)
				case 1:
					rdb.PExpire(steady, name, life)
				case 2:
					rdb.Set(steady, name, r.IntN(1000), life)
				case 3:
					rdb.Rename(steady, name, fmt.Sprint("object:", r.IntN(churnedKeys)))
				case 4:
					rdb.Incr(steady, name)
				default:
					rdb.Set(steady, name, r.IntN(1000), 0)
				}
				time.Sleep(200 * time.Microsecond)
			}
		})
	}
	return func() {
		cancel()
		clients.Wait()
		time.Sleep(2 * longestLife)
	}
}

// checkExact compares the collection with what [fixture.churn] has left.
func (f *fixture) checkExact() {
	f.Helper()
	got := f.content() // first, since reading an expired source deletes it
	var want []string
	for i := range churnedKeys {
		switch value, err := f.rdb.Get(f.Context(), fmt.Sprint("object:", i)).Result(); {
		case err == nil:
			want = append(want, fmt.Sprint(i, "=", value))
		case !errors.Is(err, redis.Nil):
			f.Fatal(err)
		}
	}
	slices.Sort(want)
	equal(f, "the collection", got, want)
	equal(f, "the source is neither empty nor whole", 0 < len(want) && len(want) < churnedKeys, true)
	f.reported()
}

func (f *fixture) onMasters(args ...any) {
	f.Helper()
	f.must(redistest.EachMaster(f.Context(), f.rdb, func(ctx context.Context, c *redis.Client) error { return c.Do(ctx, args...).Err() }))
}

// followChurn disturbs a job that follows busy clients, and checks that it ends with an exact copy.
func (f *fixture) followChurn(disturb func(*following), causes ...string) {
	f.Helper()
	f.send(numbered(churnedKeys, "set object:%[1]d %[1]d")...)
	stopClients := f.churn(f.rdb)
	run := f.follow("object:*")
	disturb(run)
	time.Sleep(100 * time.Millisecond)
	stopClients()
	run.stop(causes...)
	f.checkExact()
}

func TestFollowingEndsWithAnExactCopy(t *testing.T) {
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		for _, settings := range []string{numbers, numbers + ", ttl: 1h"} {
			setUp(t, rdb, settings).followChurn(func(*following) {})
		}
		// The job is stopped before it has caught up again.
		setUp(t, rdb, numbers).followChurn(func(run *following) { run.onMasters("client", "kill", "type", "normal") }, "was lost")
		setUp(t, rdb, numbers).followChurn(func(run *following) { run.onMasters("flushall") }, "flushed")
	})
}

func TestFollowingSurvivesChangesOfServer(t *testing.T) {
	t.Run("a restart", func(t *testing.T) {
		t.Parallel()
		server := redistest.Start(t)
		setUp(t, server.Client(), numbers).followChurn(func(run *following) {
			server.RestartEmpty()
			run.await()
		}, "was lost")
	})
	t.Run("a cluster's new master, and the flush of one", func(t *testing.T) {
		t.Parallel()
		cluster := redistest.StartCluster(t)
		setUp(t, cluster.Client(), numbers).followChurn(func(run *following) {
			from := cluster.Masters()[0]
			migration := redistest.BeginMigration(from, cluster.AddMaster(), from.Client().Keys(t.Context(), "object:[0-9]*").Val()[:5]...)
			migration.Finish()
			run.await()
			for _, master := range cluster.Masters()[:3] {
				run.must(master.Client().FlushAll(t.Context()).Err())
				run.await()
			}
		}, "another master", "flushed")
	})
	t.Run("a failover", func(t *testing.T) {
		t.Parallel()
		failover := redistest.StartSentinel(t)
		setUp(t, failover.Client(), numbers).followChurn(func(run *following) {
			failover.Kill()
			run.await()
		}, "was lost")
	})
}

func TestAnExpiryThatTheServerHasNotNoticedIsApplied(t *testing.T) {
	t.Parallel()
	f := setUp(t, redistest.Start(t, "--enable-debug-command", "yes").Client(), numbers)
	f.send("debug set-active-expire 0", "set object:1 1", "set object:2 2 px 400")
	run := f.follow("object:*")
	time.Sleep(500 * time.Millisecond)
	run.stop()
	equal(f, "content", f.content(), []string{"1=1"})
}

func TestFollowingASourceThatStopsFitting(t *testing.T) {
	t.Parallel()
	rdb := redistest.Start(t).Client()
	f := setUp(t, rdb, numbers)
	f.send("set object:1 1", "set object:2 2", "set object:3 3", "set object:04 4", "set object:5 5")
	f.copy("object:*")
	f.send("set object:5 before")
	run := f.follow("object:*")
	f.send("set object:1 70000", "del object:2", "rpush object:2 x", "set object:03 30", "del object:04", "set object:004 40")
	equal(f, "left out", run.stop().Misfits, 4)
	equal(f, "content", f.content(), []string{"3=3", "4=40"})
	f.problems = slices.Compact(f.problems) // A key is reported each time that it is read.
	f.reported("object:03:|both the key 3", "object:1:|70000", "object:2:|its type is list", "object:5:|before")

	f = setUp(t, rdb, users)
	f.send("set u:1:age 1", "set u:2:age 2", "set u:3:age 3")
	run = f.follow("u:*:{field}")
	f.send("set u:1:country NO", "del u:2:age", "set u:3:colour red", "set u:4:firstName Al")
	run.stop()
	equal(f, "related keys", f.content(), []string{"1=1,NO,", "3=3,,", "4=0,,Al"})
	f.reported("u:3:colour: there is no field")
}

func TestFollowingCountsWhatLaterChangesLose(t *testing.T) {
	t.Parallel()
	f := setUp(t, redistest.Start(t).Client(), "kind: map, key: uint32, value: Line, capacity: 9")
	f.send("set p:1 1.5")
	run := f.follow("p:*")
	f.send("set p:1 0.04", "set p:2 2 ex 600")
	r := run.stop()
	equal(f, "rounded, and expiry dropped", []int64{r.Rounded, r.RoundedFields["price"], r.ExpiryDropped}, []int64{1, 1, 1})
}

func TestFollowingFailsWhereItCannotBeExact(t *testing.T) {
	t.Parallel()
	server := redistest.Start(t)
	f := setUp(t, server.Client(), numbers)
	f.send("set object:1 1", "acl setuser default -client|tracking")
	_, err := f.jobIn(Mode{Follows: true}, "object:*").Follow(t.Context(), Following{Open: f.open})
	equal(f, "without CLIENT TRACKING", err != nil && strings.Contains(err.Error(), "must allow HELLO 3 and CLIENT TRACKING"), true)

	f.send("acl setuser default +@all")
	f.copy("object:*")
	f.send("set other:x 1")
	_, err = f.jobIn(Mode{Follows: true}, "other:*").Follow(t.Context(), Following{Open: f.open})
	equal(f, "with a pattern of which nothing fits", errors.Is(err, fault.ErrNotFound) && len(f.content()) == 1, true)

	run := f.follow("object:*")
	server.Stop()
	run.cancel()
	<-run.done
	equal(f, "the last drain on a dead server fails", errors.Is(run.err, wire.ErrChangesLost), true)
}

func TestALostConnectionDoesNotLetAWrongPatternPrune(t *testing.T) {
	t.Parallel()
	f := setUp(t, redistest.Start(t).Client(), numbers)
	f.send("set object:1 1", "set other:x 1")
	f.copy("object:*")
	cut := sync.OnceFunc(func() { f.send("client kill type normal") })
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	_, err := f.jobIn(Mode{Follows: true}, "other:*").Follow(ctx, Following{
		Open: func(ctx context.Context) (*dynamic.Collection, error) {
			cut()
			return f.open(ctx)
		},
		CaughtUp: func(Result, Status) { stop() },
		Restart:  func(error) {},
	})
	equal(f, "it is refused", errors.Is(err, fault.ErrNotFound), true)
	equal(f, "content", f.content(), []string{"1=1"})
}
