package upkeep

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/runtime/layout"
)

// leaveMigrationByHand leaves a map partway through a migration that only its application can run.
func (f fixture) leaveMigrationByHand(prefix string) {
	old := f.crowded(prefix).Spec
	spec := mapSpec(prefix)
	spec.Layout.Version = 2
	spec.Layout.Value.Fields[0].Type = layout.Int
	spec.Earlier = []layout.Earlier{{Layout: old.Layout, Manual: true, Up: func(record []byte) ([]byte, error) { return record, nil }}}
	ctx, cancel := context.WithCancel(f.Context())
	defer cancel()
	err := f.create("", spec, 0).Migrate(ctx, store.Move{Rate: 100_000, Progress: func(p store.Progress) {
		if !p.Trial {
			cancel()
		}
	}})
	if !errors.Is(err, context.Canceled) {
		f.Fatalf("the migration ended with %v", err)
	}
}

func TestAPassGoesOnPastEveryFault(t *testing.T) {
	f, server := start(t)
	for _, prefix := range []string{"denied", "garbled", "later", "shard", "whole"} {
		f.create("", mapSpec(prefix), 20)
	}
	f.create("", arraySpec("array"), 5) // Only its count reads its shards.
	f.create("", partitionedSpec("parts"), 20, "a", "b", "c")
	f.leaveMigrationByHand("manual")
	f.do("set", "garbled::meta:manifest", "{")
	f.do("set", "later::meta:manifest", `{"format":99}`)
	f.do("set", f.keys("shard::??????:0")[0], "x")
	f.do("copy", "parts::meta:partitions", f.keys("array::??????:0")[0], "replace")
	f.do("set", "parts:a:meta:manifest", "{")
	f.do("acl", "setuser", "some", "on", ">secret", "+@all", "~[^d]*")
	limited := redis.NewClient(&redis.Options{Addr: server.Addr, Username: "some", Password: "secret"})
	defer limited.Close()

	k := keeperOf(limited, Config{})
	failures := map[string]string{
		"array": "counting the entries", "denied": "NOPERM", "garbled": "is not a manifest", "later": "upgrade shardgen",
		"manual": "call Migrate", "parts": "partition a:", "shard": "something else wrote to it",
	}
	f.once(k, failures)
	for name := range failures {
		f.expect(k, series{of(name, "collection_errors_total"): 1, of(name, "collection_last_success_timestamp_seconds"): 0})
	}
	f.expect(k, series{
		of("whole", "collection_errors_total"): 0, of("whole", "collection_capacity_entries"): 40,
		of("shard", "collection_entries"): absent, of("shard", "collection_moving"): absent,
		of("manual", "collection_entries"): 1000, of("manual", "collection_moving"): 1,
		of("parts", "collection_moved_entries_total"): 40,
	})

	f.run(k)
	f.await(k, passes(partial), 1)
	f.expect(k, series{"shardgen_pass_errors": 7, "shardgen_pass_last_success_timestamp_seconds": 0, passes(succeeded): 0})
	f.await(k, "shardgen_pass_last_complete_timestamp_seconds", 1)
}

func TestAFullServerFailsOnlyWhatMustGrow(t *testing.T) {
	f, _ := start(t)
	f.create("", mapSpec("full"), 20)
	f.create("", mapSpec("roomy"), 5)
	f.do("config", "set", "maxmemory", 1)
	k := keeperOf(f.rdb, Config{})
	f.once(k, map[string]string{"full": "maxmemory"})
	f.expect(k, series{of("full", "collection_over_capacity"): 1, of("roomy", "collection_over_capacity"): 0})
}

func TestEachPassListsAfresh(t *testing.T) {
	f, _ := start(t)
	f.create("", mapSpec("old"), 1)
	k := keeperOf(f.rdb, Config{})
	f.once(k, nil)
	f.expect(k, series{of("old", "collection_entries"): 1})
	f.drop("old")
	f.create("", mapSpec("new"), 2)
	f.once(k, nil)
	f.expect(k, series{of("old", "collection_errors_total"): absent, of("new", "collection_entries"): 2})
}

// beforeRead returns a client that calls act ahead of its nth read of a key.
func beforeRead(server *redistest.Server, key string, n int, act func()) *redis.Client {
	rdb := server.Client()
	redistest.Intercept(rdb, func(args []string) {
		if !strings.HasPrefix(args[0], "GET") || args[1] != key {
			return
		}
		n--
		if n == 0 {
			act()
		}
	})
	return rdb
}

