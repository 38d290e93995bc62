package failures

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/internal/wire"
	"github.com/shardgen/shardgen/runtime/shard"
)

// onScan calls do before each SCAN of rdb, with the page's number from 1.
func onScan(rdb redis.UniversalClient, do func(page int)) {
	var pages atomic.Int64
	redistest.Intercept(rdb, func(args []string) {
		if args[0] == "SCAN" {
			do(int(pages.Add(1)))
		}
	})
}

func TestStatsCountsEachKeyOnceAfterAFailedDial(t *testing.T) {
	t.Parallel()
	server := redistest.Start(t)
	admin := server.Client()
	fillProfiles(t, admin, "n")
	var refuse atomic.Bool
	dial := func(ctx context.Context, network, addr string) (net.Conn, error) {
		if refuse.Swap(false) {
			return nil, &net.OpError{Op: "dial", Err: errors.New("refused by the test")}
		}
		return new(net.Dialer).DialContext(ctx, network, addr)
	}
	rdb := redis.NewClient(&redis.Options{Addr: server.Addr, Dialer: dial, DialerRetries: 1, MaxRetries: -1})
	defer rdb.Close()
	redistest.ShortenPages(rdb, 10)
	onScan(rdb, func(page int) {
		if page == 3 {
			check(t, admin.ClientKillByFilter(t.Context(), "type", "normal").Err())
			refuse.Store(true)
		}
	})
	stats, err := open(t, rdb, OpenProfiles, shard.WithNamespace("n")).Stats(t.Context())
	if stats.Entries != scanned || err != nil || refuse.Load() {
		t.Errorf("Stats counted %d of %d, with the error %v", stats.Entries, scanned, err)
	}
}

func TestPartitionsAreCompleteAfterARestart(t *testing.T) {
	t.Parallel()
	const partitions = 2500
	server := redistest.Start(t)
	rdb := server.Client()
	pairs := open(t, rdb, OpenPairs)
	members := make([]redis.Z, partitions)
	for i := range members {
		members[i].Member = fmt.Sprint("a,", i)
		members[i].Score = float64(i % 3 * 4e12) // no deadline, or one of two distant ones
	}
	check(t, rdb.ZAdd(t.Context(), "pairs::meta:partitions", members...).Err())
	check(t, errOf(pairs.Partitions(t.Context()))) // This loads the scripts.
	pages := 0
	redistest.Intercept(rdb, func(args []string) {
		if strings.Contains(strings.Join(args, " "), ":meta:partitions") {
			switch pages++; pages {
			case 2:
				server.Restart()
			case 3: // The member that the last page ended with is removed, so the later ones change rank.
				check(t, server.Client().ZRem(t.Context(), "pairs::meta:partitions", args[len(args)-2]).Err())
			}
		}
	})
	if found, err := pairs.Partitions(t.Context()); len(found) != partitions || err != nil || pages < 3 {
		t.Errorf("found %d of %d partitions in %d pages, with the error %v", len(found), partitions, pages, err)
	}
}

func TestClearDeletesNoEntryTwice(t *testing.T) {
	t.Parallel()
	const entries = 700 // more than Clear deletes at once
	server := redistest.Start(t)
	admin := server.Client()
	writer := open(t, admin, OpenProfiles)
	for id := range uint64(entries) {
		check(t, writer.Set(t.Context(), id, Profile{Age: 1}))
	}
	rdb := server.Client()
	redistest.ShortenPages(rdb, 50)
	var rewritten []uint64
	onScan(rdb, func(int) {
		if rewritten != nil || admin.DBSize(t.Context()).Val() > entries {
			return
		}
		for id := range uint64(scanned) {
			if _, err := writer.Get(t.Context(), id); errors.Is(err, shard.ErrNotFound) {
				check(t, writer.Set(t.Context(), id, Profile{Age: 2}))
				rewritten = append(rewritten, id)
			}
		}
		server.Restart()
	})
	// To Clear, the entries that are back might as well be deletions that a failover has undone.
	profiles := open(t, rdb, OpenProfiles)
	wantError(t, "Clear", profiles.Clear(t.Context()), shard.ErrOutcomeUnknown)
	if stats, err := profiles.Stats(t.Context()); int(stats.Entries) != len(rewritten) || len(rewritten) == 0 || err != nil {
		t.Errorf("%d entries are left of the %d that were written after their deletion, %v", stats.Entries, len(rewritten), err)
	}
}

