package cli

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/big"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/internal/tool/infer"
)

// isEmptyJSON takes missing, null and empty as alike.
func isEmptyJSON(value any) bool {
	list, isList := value.([]any)
	return value == nil || value == "" || isList && len(list) == 0
}

func sameJSON(got, want any) bool {
	switch want := want.(type) {
	case spelledCell:
		return fmt.Sprint(got) == want.text || want.means != nil && sameJSON(got, want.means) || got == nil && want.means == nil
	case json.Number:
		number, _ := got.(json.Number)
		a, isNumber := new(big.Rat).SetString(string(number))
		b, _ := new(big.Rat).SetString(string(want))
		return isNumber && a.Cmp(b) == 0
	case map[string]any:
		object, isObject := got.(map[string]any)
		differs := func(name string) bool { return !sameJSON(object[name], want[name]) }
		return isObject && !slices.ContainsFunc(slices.AppendSeq(slices.Collect(maps.Keys(object)), maps.Keys(want)), differs)
	case []any:
		list, _ := got.([]any)
		return slices.EqualFunc(list, want, sameJSON) && (len(want) > 0 || isEmptyJSON(got))
	}
	return got == want || isEmptyJSON(got) && isEmptyJSON(want)
}

// shellWords has a shell take a printed command apart, and returns the words after the program's name.
func shellWords(t *testing.T, line string) []string {
	t.Helper()
	if _, err := exec.LookPath("bash"); err != nil {
		t.Skip("this test needs bash")
	}
	_, args, _ := strings.Cut(line, "shardgen ")
	out, err := exec.CommandContext(t.Context(), "bash", "-c", `printf '%s\0' `+args).Output()
	if err != nil {
		t.Fatalf("%s: %v", line, err)
	}
	return strings.Split(strings.TrimSuffix(string(out), "\x00"), "\x00")
}

// mustRun runs a call in this process, and returns its standard output.
func mustRun(t *testing.T, args ...string) string {
	t.Helper()
	var stdout, stderr strings.Builder
	if code := Run(args, nil, &stdout, &stderr); code != exitOK {
		t.Fatalf("%q: exit status %d\n%.2000s%.2000s", args, code, &stdout, &stderr)
	}
	return stdout.String()
}

func mustDecode[T any](t *testing.T, text string) (result T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &result); err != nil {
		t.Fatal(err)
	}
	return result
}

// exportedRows returns an export's rows under the names of the columns that the guess was made from, by their keys.
func exportedRows(export string, g *infer.Guess) map[string]map[string]any {
	fields := slices.Concat(g.Fields, g.Key.Fields)
	if g.Key.Fields == nil {
		fields = append(fields, g.Key)
	}
	rows := map[string]map[string]any{}
	for line := range strings.Lines(export) {
		entry, row := decodeJSON(line).(map[string]any), map[string]any{}
		for _, f := range fields {
			row[f.Column] = entry[f.Name]
		}
		rows[fmt.Sprint(row["id"], "|", row["part, two"])] = row
	}
	return rows
}

// check compares an export with the file. Different cells may have become one value only with a warning.
func (f modelFile) check(t *testing.T, export string, g *infer.Guess) {
	got := exportedRows(export, g)
	if len(got) != len(f.rows) {
		t.Fatalf("%d rows became %d entries", len(f.rows), len(got))
	}
	texts := map[[2]string]string{} // by column and exported value
	for _, want := range f.rows {
		var second any
		if part, ok := want["part, two"].(spelledCell); ok {
			second = part.text
		}
		row := got[fmt.Sprint(want["id"].(spelledCell).text, "|", second)]
		if !sameJSON(row, want) {
			t.Fatalf("got  %v\nwant %v", row, want)
		}
		for column, value := range want {
			cell, isCell := value.(spelledCell)
			at := [2]string{column, fmt.Sprint(row[column])}
			if earlier, seen := texts[at]; isCell && seen && earlier != cell.text && !strings.Contains(strings.Join(g.Warnings, "\n"), fmt.Sprintf("%q", column)) {
				t.Fatalf("%q and %q became %s with no warning", earlier, cell.text, at)
			}
			texts[at] = cell.text
		}
	}
}

func TestWhatInitAcceptsIsImportedAndExportedWhole(t *testing.T) {
	t.Parallel()
	url := "--url=" + redistest.Start(t).Addr
	for seed := range uint64(150) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			r := rand.New(rand.NewPCG(seed, 15))
			f := pick(r, []func(*rand.Rand) modelFile{randomCSV, randomJSON})(r)
			path := f.write(t, r.IntN(5) == 0)
			schema := filepath.Join(filepath.Dir(path), "s.yaml")
			defer func() {
				if declared, _ := os.ReadFile(schema); t.Failed() {
					t.Logf("%q\n%.1500s\n%s", f.flags, f.text, declared)
				}
			}()
			result := mustDecode[initResult](t, mustRun(t, append([]string{"init", schema, "--from", path, "--json"}, f.flags...)...))
			namespace := fmt.Sprint("--namespace=n", seed)
			mustRun(t, append(shellWords(t, result.Next[1]), url, namespace)...)
			f.check(t, mustRun(t, "export", result.Guess.Prefix, "--json", url, namespace), result.Guess)
		})
	}
}

