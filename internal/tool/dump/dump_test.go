package dump

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"runtime"
	"strconv"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/internal/wire"
	"github.com/shardgen/shardgen/runtime/layout"
)

// dumpWhile dumps the source, and calls act before each of the dump's round trips, with its number.
func dumpWhile(t *testing.T, srv *redistest.Server, act func(trip int)) ([]byte, error) {
	rdb := srv.Client()
	c := open(t, rdb, original)
	trip := 0
	rdb.AddHook(redistest.Hook(func(_ []redis.Cmder, send func() error) error {
		trip++
		act(trip)
		return send()
	}))
	var file bytes.Buffer
	_, err := Write(t.Context(), c.Store, &file)
	return file.Bytes(), err
}

// leaveHalfMoved starts a reshard, and stops it after some steps.
func leaveHalfMoved(t *testing.T, c *dynamic.Collection, m store.Move) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	m.Rate = 20_000
	m.Progress = func(p store.Progress) {
		if !p.Trial && p.Done > 0.3 {
			cancel()
		}
	}
	if err := c.Reshard(ctx, m); !errors.Is(err, context.Canceled) {
		t.Fatalf("the move was not caught half way: %v", err)
	}
}

func TestADumpIsWholeWhileTheStoreMoves(t *testing.T) {
	t.Parallel()
	const entries = 2000
	for name, test := range map[string]struct {
		settings string
		move     store.Move
	}{
		"a map splits":    {"kind: map, value: uint32, shard_size: 16", store.Move{Capacity: 8 * entries}},
		"a map merges":    {"kind: map, value: uint32, shard_size: 16, ttl: 1h", store.Move{Capacity: entries / 8, Form: string(layout.Hashes)}},
		"a set splits":    {"kind: set, shard_size: 16", store.Move{Capacity: 4 * entries}},
		"an array is cut": {"kind: array, value: uint32, shard_size: 20", store.Move{Capacity: entries, ShardSize: 33}},
		"a bitmap is cut": {"kind: bitmap, shard_size: 24", store.Move{Capacity: entries, ShardSize: 40}},
	} {
		// The move is half done before the dump, or stops half way during it, or runs to its end during it.
		for when, trip := range map[string]int{"before": 0, "half": 4, "whole": 4} {
			t.Run(name+" "+when, func(t *testing.T) {
				t.Parallel()
				srv := redistest.Start(t)
				c := create(t, srv.Client(), test.settings+", key: uint32, capacity: "+strconv.Itoa(entries))
				fill(t, c, entries, 4)
				moved := false
				move := func(now int) {
					switch {
					case now != trip:
						return
					case when == "whole":
						must(t, c.Reshard(t.Context(), test.move))
					default:
						leaveHalfMoved(t, c, test.move)
					}
					moved = true
				}
				move(0)
				file, err := dumpWhile(t, srv, move)
				must(t, err)
				must(t, restore(t.Context(), srv.Client(), file))
				wantEqualCopy(t, srv.Client(), c)
				if !moved {
					t.Error("the dump was over before the move")
				}
			})
		}
	}
}

// Before each round trip of the dump, a writer gives every key the number of that trip.
func TestEachEntryIsFromSomeMomentOfTheDump(t *testing.T) {
	t.Parallel()
	const entries = 30
	for _, settings := range []string{"kind: map, value: uint32, capacity: 30, shard_size: 2", "kind: object, value: Item", "kind: blob"} {
		srv := redistest.Start(t)
		c := create(t, srv.Client(), settings+", key: uint32")
		write := func(trip int) {
			all := make([]store.Entry, entries)
			for i := range all {
				all[i] = store.Entry{Key: keytype.Key{Int: uint64(i)}, Value: binary.BigEndian.AppendUint32(nil, uint32(trip))}
			}
			put(t, c, all...)
		}
		write(0)
		const busyTrips = 12
		file, err := dumpWhile(t, srv, func(trip int) {
			if trip <= busyTrips {
				write(trip)
			}
		})
		must(t, err)
		must(t, restore(t.Context(), srv.Client(), file))
		n := 0
		for e, err := range open(t, srv.Client(), restored).All(t.Context()) {
			must(t, err)
			if trip := binary.BigEndian.Uint32(e.Value); trip < 1 || trip > busyTrips {
				t.Errorf("%s: key %d has the value of trip %d", settings, e.Key.Int, trip)
			}
			n++
		}
		if n != entries {
			t.Errorf("%s: the copy has %d entries", settings, n)
		}
	}
}

func TestABlobThatIsReplacedMeanwhileIsDumpedAgain(t *testing.T) {
	t.Parallel()
	rdb := redistest.Start(t).Client()
	c := create(t, rdb, "kind: blob, key: uint32")
	fill(t, c, 1, 9<<20)
	file := &writerFunc{}
	file.before = func() {
		if file.Len() == 0 {
			// The old chunks go at once, as they do after the grace period.
			must(t, c.Clear(t.Context()))
			fill(t, c, 1, 1000)
		}
	}
	_, err := Write(t.Context(), c.Store, file)
	must(t, err)
	must(t, restore(t.Context(), rdb, file.Bytes()))
	wantEqualCopy(t, rdb, c)
}

