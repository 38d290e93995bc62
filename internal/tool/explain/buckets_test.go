package explain_test

import (
	"context"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/internal/tool/explain"
	"github.com/shardgen/shardgen/internal/wire"
)

func (b bench) locate(c *dynamic.Collection, text string) *explain.Report {
	b.Helper()
	key, err := c.Key.Parse(text)
	b.ok(err)
	r, err := explain.Locate(b.Context(), wire.Wrap(b.rdb), c, key)
	b.ok(err)
	return r
}

// run sends a command that explain has written.
func (b bench) run(line string) *redis.Cmd {
	var args []any
	for word := range strings.FieldsSeq(line) {
		if unquoted, err := strconv.Unquote(word); err == nil {
			word = unquoted
		}
		args = append(args, word)
	}
	return b.rdb.Do(b.Context(), args...)
}

func TestAnEntrysBytesAreThoseInItsBucket(t *testing.T) {
	t.Parallel()
	b := bench{t, redistest.Start(t).Client()}
	for declaration, row := range map[string]string{
		"kind: map, key: int64, value: User, capacity: 900, ttl: 1h":       "id,age,name\n-5000000,31," + strings.Repeat("x", 150),
		"kind: map, key: uuid, value: uint8, capacity: 900":                "id,value\n6ba7b810-9dad-11d1-80b4-00c04fd430c8,7",
		"kind: set, key: string, capacity: 900, partition: {site: string}": "id\na b",
	} {
		c := b.load(declaration, row)
		key, _, _ := strings.Cut(strings.Split(row, "\n")[1], ",")
		r := b.locate(c, key)
		in := r.Entries[0].Bucket
		const checkDigits = 4
		bucket := hex.EncodeToString([]byte(b.rdb.LIndex(t.Context(), r.Key, int64(in.Index)).Val()))
		if want := in.Length + in.Key + in.Record + in.Deadline; len(bucket) < checkDigits || bucket[checkDigits:] != want {
			t.Errorf("%s: the bucket holds %s, and explain says %+v", declaration, bucket, in)
		}
	}
}

// tap returns a hook that is called with each command that has been answered.
func tap(answered func(redis.Cmder)) redistest.Hook {
	return func(commands []redis.Cmder, send func() error) error {
		err := send()
		for _, c := range commands {
			answered(c)
		}
		return err
	}
}

func TestTheCommandsThatItShowsReadAndWriteTheEntry(t *testing.T) {
	t.Parallel()
	server := redistest.Start(t)
	for _, settings := range []string{"storage: buckets", "storage: buckets, ttl: 1h", "storage: hashes", "storage: hashes, ttl: 1h"} {
		b := bench{t, server.Client()}
		c := b.load("kind: map, key: string, value: User, capacity: 9, "+settings, "id,age,name\nit's,31,Ann Lee")
		r := b.locate(c, "it's")
		entry, keys := r.Entries[0], []keytype.Key{{Text: "it's"}}
		var sent atomic.Pointer[string] // the name of the first command on the shard
		b.rdb.AddHook(tap(func(c redis.Cmder) {
			if slices.Contains(strings.Fields(strings.ReplaceAll(c.String(), ": ", " ")), r.Key) {
				sent.CompareAndSwap(nil, new(strings.ToUpper(c.Name())))
			}
		}))
		stored, _ := c.Get(t.Context(), keys)
		if name, _, _ := strings.Cut(entry.Read, " "); *sent.Load() != name {
			t.Errorf("%s: a read sent %s, and explain says %s", settings, *sent.Load(), entry.Read)
		}
		if reply := b.run(entry.Read); !strings.Contains(reply.String(), "Ann Lee") {
			t.Errorf("%s: %s gave %s", settings, entry.Read, reply)
		}

		b.ok(c.Put(t.Context(), []store.Entry{{Key: keys[0], Value: []byte{0}}})[0])
		b.ok(b.run(entry.Write).Err())
		if again, _ := c.Get(t.Context(), keys); !slices.Equal(again[0], stored[0]) {
			t.Errorf("%s: after %s the record is %q, want %q", settings, entry.Write, again[0], stored[0])
		}
	}
}

func TestAnEntryIsFoundInEveryStateOfAMove(t *testing.T) {
	t.Parallel()
	server := redistest.Start(t)
	b := bench{t, server.Client()}
	c := b.load("kind: map, key: uint32, value: uint8, capacity: 600, shard_size: 50, storage: buckets", manyRows())
	// The move stops when it has finished one shard and has frozen another.
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	oldShards := c.Name.Key(b.locate(c, "0").Generation, "*")
	watcher := server.Client()
	b.rdb.AddHook(tap(func(redis.Cmder) {
		ofType := func(redisType string) []string {
			keys, _ := watcher.ScanType(ctx, 0, oldShards, 1000, redisType).Val()
			return keys
		}
		if len(ofType("string")) > 0 && len(ofType("hash")) > 0 {
			cancel()
		}
	}))
	if c.Reshard(ctx, store.Move{Form: "hashes", Rate: 1000}) == nil {
		t.Fatal("the move was not stopped")
	}
	states := map[string]bool{}
	for id := 0; id < 600; id += 7 {
		r := b.locate(c, strconv.Itoa(id))
		if r.Problem != "" || len(r.Entries) != 1 || r.Entries[0].Cells[0] != strconv.Itoa(id) {
			t.Fatalf("%d: %+v", id, r)
		}
		if e := r.Entries[0]; (e.Bucket != nil) != (r.Storage == "buckets") || (e.Read != "") != (r.State == "current") {
			t.Errorf("%d, in a %s on %s that is %s: %+v", id, r.Role, r.Storage, r.State, e)
		}
		states[r.Role+" on "+string(r.Storage)] = true
	}
	if !states["shard on buckets"] || !states["frozen shard on buckets"] || !states["shard on hashes"] {
		t.Errorf("the entries were only in %v", states)
	}
}

func TestADamagedBucketHidesNoOther(t *testing.T) {
	t.Parallel()
	b := bench{t, redistest.Start(t).Client()}
	b.load("kind: map, key: uint32, value: uint8, capacity: 600, storage: buckets", manyRows())
	shard := b.everything()["shard"][0]
	damaged := shard.Entries[0].Bucket.Index
	others := slices.DeleteFunc(shard.Entries, func(e explain.Entry) bool { return e.Bucket.Index == damaged })
	b.ok(b.rdb.LSet(t.Context(), shard.Key, int64(damaged), "foreign").Err())
	if r := b.explain(shard.Key, 1000); !strings.Contains(r.Problem, "bucket "+strconv.Itoa(damaged)) || len(r.Entries) != len(others) {
		t.Errorf("it shows %d of the %d others, and the problem %q", len(r.Entries), len(others), r.Problem)
	}
}
