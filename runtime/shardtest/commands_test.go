package shardtest_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/runtime/shardtest"
)

// onBoth holds the embedded server and a real one to the same expectations.
func onBoth(t *testing.T, test func(t *testing.T, rdb *redis.Client)) {
	t.Run("shardtest", func(t *testing.T) { test(t, shardtest.New(t)) })
	t.Run("redis", func(t *testing.T) { test(t, redistest.Start(t).Client()) })
}

func expect(t *testing.T, cmd *redis.Cmd, want any) {
	t.Helper()
	if got := outcome(cmd); got != fmt.Sprintf("%v <nil>", want) {
		t.Errorf("%.80s: got %s, want %v", fmt.Sprint(cmd.Args()), got, want)
	}
}

func TestObjectEncoding(t *testing.T) {
	numbers := func(n, each int) (args []any) {
		for i := range n * each {
			args = append(args, i/each)
		}
		return args
	}
	long := strings.Repeat("x", 65)
	cases := []struct {
		command string
		args    []any
		want    string
	}{
		{"HSET", numbers(512, 2), "listpack"},
		{"HSET", numbers(513, 2), "hashtable"},
		{"HSET", []any{long[1:], long[1:]}, "listpack"},
		{"HSET", []any{"f", long}, "hashtable"},
		{"HSET", []any{long, "v"}, "hashtable"},
		{"SADD", numbers(512, 1), "intset"},
		{"SADD", numbers(513, 1), "hashtable"},
		{"SADD", append(numbers(200, 1), "007"), "hashtable"},
		{"ZADD", numbers(128, 2), "listpack"},
		{"ZADD", numbers(129, 2), "skiplist"},
		{"SET", []any{-5}, "int"},
		{"SET", []any{"text"}, "embstr"},
		{"SET", []any{long}, "raw"},
	}
	onBoth(t, func(t *testing.T, rdb *redis.Client) {
		for i, c := range cases {
			key := fmt.Sprint("case", i)
			if err := rdb.Do(t.Context(), append([]any{c.command, key}, c.args...)...).Err(); err != nil {
				t.Fatal(err)
			}
			for _, send := range routes {
				expect(t, send(t, rdb, "object", "encoding", key), c.want)
			}
		}
		if got := outcome(rdb.Do(t.Context(), "OBJECT", "ENCODING", "absent")); got != "<nil> redis: nil" {
			t.Errorf("an absent key: got %s", got)
		}
	})
}

func TestCommandsThatTheRuntimeUses(t *testing.T) {
	onBoth(t, func(t *testing.T, rdb *redis.Client) {
		ctx := t.Context()
		expect(t, rdb.Do(ctx, "BITFIELD", "a*:1", "SET", "u8", 0, 7), "[0]")
		expect(t, rdb.Do(ctx, "ZADD", "ab:1", 0, "a", 0, "b", 0, "c"), 3)
		expect(t, rdb.Do(ctx, "ZRANGEBYLEX", "ab:1", "(a", "+", "LIMIT", 0, 1), "[b]")
		expect(t, rdb.Do(ctx, "SCAN", 0, "MATCH", `a\*:*`, "COUNT", 100), "[0 [a*:1]]")

		sha := rdb.ScriptLoad(ctx, "return {redis.call('TIME')[1], redis.call('BITFIELD_RO', KEYS[1], 'GET', 'u8', 0)[1]}").Val()
		before := time.Now().Unix()
		got, err := rdb.EvalShaRO(ctx, sha, []string{"a*:1"}).Int64Slice()
		if err != nil || got[0] < before || got[0] > time.Now().Unix() || got[1] != 7 {
			t.Errorf("a read-only script at %d gave %v, %v", before, got, err)
		}
		for _, usage := range []*redis.IntCmd{rdb.MemoryUsage(ctx, "a*:1"), rdb.MemoryUsage(ctx, "a*:1", 0)} {
			if usage.Val() <= 0 {
				t.Error(usage)
			}
		}
	})
}

func TestScriptsCanReadRoundScores(t *testing.T) {
	const script = `
local all = redis.call('ZRANGE', KEYS[1], 0, -1, 'WITHSCORES')
return {all[2], all[3], tonumber(all[4]), tonumber(redis.call('ZSCORE', KEYS[1], '1e+15')),
  redis.call('ZSCORE', KEYS[1], 'absent') or 'none'}`
	onBoth(t, func(t *testing.T, rdb *redis.Client) {
		expect(t, rdb.Do(t.Context(), "ZADD", "k", "-inf", "least", -1e15, "1e+15"), 2)
		expect(t, rdb.Eval(t.Context(), script, []string{"k"}), "[-inf 1e+15 -1000000000000000 -1000000000000000 none]")
	})
}

func TestKeysExpireByTheClock(t *testing.T) {
	onBoth(t, func(t *testing.T, rdb *redis.Client) {
		ctx := t.Context()
		expect(t, rdb.Do(ctx, "MSET", "brief", 1, "lasting", 1), "OK")
		late := time.Now().Add(time.Hour).UnixMilli()
		expect(t, routes["lua"](t, rdb, "PEXPIRE", "brief", 20), 1)
		expect(t, rdb.Do(ctx, "PEXPIREAT", "lasting", late), 1)
		time.Sleep(30 * time.Millisecond)
		expect(t, rdb.Do(ctx, "EXISTS", "brief"), 0)
		expect(t, rdb.Do(ctx, "BITFIELD", "lasting", "SET", "u8", 64, 1), "[0]")
		expect(t, rdb.Do(ctx, "PEXPIRETIME", "lasting"), late)
	})
}

func TestAddedCommandsFollowTheConnection(t *testing.T) {
	onBoth(t, func(t *testing.T, rdb *redis.Client) {
		ctx := t.Context()
		conn := rdb.Conn()
		defer conn.Close()
		expect(t, conn.Do(ctx, "SELECT", 3), "OK")
		expect(t, conn.Do(ctx, "BITFIELD", "k", "SET", "u8", 0, 1), "[0]")
		expect(t, conn.Do(ctx, "MULTI"), "OK")
		expect(t, conn.Do(ctx, "BITFIELD", "k", "SET", "u8", 0, 2), "QUEUED")
		expect(t, conn.Do(ctx, "DISCARD"), "OK")
		expect(t, conn.Do(ctx, "BITFIELD_RO", "k", "GET", "u8", 0), "[1]")
		expect(t, rdb.Do(ctx, "BITFIELD_RO", "k", "GET", "u8", 0), "[0]")
	})
}
