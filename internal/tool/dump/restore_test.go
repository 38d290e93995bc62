package dump

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/internal/wire"
)

const manifestOfCopy = "copy::meta:manifest"

// stoppingAfter returns a client whose round trips fail after the first n. The last of those is sent only in part.
func stoppingAfter(srv *redistest.Server, n int) redis.UniversalClient {
	rdb, direct := srv.Client(), srv.Client()
	rdb.AddHook(redistest.Hook(func(commands []redis.Cmder, send func() error) error {
		n--
		if n >= 0 {
			return send()
		}
		for _, command := range commands[:len(commands)/2] {
			if n == -1 {
				direct.Do(context.Background(), command.Args()...)
			}
		}
		return errors.New("the process was killed")
	}))
	return rdb
}

func TestAnInterruptedRestoreCannotBeOpenedAndIsResumed(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		settings string
		entries  int
	}{
		"map":   {"kind: map, key: uint32, value: uint32, capacity: 600, shard_size: 2, ttl: 1h", 250}, // It takes two batches.
		"array": {"kind: array, key: uint32, value: uint32, capacity: 600, shard_size: 4", 20},
		"list":  {"kind: list, value: uint32, shard_size: 2", 9},
		"blob":  {"kind: blob, key: uint32", 3},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ctx := t.Context()
			srv := redistest.Start(t)
			rdb := srv.Client()
			c := create(t, rdb, test.settings+", partition: {tenant: uint8}")
			for n := range 3 {
				fill(t, c.In(tenant(n)), test.entries, 4)
			}
			file := dumpOf(t, c)
			other := rewritten(t, file, func(keys []store.DumpedKey) []store.DumpedKey { return keys[1:] })

			unfinished := 0
			for trips := 0; restore(ctx, stoppingAfter(srv, trips), file) != nil; trips++ {
				if rdb.Exists(ctx, manifestOfCopy).Val() == 1 {
					unfinished++
					wantUnfinished(t, rdb, c, other)
				}
				must(t, restore(ctx, rdb, file))
				wantEqualCopy(t, rdb, c)
				_, err := dynamic.Drop(ctx, wire.Wrap(rdb), restored, func(int) {})
				must(t, err)
			}
			if unfinished < 5 {
				t.Errorf("only %d restores were left unfinished", unfinished)
			}
		})
	}
}

func wantUnfinished(t *testing.T, rdb *redis.Client, source *dynamic.Collection, otherDump []byte) {
	t.Helper()
	ctx := t.Context()
	spec := *source.Spec
	spec.Prefix = restored.Prefix
	_, asProgram := dynamic.OpenSpec(ctx, wire.Wrap(rdb), &spec, store.Options{})
	_, asTool := tryOpen(ctx, rdb, restored)
	for _, err := range []error{asProgram, asTool} {
		if !errors.Is(err, fault.ErrLayoutMismatch) || !strings.Contains(err.Error(), "only partly restored") {
			t.Fatalf("opening a half-restored store gave %v", err)
		}
	}
	// The first release refuses any format but 1.
	if text := rdb.Get(ctx, manifestOfCopy).Val(); !strings.HasPrefix(text, `{"format":2,`) {
		t.Errorf("the placeholder is %s", text)
	}
	if err := restore(ctx, rdb, otherDump); !errors.Is(err, store.ErrExists) || !strings.Contains(err.Error(), "another dump") {
		t.Errorf("restoring another dump gave %v", err)
	}
}

func TestWhatExistsIsLeftAlone(t *testing.T) {
	t.Parallel()
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		ctx := t.Context()
		c := create(t, rdb, smallMap)
		fill(t, c, 8, 4)
		file := dumpOf(t, c)
		must(t, rdb.Set(ctx, "copy:cities::meta:manifest", "of a collection in the namespace copy", 0).Err())
		must(t, restore(ctx, rdb, file))
		source, _ := c.View(ctx)
		if v, err := open(t, rdb, restored).View(ctx); err != nil || v.Store == source.Store {
			t.Errorf("a running program could take the copy for its source: %v", err)
		}

		for _, step := range []func(){
			func() {}, // The restore of the same dump has finished.
			func() { must(t, rdb.Del(ctx, manifestOfCopy).Err()) },
			func() { must(t, rdb.LPush(ctx, manifestOfCopy, "damage").Err()) },
		} {
			step()
			before, err := redistest.Keys(ctx, rdb)
			must(t, err)
			if err := restore(ctx, rdb, file); !errors.Is(err, store.ErrExists) {
				t.Errorf("got %v", err)
			}
			if after, _ := redistest.Keys(ctx, rdb); !slices.Equal(after, before) {
				t.Errorf("the keys went from %q to %q", before, after)
			}
		}
	})
}

func TestAFullServerLeavesARestoreUnfinished(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	c := create(t, redistest.Start(t).Client(), "kind: blob, key: uint32, ttl: 1h")
	fill(t, c, 100, 50_000)
	file := dumpOf(t, c)
	for policy, want := range map[string]string{"noeviction": "raise the limit", "volatile-lru": "evicts keys"} {
		rdb := redistest.Start(t, "--maxmemory", "5mb", "--maxmemory-policy", policy).Client()
		err := restore(ctx, rdb, file)
		if !errors.Is(err, ErrUnfinished) || !strings.Contains(err.Error(), want) {
			t.Fatalf("under %s: got %v", policy, err)
		}
		must(t, rdb.ConfigSet(ctx, "maxmemory", "0").Err())
		must(t, restore(ctx, rdb, file))
		wantEqualCopy(t, rdb, c)
	}
}

