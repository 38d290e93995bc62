package compat

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"
)

var record = flag.String("record", "", "create this `file`, which must not exist, from what the test would compare with a frozen file")

// A snapshot is the whole content of a server. As text it is the line "recorded TIME", and then for each
// key a line with its type, name and expiry, and an indented line for each of its items. Times are in
// Unix milliseconds, and bytes are quoted as in Go.
type snapshot struct {
	recorded int64
	keys     []key
}

type key struct {
	kind, name string
	expires    int64      // -1 for never
	items      [][]string // a hash's field and value, a zset's score and member, or else one text
}

func takeSnapshot(t *testing.T, rdb *redis.Client) snapshot {
	t.Helper()
	ctx := t.Context()
	d := snapshot{recorded: got(rdb.Time(ctx).Result()).in(t).UnixMilli()}
	for _, name := range slices.Sorted(slices.Values(got(rdb.Keys(ctx, "*").Result()).in(t))) {
		k := key{kind: got(rdb.Type(ctx, name).Result()).in(t), name: name}
		k.expires = got(rdb.Do(ctx, "pexpiretime", name).Int64()).in(t)
		var texts []string
		switch k.kind {
		case "string":
			texts = []string{got(rdb.Get(ctx, name).Result()).in(t)}
		case "list":
			texts = got(rdb.LRange(ctx, name, 0, -1).Result()).in(t)
		case "set":
			texts = slices.Sorted(slices.Values(got(rdb.SMembers(ctx, name).Result()).in(t)))
		case "hash":
			fields := got(rdb.HGetAll(ctx, name).Result()).in(t)
			for _, field := range slices.Sorted(maps.Keys(fields)) {
				k.items = append(k.items, []string{field, fields[field]})
			}
		case "zset":
			for _, z := range got(rdb.ZRangeWithScores(ctx, name, 0, -1).Result()).in(t) {
				// Servers differ in whether they keep -0, which the sum makes 0.
				k.items = append(k.items, []string{strconv.FormatFloat(z.Score+0, 'f', -1, 64), fmt.Sprint(z.Member)})
			}
		default:
			t.Fatalf("%s is a %s, which a snapshot cannot hold", name, k.kind)
		}
		k.items = slices.AppendSeq(k.items, slices.Chunk(texts, 1))
		d.keys = append(d.keys, k)
	}
	return d
}

// load writes the keys with plain commands, and none of the runtime's code.
func (d snapshot) load(t *testing.T, rdb redis.UniversalClient) {
	t.Helper()
	commands := map[string]string{"string": "set", "list": "rpush", "set": "sadd", "hash": "hset", "zset": "zadd"}
	pipe := rdb.Pipeline()
	for _, k := range d.keys {
		args := []any{commands[k.kind], k.name}
		for _, text := range slices.Concat(k.items...) {
			args = append(args, text)
		}
		pipe.Do(t.Context(), args...)
		if k.expires >= 0 {
			pipe.Do(t.Context(), "pexpireat", k.name, k.expires)
		}
	}
	got(pipe.Exec(t.Context())).in(t)
}

func (d snapshot) String() string {
	var text strings.Builder
	fmt.Fprintln(&text, "recorded", d.recorded)
	for _, k := range d.keys {
		fmt.Fprintf(&text, "\n%s %q %d\n", k.kind, k.name, k.expires)
		for _, item := range k.items {
			quoted := make([]string, len(item))
			for i, word := range item {
				quoted[i] = fmt.Sprintf("%+q", word)
				if strings.HasPrefix(word, `{"`) {
					quoted[i] = fmt.Sprintf("%#q", word)
				}
			}
			fmt.Fprintf(&text, "\t%s\n", strings.Join(quoted, " "))
		}
	}
	return text.String()
}

func readSnapshot(t *testing.T, path string) (d snapshot) {
	t.Helper()
	blocks := strings.Split(strings.TrimSpace(readFile(t, path)), "\n\n")
	got(fmt.Sscanf(blocks[0], "recorded %d", &d.recorded)).in(t)
	for _, block := range blocks[1:] {
		var k key
		lines := strings.Split(block, "\n\t")
		got(fmt.Sscanf(lines[0], "%s %q %d", &k.kind, &k.name, &k.expires)).in(t)
		for _, line := range lines[1:] {
			var item []string
			for line != "" {
				quoted := got(strconv.QuotedPrefix(line)).in(t)
				item = append(item, got(strconv.Unquote(quoted)).in(t))
				line = strings.TrimPrefix(line[len(quoted):], " ")
			}
			k.items = append(k.items, item)
		}
		d.keys = append(d.keys, k)
	}
	return d
}

// saveIfAsked serves the flag -record.
func saveIfAsked(t *testing.T, text string) {
	t.Helper()
	if *record != "" {
		file := got(os.OpenFile(*record, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)).in(t)
		got(file.WriteString(text)).in(t)
		must(t, file.Close())
	}
}
