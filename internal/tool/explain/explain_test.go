package explain_test

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/internal/tool/explain"
	"github.com/shardgen/shardgen/internal/tool/transfer"
	"github.com/shardgen/shardgen/internal/wire"
	"github.com/shardgen/shardgen/schema"
)

type bench struct {
	*testing.T
	rdb *redis.Client
}

func (b bench) ok(err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

// load empties the server, and makes the collection c with the rows of a CSV text.
func (b bench) load(declaration, rows string) *dynamic.Collection {
	b.Helper()
	b.ok(b.rdb.FlushAll(b.Context()).Err())
	path := filepath.Join(b.TempDir(), "s.yaml")
	b.ok(os.WriteFile(path, []byte("package: s\nrecords:\n  User: {fields: {age: uint7, name: {type: string, max: 200}}}\n"+
		"collections:\n  C: {version: 1, "+declaration+"}\n"), 0o600))
	s, err := schema.Load(path)
	b.ok(err)
	c, err := dynamic.OpenSpec(b.Context(), wire.Wrap(b.rdb), &s.Collections[0].Spec, store.Options{Namespace: "a b"})
	b.ok(err)
	if c.Partitioned() {
		parts, err := store.ParsePartition(c.Spec.Layout, "shop")
		b.ok(err)
		c = c.In(parts)
	}
	reader, err := transfer.Open(strings.NewReader(rows), "rows", c.EntryType, transfer.Options{})
	b.ok(err)
	result, err := transfer.Load(b.Context(), c, reader, 0)
	if err != nil || result.Bad > 0 {
		b.Fatal(err, result.Faults)
	}
	return c
}

func (b bench) explain(key string, limit int) *explain.Report {
	b.Helper()
	r, err := explain.Key(b.Context(), wire.Wrap(b.rdb), key, limit)
	b.ok(err)
	return r
}

// everything explains each key on the server, and returns them by role.
func (b bench) everything() map[string][]*explain.Report {
	b.Helper()
	keys, err := b.rdb.Keys(b.Context(), "*").Result()
	b.ok(err)
	roles := map[string][]*explain.Report{}
	for _, key := range keys {
		r := b.explain(key, 10_000)
		if !r.Ours || r.Problem != "" || r.Namespace != "a b" || r.Bytes == 0 {
			b.Errorf("%+v", r)
		}
		roles[r.Role] = append(roles[r.Role], r)
	}
	return roles
}

// said returns the entries and the facts of reports, sorted.
func said(reports []*explain.Report) (entries []string, facts string) {
	for _, r := range reports {
		for _, e := range r.Entries {
			entries = append(entries, strings.Join(e.Cells[:len(e.Cells)-strings.Count(strings.Join(r.Columns, " "), "expires")], ","))
		}
		for _, f := range r.Facts {
			facts += f.Name + " " + f.Value + "\n"
		}
	}
	slices.Sort(entries)
	return entries, facts
}

func TestEveryKeyOfEveryKind(t *testing.T) {
	rdb, long := redistest.Start(t).Client(), strings.Repeat("x", 150)
	const id = "6ba7b810-9dad-11d1-80b4-00c04fd430c8"
	for _, c := range []struct {
		declaration, rows string
		// For each role but the manifest: its entries, or after a ~ one of its facts.
		want map[string]string
	}{
		{"kind: map, key: int64, value: User, capacity: 900", "id,age,name\n-5,31,Ann\n70000,2," + long,
			map[string]string{"shard": "-5,31,Ann 70000,2," + long}},
		{"kind: map, key: string, value: int8, capacity: 9, ttl: 1h", "id,value\na,-1\n" + long + ",2",
			map[string]string{"shard": "a,-1 " + long + ",2"}},
		{"kind: map, key: string, value: int8, capacity: 9, ttl: 1h, storage: hashes", "id,value\na,-1\n" + long + ",2",
			map[string]string{"shard": "a,-1 " + long + ",2"}},
		{"kind: array, key: uint32, value: uint12, capacity: 900_000", "id,value\n3,4095\n899999,1",
			map[string]string{"shard": "3,4095 899999,1", "directory": "~shards 2: 0 "}},
		{"kind: set, key: int32, capacity: 900, partition: {site: string}", "id\n-1\n0\n77",
			map[string]string{"shard": "-1 0 77", "index of partitions": "~partitions 1: shop"}},
		{"kind: set, key: uuid, capacity: 9", "id\n" + id, map[string]string{"shard": id}},
		{"kind: unique, key: uint64, capacity: 9", "id\n0", // The digest of 0 is 0xe220a8397b1dcdaf.
			map[string]string{"shard": "-2152535657050944081"}},
		{"kind: hll, key: string", "id\na\nb\na", map[string]string{"shard": "~estimate 2 different keys"}},
		{"kind: bitmap, key: uint32, capacity: 900_000", "id\n9\n800000",
			map[string]string{"shard": "800000 9", "directory": "~shards 2: 0 1\n"}},
		{"kind: bloom, key: string, capacity: 1000, error_rate: 0.01", "id\na",
			map[string]string{"shard": "~bits set 7 of", "directory": "~shards 1: 0\n"}},
		{"kind: blob, key: string", "id,value\na:b,aGVsbG8=", map[string]string{"head": "~size 5, chunks 1", "chunk": "~starts 68656c6c6f"}},
		{"kind: object, key: string, value: User", "id,age,name\na:b,0," + long, map[string]string{"object": "a:b,0," + long}},
		{"kind: ranking, key: int32, capacity: 9, keep: 5", "id,score\n-1,3000000000\n2,-7",
			map[string]string{"shard": "-1,3000000000 2,-7", "top end": "-1,3000000000 2,-7", "bottom end": "-1,3000000000 2,-7"}},
		{"kind: list, value: uint8, shard_size: 2", "value\n7\n8\n9", map[string]string{"segment": "0,7 1,8 2,9", "ends": "~items 3, from position 0"}},
	} {
		t.Run(c.declaration, func(t *testing.T) {
			b := bench{t, rdb}
			b.load(c.declaration, c.rows)
			roles := b.everything()
			if _, facts := said(roles["manifest"]); !strings.Contains(facts, "layout v1x") {
				t.Errorf("the manifest says:\n%s", facts)
			}
			delete(roles, "manifest")
			if diff := cmp.Diff(slices.Sorted(maps.Keys(c.want)), slices.Sorted(maps.Keys(roles))); diff != "" {
				t.Errorf("roles:\n%s", diff)
			}
			for role, want := range c.want {
				entries, facts := said(roles[role])
				if fact, isFact := strings.CutPrefix(want, "~"); isFact && !strings.Contains(facts, fact) || !isFact && strings.Join(entries, " ") != want {
					t.Errorf("%s: want %s, got %s and\n%s", role, want, entries, facts)
				}
			}
		})
	}
}

func manyRows() (rows string) {
	for i := range 600 {
		rows += "\n" + strconv.Itoa(i) + ",1"
	}
	return "id,value" + rows
}

func TestKeysOfAMove(t *testing.T) {
	rdb := redistest.Start(t).Client()
	for _, kind := range []string{"map, storage: buckets", "map, storage: hashes", "array"} {
		b := bench{t, rdb}
		c := b.load("kind: "+kind+", key: uint32, value: uint8, capacity: 600, shard_size: 100", manyRows())
		ctx, cancel := context.WithCancel(t.Context())
		if c.Reshard(ctx, store.Move{Capacity: 9000, ShardSize: 70, Rate: 1000, Progress: func(p store.Progress) {
			if !p.Trial {
				cancel()
			}
		}}) == nil {
			t.Fatal("the move was not stopped")
		}
		cancel()
		roles := b.everything()
		entries, _ := said(append(roles["shard"], roles["frozen shard"]...))
		if _, facts := said(roles["manifest"]); len(slices.Compact(entries)) != 600 || !strings.Contains(facts, "being left") {
			t.Errorf("%s: %d entries half way, and the manifest says\n%s", kind, len(entries), facts)
		}

		b.ok(c.Maintain(t.Context(), store.Move{}))
		b.ok(rdb.HSet(t.Context(), c.AsideKey(), c.LayoutID+" 9001", "\x07").Err())
		roles = b.everything()
		if len(roles["tombstone"]) == 0 || roles["tombstone"][0].State != "retired" {
			t.Errorf("%s: no retired tombstone among %v", kind, slices.Sorted(maps.Keys(roles)))
		}
		if entries, _ := said(roles["entries set aside"]); !slices.Equal(entries, []string{"9001,7"}) {
			t.Errorf("%s: set aside: %s", kind, entries)
		}
	}
}

func TestProblems(t *testing.T) {
	b := bench{t, redistest.Start(t).Client()}
	b.load("kind: map, key: uint32, value: uint8, capacity: 600, storage: hashes", manyRows())
	shard := b.everything()["shard"][0]
	if r := b.explain(shard.Key, 3); len(r.Entries) != 3 || r.Count != shard.Count {
		t.Errorf("with a limit of 3: %d entries of %d", len(r.Entries), r.Count)
	}
	b.ok(b.rdb.HSet(t.Context(), shard.Key, "9999", "too long").Err())
	if r := b.explain(shard.Key, 1000); !strings.Contains(r.Problem, "corrupt") || r.Count != shard.Count {
		t.Errorf("a damaged entry left %d of %d others, and the problem %q", r.Count, shard.Count, r.Problem)
	}
	for key, want := range map[string]string{
		"user:1":            "its name is not",
		"other::abcdef:1":   "there is no manifest other::meta:manifest",
		"a%20b:c::zzzzzz:1": "no manifest names this generation",
		"a%20b:c::meta:x":   "has no key of that name",
		shard.Key + "000x":  "has no key of that name",
	} {
		if r := b.explain(key, 1); r.Problem != "the key does not exist" {
			t.Errorf("%s, while absent: %q", key, r.Problem)
		}
		b.ok(b.rdb.Set(t.Context(), key, "x", 0).Err())
		if r := b.explain(key, 1); !strings.Contains(r.Problem, want) {
			t.Errorf("%s: got %q, want %q", key, r.Problem, want)
		}
	}
}
