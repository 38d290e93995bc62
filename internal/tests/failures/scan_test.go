package failures

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/internal/testkit/slow"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/internal/wire"
	"github.com/shardgen/shardgen/runtime/shard"
)

// scanned is the number of things that each scanner must find.
const scanned = 60

// A scanner fills a namespace through admin, and returns an operation that scans it through rdb. The
// operation returns how many things it found or deleted.
type scanner func(t *testing.T, admin, rdb redis.UniversalClient, namespace string) func(context.Context) (int, error)

var scanners = map[string]scanner{
	"Clear": func(t *testing.T, _, rdb redis.UniversalClient, namespace string) func(context.Context) (int, error) {
		profiles := fillProfiles(t, rdb, namespace)
		return func(ctx context.Context) (int, error) {
			err := profiles.Clear(ctx)
			return scanned - countProfiles(ctx, profiles), err
		}
	},
	"Stats": func(t *testing.T, _, rdb redis.UniversalClient, namespace string) func(context.Context) (int, error) {
		profiles := fillProfiles(t, rdb, namespace)
		return func(ctx context.Context) (int, error) {
			stats, err := profiles.Stats(ctx)
			return int(stats.Entries), err
		}
	},
	"export": func(t *testing.T, _, rdb redis.UniversalClient, namespace string) func(context.Context) (int, error) {
		fillProfiles(t, rdb, namespace)
		c, err := dynamic.Open(t.Context(), wire.Wrap(rdb), "profiles", store.Options{Namespace: namespace})
		check(t, err)
		return func(ctx context.Context) (n int, err error) {
			for _, err = range c.All(ctx) {
				n++
			}
			return n, err
		}
	},
	"drop": func(t *testing.T, _, rdb redis.UniversalClient, namespace string) func(context.Context) (int, error) {
		fillProfiles(t, rdb, namespace)
		return func(ctx context.Context) (int, error) {
			keys, err := dynamic.Drop(ctx, wire.Wrap(rdb), dynamic.Place{Namespace: namespace, Prefix: "profiles"}, func(int) {})
			return int(keys) - 1, err // One is the manifest.
		}
	},
	"ls": func(t *testing.T, admin, rdb redis.UniversalClient, namespace string) func(context.Context) (int, error) {
		for i := range scanned {
			check(t, admin.Set(t.Context(), fmt.Sprintf("%s:c%d::meta:manifest", namespace, i), "{}", 0).Err())
		}
		return func(ctx context.Context) (int, error) {
			places, err := dynamic.List(ctx, wire.Wrap(rdb))
			return len(slices.DeleteFunc(places, func(p dynamic.Place) bool { return p.Namespace != namespace })), err
		}
	},
	"lost directory": func(t *testing.T, admin, rdb redis.UniversalClient, namespace string) func(context.Context) (int, error) {
		seats := open(t, rdb, OpenSeats, shard.WithNamespace(namespace))
		check(t, seats.SetMany(t.Context(), each(ids(scanned, seatsAShard), Visit{Country: CountryUS})))
		deleteLike(t, admin, namespace+":*:dir")
		return func(ctx context.Context) (int, error) {
			counts, err := seats.CountByCountry(ctx)
			return int(counts[CountryUS]), err
		}
	},
	"lost index": func(t *testing.T, admin, rdb redis.UniversalClient, namespace string) func(context.Context) (int, error) {
		pairs := open(t, rdb, OpenPairs, shard.WithNamespace(namespace))
		for i := range scanned {
			check(t, admin.Set(t.Context(), fmt.Sprintf("%s:pairs:a,%d:meta:manifest", namespace, i), "{}", 0).Err())
		}
		deleteLike(t, admin, namespace+":*:partitions")
		return func(ctx context.Context) (int, error) {
			partitions, err := pairs.Partitions(ctx)
			return len(partitions), err
		}
	},
}

func fillProfiles(t *testing.T, rdb redis.UniversalClient, namespace string) *Profiles {
	t.Helper()
	profiles := open(t, rdb, OpenProfiles, shard.WithNamespace(namespace))
	for id := range uint64(scanned) {
		check(t, profiles.Set(t.Context(), id, Profile{Age: 1}))
	}
	return profiles
}

func countProfiles(ctx context.Context, profiles *Profiles) (n int) {
	for id := range uint64(scanned) {
		if _, err := profiles.Get(ctx, id); err == nil {
			n++
		}
	}
	return n
}

// A disturbance happens once, while every scanner waits before one of its pages.
type disturbance struct {
	client  func() redis.UniversalClient
	before  func() // the scans begin, or nil
	pauseAt func() redistest.Match
	during  func()
}

// atPage matches a page of a scan, counting from 1.
func atPage(n int) func() redistest.Match {
	return func() redistest.Match {
		left := n
		return func([]string) bool {
			left--
			return left == 0
		}
	}
}

