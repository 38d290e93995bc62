package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/redis/go-redis/v9"
	"github.com/spf13/cobra"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
)

var errOutOfReach = errors.New("out of reach")

// cutOff is a hook that fails every command on a key that contains part, and counts those commands.
type cutOff struct {
	part     string
	failures atomic.Int64
}

func (*cutOff) DialHook(next redis.DialHook) redis.DialHook { return next }

func (*cutOff) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return next
}

func (c *cutOff) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, cmd redis.Cmder) error {
		if cmd.Name() == "scan" || !strings.Contains(cmd.String(), c.part) {
			return next(ctx, cmd)
		}
		c.failures.Add(1)
		return errOutOfReach
	}
}

func TestLsStopsWhenTheServerIsOutOfReach(t *testing.T) {
	t.Parallel()
	redisServer := redistest.Start(t)
	sh := newShell(t, redisServer.Addr)
	sh.write("s.yaml", scoresSchema+"  Hits: {kind: map, version: 1, key: uint32, value: uint8, capacity: 10, partition: {site: string}}\n")
	sh.write("in.csv", "id,value\n1,10\n")
	for i := range 3 {
		sh.expect(exitOK, "Wrote", "import", "scores", "in.csv", "--schema", "s.yaml", fmt.Sprint("--namespace=lost", i))
		sh.expect(exitOK, "Wrote", "import", "hits", "in.csv", "--schema", "s.yaml", fmt.Sprint("--partition=site=gone", i))
	}

	for part, list := range map[string]func(*server, bar) ([]listed, error){
		"lost": func(s *server, progress bar) ([]listed, error) { return listCollections(t.Context(), s, progress) },
		"gone": func(s *server, progress bar) ([]listed, error) {
			return listPartitions(t.Context(), s, "hits", progress)
		},
	} {
		hook := &cutOff{part: part}
		s := &server{rdb: redisServer.Client(), report: report{cmd: new(cobra.Command)}}
		s.rdb.AddHook(hook)
		_, err := list(s, s.progress("scanning", unknownTotal))
		if n := hook.failures.Load(); n != 1 || !errors.Is(err, errOutOfReach) {
			t.Errorf("%s: got %v after %d failures, want the first failure", part, err, n)
		}
	}
}
