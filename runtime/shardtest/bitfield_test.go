package shardtest_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/internal/testkit/slow"
	"github.com/shardgen/shardgen/runtime/shardtest"
)

// routes are the three ways in which a command reaches a server.
var routes = map[string]func(t *testing.T, rdb *redis.Client, args ...any) *redis.Cmd{
	"direct": func(t *testing.T, rdb *redis.Client, args ...any) *redis.Cmd {
		return rdb.Do(t.Context(), args...)
	},
	"multi": func(t *testing.T, rdb *redis.Client, args ...any) *redis.Cmd {
		tx := rdb.TxPipeline()
		tx.Ping(t.Context())
		cmd, after := tx.Do(t.Context(), args...), tx.Echo(t.Context(), "after")
		_, _ = tx.Exec(t.Context()) // each command holds its own error
		if after.Val() != "after" {
			t.Errorf("the command after %v answered %v", args, after)
		}
		return cmd
	},
	"lua": func(t *testing.T, rdb *redis.Client, args ...any) *redis.Cmd {
		return rdb.Eval(t.Context(), "return redis.pcall(unpack(ARGV))", nil, args...)
	},
}

func outcome(cmd *redis.Cmd) string { return fmt.Sprintf("%v %v", cmd.Val(), cmd.Err()) }

func pick[T any](r *rand.Rand, from ...T) T { return from[r.IntN(len(from))] }

func randomBitfield(r *rand.Rand, maxWidth int) []any {
	args := []any{pick(r, "BITFIELD", "BITFIELD", "bitfield", "BITFIELD_RO"), pick(r, "a", "b", "\x00 \xff", "", "hash")}
	for range r.IntN(5) {
		width := pick(r, 1+r.IntN(maxWidth), 1+r.IntN(8), maxWidth-r.IntN(2))
		kind := fmt.Sprint(pick(r, "i", "u"), width)
		offset := pick(r, fmt.Sprint(r.IntN(200)), fmt.Sprint("#", r.IntN(4)))
		edge := pick(r, int64(0), 1<<(width-1), -1<<(width-1), 1<<width, int64(r.Uint64())>>r.IntN(64), math.MaxInt64)
		value := edge + r.Int64N(3) - 1
		switch verb := pick(r, "GET", "get", "SET", "INCRBY", "OVERFLOW"); verb {
		case "SET":
			// Within a field's range of the smallest int64, Redis's own
			// overflow check overflows.
			args = append(args, verb, kind, offset, pick(r, value>>1, max(value, 0)))
		case "INCRBY":
			args = append(args, verb, kind, offset, value)
		case "OVERFLOW":
			args = append(args, verb, pick(r, "WRAP", "sat", "FAIL"))
		default:
			args = append(args, verb, kind, offset)
		}
	}
	if len(args) > 2 && r.IntN(10) == 0 {
		args[2+r.IntN(len(args)-2)] = pick(r, "", "u64", "i0", "i65", "-1", "#-1", "+1", "01", "1.5", "4294967296", "GET")
	}
	return args
}

func TestBitfieldAgreesWithRedis(t *testing.T) {
	for name, send := range routes {
		t.Run(name, func(t *testing.T) {
			ours, theirs := shardtest.New(t), redistest.Start(t).Client()
			maxWidth := 64
			if name == "lua" {
				maxWidth = 53 // a script rounds what is wider
			}
			agree := func(got, want *redis.Cmd) {
				t.Helper()
				if outcome(got) != outcome(want) {
					t.Fatalf("%#v\n got %q\nwant %q", got.Args(), outcome(got), outcome(want))
				}
			}
			both := func(args ...any) {
				t.Helper()
				agree(ours.Do(t.Context(), args...), theirs.Do(t.Context(), args...))
			}
			both("HSET", "hash", "f", "v")
			r := rand.New(rand.NewPCG(1, uint64(len(name))))
			for range slow.Size(400, 1500) {
				args := randomBitfield(r, maxWidth)
				agree(send(t, ours, args...), send(t, theirs, args...))
				both("GET", args[1])
				if r.IntN(20) == 0 {
					both("DEL", "a")
				}
			}
		})
	}
}

func TestBitfieldIsAtomic(t *testing.T) {
	rdb := shardtest.New(t)
	const rounds = 50
	var writers sync.WaitGroup
	for _, send := range routes {
		for range 2 {
			writers.Go(func() {
				for range rounds {
					pair, err := send(t, rdb, "BITFIELD", "k", "INCRBY", "u13", 0, 1, "INCRBY", "u13", 13, 1).Int64Slice()
					if err != nil || pair[0] != pair[1] {
						t.Errorf("counters raised together are %v, %v", pair, err)
					}
				}
			})
		}
	}
	writers.Wait()
	want := fmt.Sprint([]int{2 * rounds * len(routes)}, nil)
	if got := outcome(rdb.Do(t.Context(), "BITFIELD_RO", "k", "GET", "u13", 0)); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestBitfieldTakesThousandsOfOperations(t *testing.T) {
	rdb := shardtest.New(t)
	const n = 4000
	write, read := []any{}, []any{}
	for i := range n {
		write, read = append(write, "SET", "u16", i*128, i), append(read, "u16", i*128)
	}
	if err := rdb.BitField(t.Context(), "k", write...).Err(); err != nil {
		t.Fatal(err)
	}
	got, err := rdb.BitFieldRO(t.Context(), "k", read...).Result()
	if err != nil || len(got) != n {
		t.Fatalf("got %d values, %v", len(got), err)
	}
	for i, v := range got {
		if v != int64(i) {
			t.Fatalf("field %d is %d", i, v)
		}
	}
}

// FuzzBitfield checks that any arguments get one well-formed reply, that a
// refused command writes nothing, and that a transaction changes neither.
func FuzzBitfield(f *testing.F) {
	f.Add("SET i64 3 -9223372036854775808 OVERFLOW FAIL INCRBY i64 3 -1 GET u63 #1")
	f.Add("OVERFLOW SAT SET u1 0 -1 INCRBY i1 1 5")
	f.Add("SET u8 0 1 GET u8")
	rdb := shardtest.New(f)
	f.Fuzz(func(t *testing.T, line string) {
		words := strings.Split(line, " ")
		var ops []any
		for i, word := range words {
			if i >= 2 && len(word) > 5 && strings.Contains("SET INCRBY", strings.ToUpper(words[i-2])) {
				t.Skip("a write this far out allocates megabytes")
			}
			ops = append(ops, word)
		}
		results := map[string]string{}
		for _, route := range []string{"direct", "multi"} {
			rdb.Del(t.Context(), "k")
			cmd := routes[route](t, rdb, append([]any{"BITFIELD", "k"}, ops...)...)
			stored := rdb.Get(t.Context(), "k").Val()
			if err := cmd.Err(); err != nil && (stored != "" || !strings.HasPrefix(err.Error(), "ERR ")) {
				t.Fatalf("%s: %v, and the key holds %q", route, err, stored)
			}
			results[route] = outcome(cmd) + stored
		}
		if results["direct"] != results["multi"] {
			t.Fatalf("%q", results)
		}
	})
}
