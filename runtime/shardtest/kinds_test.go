package shardtest_test

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
)

// onEveryRoute runs test on both servers, empty, for each way to send a command.
func onEveryRoute(t *testing.T, test func(t *testing.T, do func(args ...any) *redis.Cmd)) {
	onBoth(t, func(t *testing.T, rdb *redis.Client) {
		for name, send := range routes {
			t.Run(name, func(t *testing.T) {
				expect(t, rdb.Do(t.Context(), "FLUSHALL"), "OK")
				test(t, func(args ...any) *redis.Cmd { return send(t, rdb, args...) })
			})
		}
	})
}

func expectWrongType(t *testing.T, cmd *redis.Cmd) {
	t.Helper()
	if !strings.Contains(fmt.Sprint(cmd.Err()), "WRONGTYPE") {
		t.Errorf("%v: want WRONGTYPE", cmd)
	}
}

func TestPFADDOfNoElement(t *testing.T) {
	onEveryRoute(t, func(t *testing.T, do func(...any) *redis.Cmd) {
		expect(t, do("pfadd", "h"), 1)
		expect(t, do("EXISTS", "h"), 1)
		expect(t, do("PFCOUNT", "h"), 0)
		expect(t, do("PFADD", "h", "a", ""), 1)
		deadline := time.Now().Add(time.Hour).UnixMilli()
		expect(t, do("PEXPIREAT", "h", deadline), 1)
		expect(t, do("PFADD", "h"), 0)
		expect(t, do("PFCOUNT", "h"), 2)
		expect(t, do("PEXPIRETIME", "h"), deadline)
		expect(t, do("SADD", "set", 1), 1)
		expectWrongType(t, do("PFADD", "set"))
	})
}

func TestPFCOUNTOfSeveralKeysIsTheirUnion(t *testing.T) {
	onEveryRoute(t, func(t *testing.T, do func(...any) *redis.Cmd) {
		expect(t, do("PFADD", "x", "a", "b", "c"), 1)
		expect(t, do("PFADD", "y", "c", "d"), 1)
		expect(t, do("SADD", "set", 1), 1)
		expect(t, do("pfcount", "x", "y"), 4)
		expect(t, do("PFCOUNT", "absent", "y", "y"), 2)
		expect(t, do("PFCOUNT", "absent", "missing"), 0)
		expectWrongType(t, do("PFCOUNT", "x", "set"))
		expect(t, do("PFCOUNT", "x"), 3)
		expect(t, do("DBSIZE"), 3)
	})
}

func TestPFCOUNTOfLargeUnions(t *testing.T) {
	onBoth(t, func(t *testing.T, rdb *redis.Client) {
		for key, span := range map[string][2]int{"low": {0, 60_000}, "high": {40_000, 100_000}, "few": {99_900, 100_100}} {
			add := []any{"PFADD", key}
			for i := span[0]; i < span[1]; i++ {
				add = append(add, i)
			}
			expect(t, rdb.Do(t.Context(), add...), 1)
		}
		for keys, want := range map[string]float64{"low high": 100_000, "few low": 60_200, "high few low": 100_100} {
			got, err := rdb.PFCount(t.Context(), strings.Fields(keys)...).Result()
			if err != nil || math.Abs(float64(got)/want-1) > 0.03 {
				t.Errorf("PFCOUNT %s = %d, %v; want about %v", keys, got, err, want)
			}
		}
	})
}

func TestCommandsOfIntsets(t *testing.T) {
	onEveryRoute(t, func(t *testing.T, do func(...any) *redis.Cmd) {
		expect(t, do("SMISMEMBER", "s", -1, 0), "[0 0]")
		expect(t, do("SADD", "s", -1, math.MinInt64, math.MaxInt64), 3)
		expect(t, do("SMISMEMBER", "s", -1, 0, math.MaxInt64, math.MaxInt64-1, -1), "[1 0 1 0 1]")
		expect(t, do("OBJECT", "ENCODING", "s"), "intset")
		expect(t, do("SADD", "s", uint64(1<<63)), 1)
		expect(t, do("OBJECT", "ENCODING", "s"), "hashtable")
		expect(t, do("HSET", "hash", "f", "v"), 1)
		expectWrongType(t, do("SMISMEMBER", "hash", -1))
	})
}

func TestCommandsOfBitmaps(t *testing.T) {
	onEveryRoute(t, func(t *testing.T, do func(...any) *redis.Cmd) {
		expect(t, do("BITCOUNT", "b", 0, 7), 0)
		expect(t, do("SETRANGE", "b", 8, "\xa5"), 9)
		expect(t, do("BITFIELD", "b", "SET", "i1", 0, -1, "SET", "i32", 7, -1, "SET", "i1", 63, -1), "[0 0 0]")
		expect(t, do("BITFIELD", "b", "SET", "i1", 8, 0, "GET", "u1", 8, "GET", "u1", 9, "GET", "i1", 9), "[-1 0 1 -1]")
		for span, want := range map[[2]int]int{{0, 0}: 2, {0, 7}: 33, {0, -1}: 37, {8, 99}: 4, {9, 99}: 0, {3, 2}: 0} {
			expect(t, do("BITCOUNT", "b", span[0], span[1]), want)
		}
	})
}

func TestCommandsOfThePartitionIndex(t *testing.T) {
	onBoth(t, func(t *testing.T, rdb *redis.Client) {
		ctx := t.Context()
		expect(t, rdb.Do(ctx, "ZMSCORE", "z", "a", "b"), "[<nil> <nil>]")
		expect(t, rdb.Do(ctx, "ZSCAN", "z", 0, "COUNT", 1000), "[0 []]")
		expect(t, rdb.Do(ctx, "ZADD", "z", 0, "a", 1798761600001, "b"), 2)
		expect(t, rdb.Do(ctx, "ZMSCORE", "z", "a", "", "b"), "[0 <nil> 1.798761600001e+12]")
		// The servers spell a large score differently, so it has to be read as a float.
		page, cursor := rdb.ZScan(ctx, "z", 0, "b", 1000).Val()
		if len(page) != 2 || cursor != 0 {
			t.Fatalf("ZSCAN = %v, %d", page, cursor)
		}
		if score, err := strconv.ParseFloat(page[1], 64); score != 1798761600001 {
			t.Errorf("ZSCAN gave the score %v, %v", score, err)
		}
		expect(t, routes["lua"](t, rdb, "ZSCORE", "z", "b"), "1798761600001")
		expect(t, routes["lua"](t, rdb, "ZRANGEBYSCORE", "z", "(0", 1798761600001, "LIMIT", 0, 64), "[b]")
	})
}