func TestAScanThatCannotFinishSaysWhy(t *testing.T) {
	t.Parallel()
	server := redistest.Start(t)
	admin := server.Client()
	fillProfiles(t, admin, "n")
	rdb := server.Client()
	redistest.ShortenPages(rdb, 10)
	redistest.Intercept(rdb, func(args []string) {
		if args[0] == "SCAN" && args[1] != "0" {
			check(t, admin.ClientKillByFilter(t.Context(), "type", "normal").Err())
		}
	})
	brief := open(t, rdb, OpenProfiles, shard.WithNamespace("n"), shard.WithRetryPeriod(50*time.Millisecond))
	_, err := brief.Stats(t.Context())
	wantText(t, "Stats", err, "is incomplete")
	if !wire.Outage(err) {
		t.Errorf("%v is not marked as an outage", err)
	}

	patient := open(t, rdb, OpenProfiles, shard.WithNamespace("n"), shard.WithRetryPeriod(time.Hour))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	onScan(rdb, func(page int) {
		if page == 5 {
			cancel()
		}
	})
	_, err = patient.Stats(ctx)
	wantError(t, "a cancelled Stats", err, context.Canceled)
	wantText(t, "a cancelled Stats", err, "the connection broke")
}

func TestScansLeaveAConnectionForOtherCommands(t *testing.T) {
	t.Parallel()
	server := redistest.Start(t)
	profiles := open(t, server.Client(), OpenProfiles)
	for id := range uint64(700) {
		check(t, profiles.Set(t.Context(), id, Profile{Age: 1}))
	}
	for _, poolSize := range []int{1, 2} {
		rdb := redis.NewClient(&redis.Options{Addr: server.Addr, PoolSize: poolSize})
		defer rdb.Close()
		redistest.ShortenPages(rdb, 50)
		var scans sync.WaitGroup
		for _, client := range []redis.UniversalClient{rdb, rdb, wrapper{rdb}} {
			c, err := dynamic.Open(t.Context(), wire.Wrap(client), "profiles", store.Options{})
			check(t, err)
			scans.Go(func() {
				if stats, err := c.Stats(t.Context()); stats.Entries != 700 || err != nil {
					t.Errorf("with a pool of %d, Stats counted %d, %v", poolSize, stats.Entries, err)
				}
			})
		}
		scans.Wait()
	}
}

func TestAScanNoticesMovedSlotsWithoutClusterNodes(t *testing.T) {
	t.Parallel()
	c := redistest.StartCluster(t)
	fillProfiles(t, c.Client(), "n")
	everywhere(t, c.Client(), "acl", "setuser", "app", "on", ">app", "~*", "+@all", "-cluster|nodes")
	masters := inScanOrder(c)
	rdb := redis.NewClusterClient(&redis.ClusterOptions{Addrs: []string{masters[0].Addr}, Username: "app", Password: "app"})
	defer rdb.Close()
	onScan(rdb, func(page int) {
		if page == 2 {
			redistest.BeginMigration(masters[2], masters[0], someKeys(t, masters[2])...).Finish()
		}
	})
	stats, err := open(t, rdb, OpenProfiles, shard.WithNamespace("n")).Stats(t.Context())
	if stats.Entries != scanned || err != nil {
		t.Errorf("Stats counted %d of %d, with the error %v", stats.Entries, scanned, err)
	}
}