// A failover can take back the latest writes of one master.
func TestALossDuringTheRestoreIsNoticed(t *testing.T) {
	t.Parallel()
	srv := redistest.Start(t)
	direct := srv.Client()
	c := create(t, direct, "kind: array, key: uint32, value: uint32, capacity: 16, shard_size: 4")
	fill(t, c, 16, 4)
	file := dumpOf(t, c)
	v, err := c.View(t.Context())
	must(t, err)

	for name, loss := range map[string][]any{
		"a shard":                 {"del", "copy::" + v.Current.Tag + ":2"},
		"a member of a directory": {"zpopmax", "copy::" + v.Current.Tag + ":dir"},
		"the placeholder":         {"del", manifestOfCopy},
	} {
		ctx := t.Context()
		rdb := srv.Client()
		struck := false
		rdb.AddHook(redistest.Hook(func(_ []redis.Cmder, send func() error) error {
			if !struck && direct.ZCard(ctx, "copy::"+v.Current.Tag+":dir").Val() > 0 {
				struck = true
				must(t, direct.Do(ctx, loss...).Err())
			}
			return send()
		}))
		if err := restore(ctx, rdb, file); !errors.Is(err, ErrUnfinished) {
			t.Errorf("the loss of %s gave %v", name, err)
		}
		if _, err := tryOpen(ctx, direct, restored); !errors.Is(err, store.ErrRestoring) {
			t.Errorf("after the loss of %s, opening gave %v", name, err)
		}
		_, err := dynamic.Drop(ctx, wire.Wrap(direct), restored, func(int) {})
		must(t, err)
	}
}

func TestARestoreThatAnotherHasFinishedWritesNoMore(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	srv := redistest.Start(t)
	direct := srv.Client()
	c := create(t, direct, "kind: object, key: uint32, value: Item")
	fill(t, c, 1, 4)
	file := dumpOf(t, c)
	rdb := srv.Client()
	rdb.AddHook(redistest.Hook(func(_ []redis.Cmder, send func() error) error {
		if _, err := tryOpen(ctx, direct, restored); errors.Is(err, store.ErrRestoring) {
			must(t, restore(ctx, direct, file))
			must(t, direct.Del(ctx, direct.Keys(ctx, "copy::*:0").Val()...).Err()) // A program deletes the entry.
		}
		return send()
	}))
	err := restore(ctx, rdb, file)
	if left := entriesOf(t, open(t, direct, restored)); !errors.Is(err, store.ErrOvertaken) || len(left) > 0 {
		t.Errorf("got %v, and the entries %v", err, left)
	}
}

func TestWhatHasExpiredSinceTheDumpStaysGone(t *testing.T) {
	t.Parallel()
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		ctx := t.Context()
		var files [][]byte
		soon := time.Now().Add(400 * time.Millisecond)
		for _, settings := range []string{"kind: map, value: uint32, capacity: 8", "kind: object, value: Item", "kind: blob"} {
			c := create(t, rdb, settings+", key: uint32, ttl: 1h")
			value := []byte{1, 2, 3, 4}
			put(t, c, store.Entry{Key: keytype.Key{Int: 1}, Value: value, Deadline: soon.UnixMilli()}, store.Entry{Key: keytype.Key{Int: 2}, Value: value})
			files = append(files, dumpOf(t, c))
			_, err := dynamic.Drop(ctx, wire.Wrap(rdb), original, func(int) {})
			must(t, err)
		}
		time.Sleep(time.Until(soon) + 100*time.Millisecond)
		for _, file := range files {
			must(t, restore(ctx, rdb, file))
			if got := entriesOf(t, open(t, rdb, restored)); len(got) != 1 || got["/2"] == "" {
				t.Errorf("the copy has %v", got)
			}
			_, err := dynamic.Drop(ctx, wire.Wrap(rdb), restored, func(int) {})
			must(t, err)
		}
	})
}

func TestAPartitionThatHasExpiredSinceTheDumpStaysGone(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	rdb := redistest.Start(t).Client()
	c := create(t, rdb, "kind: bitmap, key: uint32, capacity: 8, partition: {day: day}, retention: 30d")
	today := c.In([]store.Part{{Time: time.Now()}})
	old := c.In([]store.Part{{Time: time.Now().AddDate(0, 0, -9)}})
	fill(t, today, 8, 1)
	fill(t, old, 8, 1)
	v, err := old.View(ctx)
	must(t, err)

	// The file is made to say what it would if it were a month old.
	deadline := strconv.FormatInt(v.Current.Deadline, 10)
	file := rewritten(t, dumpOf(t, c), func(keys []store.DumpedKey) []store.DumpedKey {
		for i, key := range keys {
			if key.Deadline == v.Current.Deadline {
				keys[i].Deadline = 1000
			}
			key.Content[0] = strings.ReplaceAll(key.Content[0], deadline, "1000")
		}
		return keys
	})
	must(t, restore(ctx, rdb, file))
	partitions, err := open(t, rdb, restored).Partitions(ctx)
	must(t, err)
	left := rdb.Keys(ctx, "copy:"+old.Name.Partition()+":*").Val()
	if len(partitions) != 1 || len(left) > 0 || len(entriesOf(t, open(t, rdb, restored))) != 8 {
		t.Errorf("the copy has the partitions %v, and of the expired one %q", partitions, left)
	}
}
