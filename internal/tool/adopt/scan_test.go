package adopt

import (
	"testing"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
)

func TestEachEntryIsCopiedOnceAfterARestart(t *testing.T) {
	t.Parallel()
	const entries = 600
	for name, source := range map[string]struct{ kind, fill, from string }{
		"keys": {"kind: map, value: uint8", "set source:%d 1", "source:*"},
		"hash": {"kind: map, value: uint8", "hset source %d 1", "source"},
		"set":  {"kind: set", "sadd source %d", "source"},
		"zset": {"kind: map, value: uint8", "zadd source 1 %d", "source"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := redistest.Start(t)
			f := setUp(t, server.Client(), source.kind+", key: uint64, capacity: 1000")
			f.send(numbered(entries, source.fill)...)
			job := f.job(source.from)
			redistest.ShortenPages(f.rdb, 100)
			pages := 0
			redistest.Intercept(f.rdb, func(args []string) {
				if redistest.IsScan(args) {
					if pages++; pages == 4 {
						server.Restart()
					}
				}
			})
			r, err := job.Copy(t.Context(), f.c)
			f.must(err)
			equal(f, "fit, written, verified and stored", []int64{r.Fit, r.Written, r.Verified, r.Entries},
				[]int64{entries, entries, entries, entries})
		})
	}
}

func TestASingleKeyIsFollowedToAnotherMaster(t *testing.T) {
	t.Parallel()
	const entries = 600
	cluster := redistest.StartCluster(t)
	rdb := cluster.Client()
	redistest.ShortenPages(rdb, 100)
	var migration redistest.Migration
	pages := 0
	redistest.Intercept(rdb, func(args []string) {
		if args[0] != "HSCAN" {
			return
		}
		switch pages++; pages {
		case 4:
			migration.MoveKeys()
		case 16: // The second pass is under way.
			migration.Finish()
		}
	})
	f := setUp(t, rdb, "kind: map, value: uint8, key: uint64, capacity: 1000")
	f.send(numbered(entries, "hset b %d 1")...) // The first master has its slot.
	migration = redistest.BeginMigration(cluster.Masters()[0], cluster.Masters()[2], "b")
	r := f.copy("b")
	equal(f, "fit, verified and stored", []int64{r.Fit, r.Verified, r.Entries}, []int64{entries, entries, entries})
}
