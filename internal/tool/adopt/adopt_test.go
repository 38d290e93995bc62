package adopt

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/internal/testkit/slow"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/internal/tool/source"
	"github.com/shardgen/shardgen/internal/wire"
	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/schema"
)

func TestMain(m *testing.M) { redistest.Main(m) }

const declarations = `package: demo
enums:
  Country: {bits: 8, values: [DE, NO]}
records:
  User:
    fields:
      age: uint7
      country: Country
      first_name: {type: string, max: 5000}
  Line: {fields: {price: {type: decimal, min: 0, max: 9, places: 1}}}
  Order: {fields: {total: {type: decimal, min: 0, max: 9, places: 2}, lines: {list: Line, max: 9}}}
collections:
  Copy: {version: 1, prefix: object, %s}
`

// A fixture is a server and a collection, whose prefix "object" is also that of most sources.
type fixture struct {
	*testing.T
	rdb      redis.UniversalClient
	c        *dynamic.Collection
	problems []string
}

func setUp(t *testing.T, rdb redis.UniversalClient, settings string) *fixture {
	f, path := &fixture{T: t, rdb: rdb}, filepath.Join(t.TempDir(), "demo.yaml")
	f.must(redistest.EachMaster(t.Context(), rdb, func(ctx context.Context, c *redis.Client) error { return c.FlushAll(ctx).Err() }))
	f.must(os.WriteFile(path, fmt.Appendf(nil, declarations, settings), 0o600))
	s, err := schema.Load(path)
	f.must(err)
	f.c, err = dynamic.OpenSpec(t.Context(), wire.Wrap(rdb), &s.Collections[0].Spec, store.Options{})
	f.must(err)
	return f
}

func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func equal[T any](f *fixture, what string, got, want T) {
	f.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		f.Errorf("%s (-want +got):\n%.2000s", what, diff)
	}
}

// send runs commands whose arguments are parted by spaces.
func (f *fixture) send(lines ...string) {
	f.Helper()
	pipe := f.rdb.Pipeline()
	for _, line := range lines {
		var args []any
		for word := range strings.SplitSeq(line, " ") {
			args = append(args, word)
		}
		pipe.Do(f.Context(), args...)
	}
	_, err := pipe.Exec(f.Context())
	f.must(err)
}

func numbered(n int, format string) (lines []string) {
	for i := range n {
		lines = append(lines, fmt.Sprintf(format, i))
	}
	return lines
}

func (f *fixture) job(from string, skip ...string) *Job {
	f.Helper()
	j, err := f.newJob(Options{Selection: source.Selection{From: from}, Decoding: source.Decoding{Skip: skip}})
	f.must(err)
	return j
}

func (f *fixture) newJob(o Options) (*Job, error) {
	f.problems = nil
	o.Progress = func(string, int64) {}
	o.Problem = func(p Problem) {
		f.problems = append(f.problems, strings.TrimSpace(p.Key+p.Entry+" "+p.Element)+": "+p.Cause)
		slices.Sort(f.problems)
	}
	return New(f.Context(), wire.Wrap(f.rdb), f.c.Spec, o)
}

func (f *fixture) copy(from string, skip ...string) Result {
	f.Helper()
	r, err := f.job(from, skip...).Copy(f.Context(), f.c)
	f.must(err)
	return r
}

// reported checks the problems, each against the start of its line and, after a bar, a later part.
func (f *fixture) reported(want ...string) {
	f.Helper()
	if !slices.EqualFunc(f.problems, want, func(got, want string) bool {
		start, part, _ := strings.Cut(want, "|")
		return strings.HasPrefix(got, start) && strings.Contains(got, part)
	}) {
		f.Errorf("got the problems\n%.3000s\nwant %q", strings.Join(f.problems, "\n"), want)
	}
}

// snapshot returns the content and the deadline of every key, or of those that are not the collection's.
func (f *fixture) snapshot(own bool) map[string]string {
	var mu sync.Mutex
	all := map[string]string{}
	f.must(redistest.EachMaster(f.Context(), f.rdb, func(ctx context.Context, c *redis.Client) error {
		mu.Lock()
		defer mu.Unlock()
		names, err := c.Keys(ctx, "*").Result()
		for _, name := range names {
			if !own && strings.HasPrefix(name, "object::") {
				continue
			}
			// The DUMP of a large key changes as the server rehashes it.
			var content any
			switch c.Type(ctx, name).Val() {
			case "hash":
				content = c.HGetAll(ctx, name).Val()
			case "set":
				content = c.SMembersMap(ctx, name).Val()
			case "zset":
				content = c.ZRangeWithScores(ctx, name, 0, -1).Val()
			default:
				content = c.Dump(ctx, name).Val()
			}
			all[name] = fmt.Sprint(content, c.PExpireTime(ctx, name).Val())
		}
		return err
	}))
	return all
}