func TestADroppedCollectionStaysDropped(t *testing.T) {
	for name, spec := range map[string]*layout.Collection{"map": mapSpec("c"), "array": arraySpec("c"), "cache": cacheSpec("c")} {
		for read := 1; read <= 3; read++ { // by the tool, by the store as it opens, and by Maintain
			t.Run(fmt.Sprint(name, read), func(t *testing.T) {
				f, server := start(t)
				f.create("", spec, 5)
				k := keeperOf(beforeRead(server, "c::meta:manifest", read, func() { f.drop("c") }), Config{})
				f.once(k, nil)
				f.expect(k, series{of("c", "collection_errors_total"): absent})
				if keys := f.keys("*"); len(keys) > 0 {
					t.Errorf("the pass wrote %q", keys)
				}
			})
		}
	}
}

func TestAPartitionThatIsBeingDroppedGetsNoManifest(t *testing.T) {
	f, _ := start(t)
	f.create("", partitionedSpec("c"), 5, "a")
	f.do("del", "c:a:meta:manifest")
	f.once(keeperOf(f.rdb, Config{}), map[string]string{"c": "no c:a:meta:manifest"})
	if keys := f.keys("c:a:meta:*"); len(keys) > 0 {
		t.Errorf("the pass wrote %q", keys)
	}
}

func TestAPassLeavesTheManifestOfADeployAlone(t *testing.T) {
	f, server := start(t)
	const key = "c::meta:manifest"
	f.create("", mapSpec("c"), 5)
	var deployed string
	rdb := beforeRead(server, key, 2, func() {
		spec := mapSpec("c")
		spec.Capacity = 77
		f.create("", spec, 0)
		deployed = f.rdb.Get(t.Context(), key).Val()
	})
	f.once(keeperOf(rdb, Config{}), nil)
	if after := f.rdb.Get(t.Context(), key).Val(); after != deployed {
		t.Errorf("the manifest changed from\n%s\nto\n%s", deployed, after)
	}
}

func TestTheAbsenceOfTheOnlyCollectionIsAnError(t *testing.T) {
	f, _ := start(t)
	f.create("", mapSpec("other"), 1)
	k := keeperOf(f.rdb, Config{Only: &dynamic.Place{Prefix: "typo"}})
	f.once(k, map[string]string{"typo": "there is no collection typo"})
	f.expect(k, series{of("typo", "collection_errors_total"): 1, of("other", "collection_errors_total"): absent})
}

func TestAPassStopsOnlyIfSeveralCollectionsInARowAreOutOfReach(t *testing.T) {
	f, server := start(t)
	for _, prefix := range []string{"a_lost", "b_lost", "c", "d_lost", "e_lost", "f_lost", "g"} {
		f.create("", mapSpec(prefix), 1)
	}
	errLost := errors.New("out of reach")
	rdb := server.Client()
	rdb.AddHook(redistest.Hook(func(commands []redis.Cmder, send func() error) error {
		if strings.Contains(commands[0].String(), "_lost") {
			return errLost
		}
		return send()
	}))
	outcomes, err := keeperOf(rdb, Config{}).Once(t.Context())
	if !errors.Is(err, errLost) || len(outcomes) != 6 || outcomes[2].Err != nil {
		t.Errorf("got %v after %+v, want a stop at f_lost", err, outcomes)
	}
}

func TestTwoPassesAtOnceMakeOneMove(t *testing.T) {
	f, server := start(t)
	c := f.crowded("c")
	var both sync.WaitGroup
	for range 2 {
		both.Go(func() {
			outcomes, err := keeperOf(server.Client(), Config{Rate: 5000}).Once(t.Context())
			if err != nil || slices.ContainsFunc(outcomes, func(o Outcome) bool { return o.Err != nil || o.Stats.Entries != 1000 }) {
				t.Errorf("got %+v and %v", outcomes, err)
			}
		})
	}
	both.Wait()
	v, err := c.Refresh(t.Context())
	f.ok(err)
	if v.From != nil || v.Current.Number != 1 || v.Current.Capacity != 2000 {
		t.Errorf("got the generation %+v, from %+v", v.Current, v.From)
	}
}

func TestACollectionThatVanishesBetweenPassesIsLogged(t *testing.T) {
	f, server := start(t)
	f.create("", mapSpec("c"), 5)
	var log strings.Builder
	k := keeperOf(server.Client(), Config{Log: slog.New(slog.NewTextHandler(&log, nil))})
	f.once(k, nil)
	f.do("del", "c::meta:manifest")
	f.once(k, nil)
	f.once(k, nil)
	if strings.Count(log.String(), `msg="collection is gone" collection=c`) != 1 {
		t.Errorf("the log is:\n%s", &log)
	}
}
