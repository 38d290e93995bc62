package records_test

import (
	"maps"
	"slices"
	"sync/atomic"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/runtime/layout"
)

func TestWritesBeforeAMigrationTakeTurns(t *testing.T) {
	t.Parallel()
	const goroutines, writes = 60, 4
	eachKind(t, func(t *testing.T, s site) {
		ctx := t.Context()
		sent := redistest.Record(s.rdb)
		s.open(s.v1)
		newer := s.open(s.v2)
		var logins atomic.Uint64
		var group errgroup.Group
		for range goroutines {
			group.Go(func() (err error) {
				for i := 0; i < writes && err == nil; i++ {
					err = newer.Set(ctx, 1, person{Logins: logins.Add(1)})
				}
				return err
			})
		}
		must(t, group.Wait())
		swaps := slices.DeleteFunc(sent.Take(), func(args []string) bool { return args[0] != "EVALSHA" })
		if len(swaps) > 2*goroutines*writes {
			t.Errorf("%d writes took %d attempts", goroutines*writes, len(swaps))
		}

		// Batches go on one key at a time where they keep losing.
		for range goroutines {
			group.Go(func() error {
				p := person{Logins: logins.Add(1)}
				return newer.SetMany(ctx, maps.All(map[uint32]person{1: p, 2: p}))
			})
		}
		must(t, group.Wait())
		for key := range uint32(2) {
			p, err := newer.Get(ctx, key+1)
			must(t, err)
			want(t, "written by a batch", p.Logins > goroutines*writes, true)
		}
	}, layout.Map, layout.Array)
}