func TestADumpThatCouldNotBeWholeFails(t *testing.T) {
	t.Parallel()
	const array = "kind: array, key: uint32, capacity: 2000, shard_size: 20, "
	for name, change := range map[string]func(*dynamic.Collection, wire.Conn) error{
		"enlarged": func(c *dynamic.Collection, _ wire.Conn) error {
			return c.Reshard(t.Context(), store.Move{Capacity: 4000})
		},
		"dropped": func(_ *dynamic.Collection, conn wire.Conn) error {
			_, err := dynamic.Drop(t.Context(), conn, original, func(int) {})
			return err
		},
		"being dropped": func(_ *dynamic.Collection, conn wire.Conn) error {
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			if _, err := dynamic.Drop(ctx, conn, original, func(int) { cancel() }); err == nil {
				return errors.New("the drop was not cut short")
			}
			return nil
		},
		"lost while a program runs": func(c *dynamic.Collection, _ wire.Conn) error {
			if err := c.Client.Do(t.Context(), wire.Plain("flushall")); err != nil {
				return err
			}
			_, err := c.Refresh(t.Context()) // This writes the manifest back.
			return err
		},
		"migrated": func(c *dynamic.Collection, conn wire.Conn) error {
			spec := specOf(t, array+"value: uint40")
			spec.Layout.Version = 2
			spec.Earlier = []layout.Earlier{{Layout: c.Spec.Layout}}
			next, err := dynamic.OpenSpec(t.Context(), conn, spec, store.Options{})
			if err != nil {
				return err
			}
			return next.Migrate(t.Context(), store.Move{})
		},
	} {
		srv := redistest.Start(t)
		c := create(t, srv.Client(), array+"value: uint32")
		fill(t, c, 2000, 4)
		file, err := dumpWhile(t, srv, func(trip int) {
			if trip == 6 {
				must(t, change(c, wire.Wrap(srv.Client())))
			}
		})
		if !errors.Is(err, store.ErrChangedDuringDump) {
			t.Errorf("%s: got %v", name, err)
		}
		if _, err := checksumOf(bytes.NewReader(file)); err == nil {
			t.Errorf("%s: the output passes for a dump", name)
		}
	}
}

func TestDamageIsNotDumped(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	rdb := redistest.Start(t).Client()
	for settings, damage := range map[string][]any{
		"kind: map, key: uint32, value: uint32, capacity: 8":    {"lpop"},
		"kind: set, key: uint32, capacity: 8":                   {"sadd", "foreign"},
		"kind: array, key: uint32, value: uint32, capacity: 8":  {"append", "x"},
		"kind: bloom, key: uint32, capacity: 8, error_rate: 1%": {"append", "x"},
		"kind: hll, key: uint32":                                {"append", "x"},
		"kind: list, value: uint32":                             {"lpop"},
		"kind: object, key: uint32, value: Item":                {"hdel", ""},
		"kind: blob, key: uint32":                               {"setrange", 0, "x"},
	} {
		must(t, rdb.FlushAll(ctx).Err())
		c := create(t, rdb, settings)
		fill(t, c, 8, 4)
		keys := rdb.Keys(ctx, "*[:,}]0").Val()
		for _, key := range keys {
			rdb.Do(ctx, append([]any{damage[0], key}, damage[1:]...)...)
		}
		if _, err := Write(ctx, c.Store, io.Discard); !errors.Is(err, fault.ErrCorrupt) {
			t.Errorf("%s: damage to %q gave %v", settings, keys, err)
		}
	}
}

func TestASparseStoreStaysSparse(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	rdb := redistest.Start(t).Client()
	c := create(t, rdb, "kind: map, key: uint32, value: uint32, capacity: 400, shard_size: 2")
	fill(t, c, 400, 4)
	keys := make([]keytype.Key, 397)
	for i := range keys {
		keys[i].Int = uint64(i)
	}
	if failures := c.Remove(ctx, keys); len(failures) > 0 {
		t.Fatal(failures)
	}
	leaveHalfMoved(t, c, store.Move{Capacity: 1600})
	must(t, restore(ctx, rdb, dumpOf(t, c)))
	wantEqualCopy(t, rdb, c)
	if got := rdb.Keys(ctx, "copy:*").Val(); len(got) > 4 {
		t.Errorf("three entries take %d keys", len(got))
	}
}

// This test is not parallel, since it measures what is allocated.
func TestTheGapsOfAnArrayCostNothing(t *testing.T) {
	srv := redistest.Start(t)
	const capacity = 100_000_000
	c := create(t, srv.Client(), "kind: array, key: uint32, value: uint32, capacity: 100_000_000")
	value := []byte{1, 2, 3, 4}
	put(t, c, store.Entry{Value: value}, store.Entry{Key: keytype.Key{Int: capacity - 1}, Value: value})
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	file, err := dumpWhile(t, srv, func(trip int) {
		if trip == 3 { // The new shards are shorter, so the first does not fill a shard of the dump.
			must(t, c.Reshard(t.Context(), store.Move{ShardSize: 1000}))
			must(t, c.Clear(t.Context()))
			put(t, c, store.Entry{Value: value}, store.Entry{Key: keytype.Key{Int: capacity - 1}, Value: value})
		}
	})
	must(t, err)
	runtime.ReadMemStats(&after)
	if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 50<<20 {
		t.Errorf("a dump of two records allocated %d bytes", allocated)
	}
	must(t, restore(t.Context(), srv.Client(), file))
	wantEqualCopy(t, srv.Client(), c)
}
