package kinds_test

import (
	"context"
	"errors"
	"log/slog"
	"os"

	"github.com/shardgen/shardgen/examples/kinds"
	"github.com/shardgen/shardgen/runtime/shard"
	"github.com/shardgen/shardgen/runtime/shardtest"
)

// An observer gets one event for each call, here for log/slog.
func Example_observer() {
	ctx, srv := context.Background(), must(shardtest.Start())
	defer srv.Close()
	logger := slog.New(slog.NewTextHandler(os.Stdout, &slog.HandlerOptions{ReplaceAttr: timeless}))

	levels := must(kinds.OpenLevels(ctx, srv.Client(), kinds.LevelsV1, shard.WithObserver(func(ctx context.Context, e shard.Event) {
		level := slog.LevelInfo
		if e.Err != nil && !errors.Is(e.Err, shard.ErrNotFound) {
			level = slog.LevelError
		}
		logger.Log(ctx, level, e.Collection+"."+e.Operation, "items", e.Items, "took", e.Duration, "failed", e.Err != nil)
	})))

	check(levels.Set(ctx, 7, 255))
	must(levels.GetMany(ctx, []uint32{6, 7, 8}))
	_, _ = levels.Incr(ctx, 7, 1)
	// Output:
	// level=INFO msg=Levels.Set items=1 failed=false
	// level=INFO msg=Levels.GetMany items=3 failed=false
	// level=ERROR msg=Levels.Incr items=1 failed=true
}

// timeless leaves out what differs from run to run.
func timeless(_ []string, a slog.Attr) slog.Attr {
	if a.Key == slog.TimeKey || a.Key == "took" {
		return slog.Attr{}
	}
	return a
}
