package wire_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/internal/wire"
)

func TestATrackerReportsWantedKeysUntilItsMasterBecomesAReplica(t *testing.T) {
	t.Parallel()
	rdb, ctx := redistest.Start(t).Client(), t.Context()
	tracker, err := wire.Track(ctx, wire.Wrap(rdb), "a:", func(key string) bool { return key != "a:unwanted" })
	if err != nil {
		t.Fatal(err)
	}
	defer tracker.Close()

	rdb.MSet(ctx, "a:1", 1, "a:unwanted", 1, "b:1", 1)
	rdb.Eval(ctx, "return redis.call('hset', KEYS[1], 'f', 1)", []string{"a:2"})
	rdb.Del(ctx, "a:1")
	for _, want := range [][]string{{"a:1", "a:2"}, nil} {
		got, err := tracker.Changes(ctx)
		if slices.Sort(got); !slices.Equal(got, want) || errors.Join(err, tracker.CheckMasters(ctx)) != nil {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}

	host, port, _ := strings.Cut(redistest.Start(t).Addr, ":")
	rdb.Do(ctx, "replicaof", host, port)
	if err := tracker.CheckMasters(ctx); !errors.Is(err, wire.ErrChangesLost) || !strings.Contains(err.Error(), "has become a replica") {
		t.Errorf("got %v", err)
	}
}
