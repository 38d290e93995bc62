package cli

import (
	"context"
	"fmt"
	"slices"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/internal/tool/dial"
)

type scriptTest struct{}

// keepTest lets a script's commands tie servers to its own subtest.
func keepTest(env *testscript.Env) error {
	env.Values[scriptTest{}] = env.T()
	return nil
}

func testOf(ts *testscript.TestScript) testing.TB { return ts.Value(scriptTest{}).(testing.TB) }

// redis [cluster | sentinel | SERVER-ARGS...] starts servers for this script alone, and sets
// $REDIS_URL and $REDIS_ADDR. It skips the script if there is no redis-server.
func startRedis(ts *testscript.TestScript, _ bool, args []string) {
	var addr, query string
	switch t := testOf(ts); {
	case len(args) > 0 && args[0] == "cluster":
		addr = redistest.StartCluster(t, args[1:]...).Masters()[0].Addr
	case len(args) > 0 && args[0] == "sentinel":
		addr, query = redistest.StartSentinel(t).SentinelAddr, "?master_name=main"
	default:
		addr = redistest.Start(t, args...).Addr
	}
	ts.Setenv("REDIS_ADDR", addr)
	ts.Setenv("REDIS_URL", "redis://"+addr+query)
}

// rediskey VARIABLE PATTERN sets a variable to the first key that matches.
func redisKey(ts *testscript.TestScript, _ bool, args []string) {
	rdb, err := dial.Connect(context.Background(), ts.Getenv("REDIS_URL"))
	ts.Check(err)
	defer rdb.Close()
	keys, err := rdb.Keys(context.Background(), args[1]).Result()
	if len(keys) == 0 {
		ts.Fatalf("no key matches %s: %v", args[1], err)
	}
	ts.Setenv(args[0], slices.Min(keys))
}

// rediscli ARGS... sends a command to $REDIS_URL, and prints the reply as stdout, an item a line.
func redisCLI(ts *testscript.TestScript, negated bool, args []string) {
	rdb, err := dial.Connect(context.Background(), ts.Getenv("REDIS_URL"))
	ts.Check(err)
	defer rdb.Close()
	command := make([]any, len(args))
	for i, arg := range args {
		command[i] = arg
	}
	reply, err := rdb.Do(context.Background(), command...).Result()
	if (err != nil) != negated {
		ts.Fatalf("got %v and the error %v", reply, err)
	}
	items, several := reply.([]any)
	if !several {
		items = []any{reply}
	}
	out := ts.Stdout()
	for _, item := range items {
		fmt.Fprintln(out, item)
	}
}
