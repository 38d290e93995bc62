package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/google/uuid"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/internal/testkit/slow"
)

func mustPlanRun(t *testing.T, args ...string) string {
	t.Helper()
	var out, errs strings.Builder
	if code := Run(args, nil, &out, &errs); code != exitOK {
		t.Fatalf("%s: exit status %d\n%s", args, code, &errs)
	}
	return out.String()
}

func planFile(t *testing.T, name, head string, rows int, row func(i int) string) string {
	t.Helper()
	lines := []string{head}
	for i := range rows {
		lines = append(lines, row(i))
	}
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(strings.Join(lines, "\n")+"\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// The schemas are the examples'. SHARDGEN_CITIES names a file of all cities, in place of their sample.
func TestPlanIsWithinATenthOfMeasuredMemory(t *testing.T) {
	slow.Test(t)
	const geo, users, traffic = "../../examples/cities/geo/geo.yaml", "../../examples/locations/users/users.yaml", "../../examples/visitors/traffic/traffic.yaml"
	source := rand.NewChaCha8([32]byte{})
	cities := cmp.Or(os.Getenv("SHARDGEN_CITIES"), "../../examples/cities/sample.csv")
	locations := planFile(t, "locations.csv", "id,country,state", 20_000, func(i int) string {
		return fmt.Sprint(50*i, []string{",US,WA", ",CA,ON", ",US,NY"}[i%3])
	})
	visitors := planFile(t, "visitors.csv", "id", 30_000, func(int) string { return uuid.Must(uuid.NewRandomFromReader(source)).String() })
	bloom := planFile(t, "seen.yaml", "package: seen\ncollections:\n  Seen: {kind: bloom, version: 1, key: uuid, capacity: 1_000_000, error_rate: 1%}", 0, nil)
	const kinds = "../../examples/kinds/kinds.yaml"
	made := func(head, row string, rows int) string {
		return planFile(t, "made.csv", head, rows, func(i int) string { return fmt.Sprintf(row, i, i*7919%100_000, i%100) })
	}
	today := []string{"--partition", "example.com," + time.Now().UTC().Format(time.DateOnly)}
	for _, c := range []struct {
		name, schema, sample string
		flags                []string
	}{
		{"Cities", geo, cities, nil},
		{"Locations", users, locations, nil},
		{"Exact", traffic, visitors, today},
		{"Hashed", traffic, visitors, today},
		{"Seen", bloom, visitors, nil},
		{"Users", kinds, made("id,bio,age", "%d,born %d days ago,%d", 3000), nil},
		{"Scores", kinds, made("id,score", "player%[1]d,%[2]d", 10_000), nil},
		{"Jobs", kinds, made("value", "send mail %[1]d to %[2]d", 10_000), nil},
		{"Files", kinds, made("id,value", "file%[1]d,"+strings.Repeat("abcd", 4000), 100), nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			server := redistest.Start(t, "--slowlog-log-slower-than", "-1")
			var res planResult
			if err := json.Unmarshal([]byte(mustPlanRun(t, "plan", c.schema, "-c", c.name, "--sample", c.sample, "--json")), &res); err != nil {
				t.Fatal(err)
			}
			load := func(file string) {
				mustPlanRun(t, append([]string{"import", c.name, file, "--schema", c.schema, "--url", "redis://" + server.Addr}, c.flags...)...)
			}
			// A server keeps the scripts that it has run, however much data there is. One row brings them.
			text, err := os.ReadFile(c.sample)
			if err != nil {
				t.Fatal(err)
			}
			load(planFile(t, "first.csv", strings.Join(strings.SplitN(string(text), "\n", 3)[:2], "\n"), 0, nil))
			rdb := server.Client()
			if err := rdb.FlushAll(t.Context()).Err(); err != nil {
				t.Fatal(err)
			}
			measured, planned := redistest.UsedMemory(t, rdb, func() { load(c.sample) }), res.Collections[0].Sample
			off := float64(planned.Bytes)/float64(measured) - 1
			t.Logf("%d entries: planned %d bytes, measured %d: %+.1f%%", planned.Entries, planned.Bytes, measured, 100*off)
			if math.Abs(off) > 0.1 {
				t.Error("want the plan within 10%")
			}
		})
	}
}

func TestPlanFits80Columns(t *testing.T) {
	long := "A" + strings.Repeat("a", 59)
	wide := planFile(t, "wide.yaml", strings.ReplaceAll(`package: wide
enums:
  LONGe: {bits: 32, values: [a]}
records:
  LONG:
    fields:
      LONGf: {type: int64, count: 100, optional: true}
      e: LONGe
collections:
  LONGs: {kind: map, version: 1, key: uuid, value: LONG, capacity: 1_000_000_000}
  Huge: {kind: bitmap, version: 1, key: uint64, capacity: 100_000_000_000}
  Sketch: {kind: hll, version: 1, key: uuid}`, "LONG", long), 0, nil)
	for _, path := range []string{wide, "../../examples/kinds/kinds.yaml", "../../golden/ok/fields/fields.yaml", "../../golden/ok/large/large.yaml"} {
		for line := range strings.SplitSeq(mustPlanRun(t, "plan", path), "\n") {
			if n := utf8.RuneCountInString(line); n > 80 {
				t.Errorf("%s: %d columns: %s", path, n, line)
			}
		}
	}
}