// content returns each entry as "key=texts", sorted except for a list's.
func (f *fixture) content() (lines []string) {
	for e, err := range f.c.All(f.Context()) {
		f.must(err)
		text := string(e.Value)
		if f.c.Codec != nil {
			values, err := f.c.Codec.Decode(e.Value)
			f.must(err)
			texts, err := f.c.Codec.Format(values)
			f.must(err)
			named := map[string]string{}
			for i, field := range f.c.Record.Fields {
				named[field.Name] = texts[i]
			}
			text = texts[0]
			if len(texts) > 1 {
				text = named["age"] + "," + named["country"] + "," + named["first_name"]
			}
		}
		if f.c.Kind != layout.List {
			text = f.c.Key.Format(e.Key) + "=" + text
		}
		lines = append(lines, text)
	}
	if f.c.Kind != layout.List {
		slices.Sort(lines)
	}
	return lines
}

const (
	users   = "kind: map, key: uint32, value: User, capacity: 5000"
	numbers = "kind: map, key: uint32, value: uint16, capacity: 5000"
	queue   = "kind: list, value: uint16"
	blobs   = "kind: blob, key: string"
	objects = "kind: object, key: uint32, value: User"
)

func TestEachKindOfSource(t *testing.T) {
	const n = 2500 // several pages
	long, huge := strings.Repeat("n", 4000), strings.Repeat("0123456789\x00\xff", 300_000)
	sorted := func(lines []string) []string { return slices.Sorted(slices.Values(lines)) }
	cases := []struct {
		name, settings, from string
		source, want         []string
	}{
		{"strings", numbers, "object:*", numbered(n, "set object:%[1]d %[1]d"), sorted(numbered(n, "%[1]d=%[1]d"))},
		{
			"texts as they are", "kind: map, key: string, value: {type: string, max: 9}, capacity: 9", `a[1]?\*:*:z`,
			[]string{"set a[1]?*:x:y:z '=1\t", "set a[1]?*::z ", "set a[1]?*:q:z \"q\"", "set a1bc:other:z 1"},
			[]string{"=", `q="q"`, "x:y='=1\t"},
		},
		{
			"raw bytes", "kind: array, key: uint32, value: {type: bytes, size: 3}, capacity: 9", "object:*",
			[]string{"set object:1 \x00\xff\n", "set object:2 abc"}, []string{"1=00ff0a", "2=616263"},
		},
		{
			"times", "kind: map, key: int8, value: {type: time, unit: ms}, capacity: 9", "object:*",
			[]string{"set object:-1 1700000000", "set object:2 1700000000500", "set object:3 2023-11-14T23:13:20+01:00", "set object:4 0"},
			[]string{"-1=2023-11-14T22:13:20Z", "2=2023-11-14T22:13:20.5Z", "3=2023-11-14T22:13:20Z", "4="},
		},
		{
			"counts", "kind: map, key: int8, value: {type: uint8, count: 2}, capacity: 9", "object:*",
			[]string{"set object:1 [1,2]", "set object:2 3,4"}, []string{"1=1,2", "2=3,4"},
		},
		{
			"JSON and hashes", users, "object:*",
			[]string{
				`set object:1 {"age":7,"Country":"NO","firstName":"Åse"}`, `set object:2 {"age":null,"first_name":"` + long + `"}`,
				"hset object:3 age 9 country DE first_name Uwe",
			},
			[]string{"1=7,NO,Åse", "2=0,," + long, "3=9,DE,Uwe"},
		},
		{"hashes", objects, "object:*", numbered(100, "hset object:%[1]d age %[1]d"), sorted(numbered(100, "%[1]d=%[1]d,,"))},
		{
			"related keys", objects, "user.*.{field}",
			slices.Concat(numbered(400, "set user.%d.age 30"), numbered(400, "set user.%d.country NO"), numbered(400, "set user.%[1]d.first_name u%[1]d"),
				[]string{"set user.900.country DE", "set user.901.firstName Ola", "set user.902.age 0"}),
			sorted(append(numbered(400, "%[1]d=30,NO,u%[1]d"), "900=0,DE,", "901=0,,Ola", "902=0,,")),
		},
		{
			"related keys that hold the separator", "kind: object, key: string, value: User", "{field}_*",
			[]string{"set first_name_a_b Al", "set age_a_b 3"}, []string{"a_b=3,,Al"},
		},
		{"HASH", users, "big", numbered(n, `hset big %[1]d {"first_name":"u%[1]d"}`), sorted(numbered(n, "%[1]d=0,,u%[1]d"))},
		{"SET", "kind: set, key: string, capacity: 5000", "big", numbered(n, "sadd big m%d"), sorted(numbered(n, "m%d="))},
		{"SET to bitmap", "kind: bitmap, key: uint32, capacity: 99", "big", []string{"sadd big 0 98"}, []string{"0=true", "98=true"}},
		{
			"ZSET", "kind: ranking, key: string, capacity: 5000, keep: 10", "big",
			append(numbered(n, "zadd big -1%[1]d m%[1]d"), "zadd big 1e15 top"), sorted(append(numbered(n, "m%[1]d=-1%[1]d"), "top=1000000000000000")),
		},
		{"ZSET to bitmap", "kind: bitmap, key: uint32, capacity: 99", "big", []string{"zadd big 0 1 2.5 2"}, []string{"1=true", "2=true"}},
		{"LIST", queue, "big", numbered(n, "rpush big %d"), numbered(n, "%d")},
		{
			"bitmap", "kind: bitmap, key: uint32, capacity: 300_000", "big",
			append(numbered(n, "setbit big 1%d7 1"), "setbit big 0 1", "setbit big 32767 1", "setbit big 32768 1"),
			sorted(append(numbered(n, "1%d7=true"), "0=true", "32767=true", "32768=true")),
		},
		{
			"huge values", blobs, "object:*", []string{"set object:a " + huge, "set object:b small", "set object:c "},
			[]string{"a=" + huge, "b=small", "c="},
		},
		{"one huge value", blobs, "big", []string{"set big " + huge}, []string{"big=" + huge}},
	}
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		for _, c := range cases {
			t.Run(c.name, func(t *testing.T) {
				f, entries := setUp(t, rdb, c.settings), int64(len(c.want))
				f.send(c.source...)
				source, everything := f.snapshot(false), f.snapshot(true)
				r, err := f.job(c.from).Check(t.Context(), f.c)
				f.must(err)
				equal(f, "fit in a dry run", r.Fit, entries)
				equal(f, "the server after a dry run", f.snapshot(true), everything)
				for range 2 {
					r := f.copy(c.from)
					f.reported()
					equal(f, "fit, verified, entries", []int64{r.Fit, r.Verified, r.Entries}, []int64{entries, entries, entries})
					equal(f, "content", f.content(), c.want)
					equal(f, "both are weighed", r.SourceBytes > 0 && r.CollectionBytes > 0, true)
				}
				equal(f, "the source", f.snapshot(false), source)
			})
		}
	})
}

