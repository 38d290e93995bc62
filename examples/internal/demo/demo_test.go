package demo_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/examples/internal/demo"
	"github.com/shardgen/shardgen/internal/testkit/redistest"
)

func TestMain(m *testing.M) { redistest.Main(m) }

func TestAnInterruptedRunRemovesOnlyItsOwnKeys(t *testing.T) {
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		var addr string
		switch rdb := rdb.(type) {
		case *redis.Client:
			addr = rdb.Options().Addr
		case *redis.ClusterClient:
			addr = rdb.Options().Addrs[0]
		}
		ctx, interrupt := context.WithCancel(t.Context())
		defer interrupt()
		var neighbour string
		err := demo.With(ctx, "redis://"+addr, func(r demo.Redis) error {
			neighbour = r.Namespace + "x:0"
			pipe := r.Client.Pipeline()
			pipe.Set(ctx, neighbour, "kept", 0)
			for i := range 5000 {
				pipe.Set(ctx, fmt.Sprint(r.Namespace, ":", i), 1, 0)
			}
			if _, err := pipe.Exec(ctx); err != nil {
				t.Error(err)
			}
			interrupt()
			return ctx.Err()
		})
		if !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
		if n, kept := rdb.DBSize(t.Context()).Val(), rdb.Get(t.Context(), neighbour).Val(); n != 1 || kept != "kept" {
			t.Errorf("%d keys are left, and the neighbour holds %q", n, kept)
		}
	})
}

func TestABadURLIsNotQuoted(t *testing.T) {
	err := demo.With(t.Context(), "redis://me:secret@127.0.0.1:port", nil)
	if err == nil || !strings.HasPrefix(err.Error(), "-url must look like") || strings.Contains(err.Error(), "secret") {
		t.Errorf("got %v", err)
	}
}