// redisTexts are what programs keep in a string, a field of a HASH or an element of a LIST.
var redisTexts = [][]string{
	{"0", "7", "-300"}, {"1.5", "0.25", "12"}, {"1.1", "1.10"}, {"007", "7", "+7", "1,000"}, {"true", "false"}, {"", "NULL", " a ", "'=1"},
	{"red", "green"}, {"10.0.0.1", "::1"}, {"2024-01-31T10:00:00Z"}, {`{"a":1}`, `[1,2]`, `{"a":`}, {`{"a":1}`, `{"b":["x"]}`},
}

// sameInRedis also accepts the JSON, the number or the bool that a text spells, and null for a word for nothing.
func sameInRedis(got, want any) bool {
	switch want := want.(type) {
	case string:
		return got == want || got == nil && (want == "" || want == "NULL") || json.Valid([]byte(want)) && sameJSON(got, decodeJSON(want))
	case []string:
		list, _ := got.([]any)
		return slices.EqualFunc(list, want, func(got any, want string) bool { return sameInRedis(got, want) })
	case map[string]string:
		object, _ := got.(map[string]any)
		return !slices.ContainsFunc(slices.Collect(maps.Keys(object)), func(name string) bool { return !sameInRedis(object[name], want[name]) }) &&
			len(object) >= len(want)
	}
	return sameJSON(got, want)
}

// randomValues returns a maker of values that are alike, each of which it also writes to a key.
func randomValues(t *testing.T, r *rand.Rand, pipe redis.Pipeliner) func(name string) any {
	pools := [][]string{slices.Concat(pick(r, redisTexts), pick(r, redisTexts)[:r.IntN(2)]), pick(r, redisTexts)}
	shape := randomShape(r, 0)
	members := randomMembers(r, []string{"name", "size", "tags", "Content-Type"}, 0)
	setJSON := func(name, text string) any {
		pipe.Set(t.Context(), name, text, 0)
		return text
	}
	return pick(r, []func(string) any{
		func(name string) any { return setJSON(name, pick(r, pools[0])) },
		func(name string) any { return setJSON(name, "["+shape()+"]") },
		func(name string) any { return setJSON(name, "{"+strings.Join(members(), ",")+"}") },
		func(name string) any {
			fields := map[string]string{"first": pick(r, pools[0])}
			if r.IntN(3) > 0 {
				fields["second"] = pick(r, pools[1])
			}
			pipe.HSet(t.Context(), name, fields)
			return fields
		},
		func(name string) any {
			items := []string{pick(r, pools[0]), pick(r, pools[0]), pick(r, pools[0])}[r.IntN(3):]
			pipe.RPush(t.Context(), name, items)
			return items
		},
	})
}

func TestTheKeysThatInitAcceptsAreAdoptedAndExportedWhole(t *testing.T) {
	t.Parallel()
	server := redistest.Start(t)
	rdb, url := server.Client(), "--url="+server.Addr
	for seed := range uint64(100) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			r, pipe := rand.New(rand.NewPCG(seed, 16)), rdb.Pipeline()
			pipe.FlushAll(t.Context())
			want, value := map[string]any{}, randomValues(t, r, pipe)
			for i := range pick(r, []int{1, 4, 40}) {
				want[fmt.Sprint("k", i)] = value(fmt.Sprint("doc:k", i))
			}
			if _, err := pipe.Exec(t.Context()); err != nil {
				t.Fatal(err)
			}
			result := mustDecode[initResult](t, mustRun(t, "init", filepath.Join(t.TempDir(), "s.yaml"), "--from-keys", "doc:*", url, "--json"))
			mustRun(t, shellWords(t, result.Next[1])...)
			export := mustRun(t, "export", "docs", "--json", url)
			for line := range strings.Lines(export) {
				entry := decodeJSON(line).(map[string]any)
				key := entry["key"].(string)
				delete(entry, "key")
				var got any = entry
				if result.Guess.Value != nil {
					got = entry["value"]
				}
				if !sameInRedis(got, want[key]) {
					t.Fatalf("got %s, want %v", line, want[key])
				}
			}
			if n := strings.Count(export, "\n"); n != len(want) {
				t.Errorf("%d keys became %d entries", len(want), n)
			}
		})
	}
}