func TestKindsThatKeepNoKeys(t *testing.T) {
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		for _, settings := range []string{"kind: hll", "kind: unique, capacity: 5000", "kind: bloom, capacity: 5000, error_rate: 0.001"} {
			f := setUp(t, rdb, "key: string, "+settings)
			f.send(numbered(2000, "sadd big m%d")...)
			r, err := f.job("big").Verify(t.Context(), f.c)
			f.must(err)
			equal(f, settings+": differs before the copy", r.Differences > 0, true)
			r = f.copy("big")
			f.reported()
			equal(f, settings+": about 2000", r.Verified == 2000 && r.Entries > 1900 && r.Entries < 2100, true)
		}
	})
}

func TestAMillionKeysOfThreeBytes(t *testing.T) {
	slow.Test(t)
	const n = 1_000_000
	rdb := redistest.Start(t).Client()
	f := setUp(t, rdb, "kind: map, key: uint32, value: {type: bytes, size: 3}, capacity: 1_000_000")
	pipe := rdb.Pipeline()
	for first := 0; first < n; first += 1000 {
		pairs := make([]string, 0, 2000)
		for i := first; i < first+1000; i++ {
			pairs = append(pairs, fmt.Sprint("object:", i), string([]byte{byte(i), byte(i >> 8), byte(i>>16) | 0x80}))
		}
		pipe.MSet(t.Context(), pairs)
	}
	_, err := pipe.Exec(t.Context())
	f.must(err)
	var r Result
	used := redistest.UsedMemory(t, rdb, func() { r = f.copy("object:*") })
	equal(f, "written, verified, entries", []int64{r.Written, r.Verified, r.Entries}, []int64{n, n, n})
	t.Logf("bytes an entry: %.1f before, %.2f after, %.2f by used_memory", float64(r.SourceBytes)/n, float64(r.CollectionBytes)/n, float64(used)/n)
	if used > 9*n || r.CollectionBytes > 9*n || r.CollectionBytes < 3*n {
		t.Error("want at most 9 bytes an entry")
	}
}