// atSecondMaster matches the first page of the second master that is scanned.
func atSecondMaster() redistest.Match {
	started := 0
	return func(args []string) bool {
		if args[1] == "0" {
			started++
		}
		return started == 2
	}
}

// disturbScans runs every scanner, with and without a wrapper, and wants each to find everything once.
func disturbScans(t *testing.T, d disturbance) {
	t.Helper()
	admin := d.client()
	var paused, scans sync.WaitGroup
	begin := make(chan struct{})
	resume := make(chan struct{})
	defer scans.Wait()
	defer close(resume)
	for name, prepare := range scanners {
		for _, wrapped := range []bool{false, true} {
			rdb := d.client()
			pause := func([]string) bool { return false }
			wait := sync.OnceFunc(func() {
				paused.Done()
				<-resume
			})

			redistest.Intercept(rdb, func(args []string) {
				if args[0] == "SCAN" && pause(args) {
					wait()
				}
			})
			redistest.ShortenPages(rdb, 50)
			if wrapped {
				rdb = wrapper{rdb}
			}
			scan := prepare(t, admin, rdb, strings.ReplaceAll(name, " ", "-")+strconv.FormatBool(wrapped))
			paused.Add(1)
			scans.Go(func() {
				defer wait()
				select {
				case <-begin:
				case <-resume: // The test has failed.
					return
				}
				pause = d.pauseAt()
				if n, err := scan(t.Context()); n != scanned || err != nil {
					t.Errorf("%s (wrapped: %t) came to %d of %d, with the error %v", name, wrapped, n, scanned, err)
				}
			})
		}
	}
	if d.before != nil {
		d.before()
	}
	close(begin)
	paused.Wait()
	d.during()
}

func TestScansAreCompleteAfterAChangeOfServer(t *testing.T) {
	t.Parallel()
	t.Run("restart", func(t *testing.T) {
		t.Parallel()
		server := redistest.Start(t)
		client := func() redis.UniversalClient { return server.Client() }
		disturbScans(t, disturbance{client: client, pauseAt: atPage(8), during: server.Restart})
	})
	t.Run("graceful failover", func(t *testing.T) {
		t.Parallel()
		f := redistest.StartSentinel(t)
		disturbScans(t, disturbance{client: f.Client, before: f.Sync, pauseAt: atPage(8), during: f.Switch})
	})
	t.Run("killed master", func(t *testing.T) {
		t.Parallel()
		slow.Test(t)
		f := redistest.StartSentinel(t)
		disturbScans(t, disturbance{client: f.Client, before: f.Sync, pauseAt: atPage(8), during: f.Kill})
	})
	t.Run("killed master of a cluster", func(t *testing.T) {
		t.Parallel()
		slow.Test(t)
		f := redistest.StartReplicatedCluster(t, "any")
		disturbScans(t, disturbance{client: f.Client, before: f.Sync, pauseAt: atPage(2), during: f.Kill})
	})
}

func inScanOrder(c *redistest.Cluster) []*redistest.Server {
	return slices.SortedFunc(slices.Values(c.Masters()), func(a, b *redistest.Server) int { return cmp.Compare(a.Addr, b.Addr) })
}

// someKeys returns a key of each namespace on a master.
func someKeys(t *testing.T, master *redistest.Server) []string {
	t.Helper()
	keys := keysLike(t, master.Client(), "*[0-9]*")
	namespace := func(key string) string { return key[:strings.Index(key, ":")] }
	return slices.CompactFunc(keys, func(a, b string) bool { return namespace(a) == namespace(b) })
}

func TestScansAreCompleteWhileSlotsMove(t *testing.T) {
	t.Parallel()
	// start returns a disturbance of a new cluster, and the masters in the order in which they are scanned.
	start := func(t *testing.T) (*redistest.Cluster, disturbance, []*redistest.Server) {
		t.Parallel()
		c := redistest.StartCluster(t)
		return c, disturbance{client: func() redis.UniversalClient { return c.Client() }, pauseAt: atSecondMaster}, inScanOrder(c)
	}
	t.Run("in both directions", func(t *testing.T) {
		_, d, masters := start(t)
		d.during = func() {
			backward := someKeys(t, masters[2])
			redistest.BeginMigration(masters[0], masters[1], someKeys(t, masters[0])...).Finish()
			redistest.BeginMigration(masters[2], masters[0], backward...).Finish()
		}
		disturbScans(t, d)
	})
	t.Run("half migrated throughout", func(t *testing.T) {
		_, d, masters := start(t)
		var migration redistest.Migration
		d.before = func() { migration = redistest.BeginMigration(masters[2], masters[0], someKeys(t, masters[2])...) }
		d.during = func() { migration.MoveKeys() }
		disturbScans(t, d)
	})
	t.Run("to a new master", func(t *testing.T) {
		slow.Test(t)
		c, d, masters := start(t)
		d.during = func() { redistest.BeginMigration(masters[2], c.AddMaster(), someKeys(t, masters[2])...).Finish() }
		disturbScans(t, d)
	})
}
