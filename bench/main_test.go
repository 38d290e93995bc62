package main

import (
	"context"
	"encoding/xml"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/bench/data"
	"github.com/shardgen/shardgen/internal/testkit/redistest"
)

// tiny runs the benchmark, which fails if any contender gives a wrong answer.
func tiny(t *testing.T, args ...string) string {
	t.Helper()
	redistest.Start(t).Stop() // skips the test where there is no server
	var out strings.Builder
	if err := run(t.Context(), append([]string{"-scale", "0.002", "-repeats", "1", "-packages", ""}, args...), &out, io.Discard); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func wantAll(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

type drawing struct {
	Bars  []struct{} `xml:"rect"`
	Dots  []struct{} `xml:"circle"`
	Lines []struct{} `xml:"polyline"`
}

func drawn(t *testing.T, path string) (shapes drawing) {
	t.Helper()
	svg, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if err := xml.Unmarshal(svg, &shapes); err != nil {
		t.Fatal(err)
	}
	return shapes
}

func TestEverySpeed(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "chart.svg")
	names := []string{"table of [a-z]{2}"} // the tables of text and of caches show nothing that their targets do not run
	for _, target := range targets {
		names = append(names, regexp.QuoteMeta(target.name))
	}
	out := tiny(t, "-chart", path, "-only", strings.Join(names, "|"))
	for _, target := range targets {
		wantAll(t, out, "| "+target.name+" | "+target.baseline+" | ")
	}
	wantAll(t, out, "\n| "+keyEach, "\n| "+oneHash, "\n| "+oneSet, "\n| "+oneKey, "\n| "+msgp, "\n| "+zstdProtobuf, "\n| "+listEach, "\n| "+setEach)
	if bars := len(drawn(t, path).Bars); bars != 13 {
		t.Errorf("the chart has %d bars, want 13", bars)
	}
}

func TestMemoryTargets(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "cities.csv")
	if err := os.WriteFile(file, []byte("id,name,admin\n7,Oslo,12\n3,Bergen,46\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	out := tiny(t, "-only", "memory: (cities|a set)", "-cities", file)
	wantAll(t, out, "\n| cities | 2 | ", " | 20.3 | **no** |", "\n| a set of UUIDs | 500 | ")
}

func TestCaches(t *testing.T) {
	t.Parallel()
	out := tiny(t, "-only", "cache misses: .*scan|cache memory: 50")
	wantAll(t, out, "\n| packages | with a scan | ", "\n| random values | with a scan | ", "\n| 50 bytes to 150 bytes | 150 | ")
}

func TestExactLRU(t *testing.T) {
	t.Parallel()
	var requests []request
	for _, id := range []uint32{1, 2, 1, 3, 1, 2} { // Only the two repeats of 1 hit.
		requests = append(requests, request{ids: []uint32{id}, asked: 1, counts: true})
	}
	if got, _ := missRatio(requests, exactLRU(2)); got != 4.0/6 {
		t.Errorf("the miss ratio is %v, want 4 in 6", got)
	}
}

func TestCurve(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "curve.svg")
	out := tiny(t, "-only", "curve: 16 KiB", "-curve", path, "-extra-servers", "redis-server")
	if strings.Count(out, "\n| 16 KiB | 80 | ") != 2 {
		t.Errorf("want a row for each of two servers:\n%s", out)
	}
	if shapes := drawn(t, path); len(shapes.Lines) != 2 || len(shapes.Dots) != 2 {
		t.Errorf("the chart has %d lines and %d dots, want one of each for each server's buckets", len(shapes.Lines), len(shapes.Dots))
	}
}

func TestLengthsOfTexts(t *testing.T) {
	t.Parallel()
	for mean, want := range map[int][2]int{50: {50, 50}, 100: {50, 150}} {
		var lengths []int
		for _, value := range texts(mean)(5000).first(5000) {
			lengths = append(lengths, len(value))
		}
		if got := [2]int{slices.Min(lengths), slices.Max(lengths)}; got != want {
			t.Errorf("with a mean of %d the lengths span %v, want %v", mean, got, want)
		}
	}
}

func TestRedisArrays(t *testing.T) {
	t.Parallel()
	for _, binary := range filepath.SplitList(os.Getenv("SHARDGEN_EXTRA_SERVERS")) {
		version, _ := exec.Command(binary, "--version").Output() // a server that cannot say is not picked
		if _, number, ok := strings.Cut(string(version), "Redis server v="); ok && number >= "8.8" {
			wantAll(t, tiny(t, "-redis8", binary, "-only", "table of arrays"), "\n| "+redisArray)
			return
		}
	}
	t.Skip("SHARDGEN_EXTRA_SERVERS lists no Redis 8.8")
}

func TestOnly(t *testing.T) {
	t.Parallel()
	if out := tiny(t, "-only", "hashes get$"); strings.Count(out, "\n| ") != 2 {
		t.Errorf("want a header and one row:\n%s", out)
	}
}

func TestTenfold(t *testing.T) {
	t.Parallel()
	out := tiny(t, "-tenfold", "-only", "hashes|arrays")
	wantAll(t, out, "At 2,000 | At 20,000", "At 20,000 | At 200,000", "| All |", "| CountBy |", "| Bytes |")
}

func TestTenfoldBuckets(t *testing.T) {
	t.Parallel()
	out := tiny(t, "-tenfold", "-only", "buckets: cities")
	wantAll(t, out, "At 270 | At 2,700", "| Get |", "| Set |", "| Len |", "| Stats |", "| Maintain |", "| Reshard |", "| Bytes |")
}

func TestBadFlags(t *testing.T) {
	t.Parallel()
	for args, want := range map[string]string{
		"-only nothing": "Hashes SetMany", "-only (": "-only", "-repeats 0": "-repeats", "-scale NaN": "-scale",
		"-only codec -chart c.svg": "-chart", "-tenfold -only bloom": "buckets: cities", "maps": "not a flag",
		"-only codec -curve c.svg": "-curve", "-cities absent.csv": "-cities", "-packages absent.jsonl": "-packages",
	} {
		if err := run(t.Context(), strings.Fields(args), io.Discard, io.Discard); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an error with %q", args, err, want)
		}
	}
}

type forgetful struct{ plain[data.City] }

func (forgetful) Set(context.Context, uint32, data.City) error { return nil }

func TestWrongAnswerFails(t *testing.T) {
	t.Parallel()
	redistest.Start(t).Stop()
	open := func(ctx context.Context, rdb *redis.Client) (store[data.City], error) {
		s, err := aKeyEach(cityJSON, cityKey)(ctx, rdb)
		return forgetful{s.(plain[data.City])}, err
	}
	f := &field[data.City]{
		config: config{scale: 0.01, server: "redis-server"}, dataset: cities(100),
		entrants: []*entrant[data.City]{{name: keyEach, open: open}},
	}
	defer f.stop()
	if _, err := f.set().attempt(t.Context(), keyEach); err == nil || !strings.Contains(err.Error(), "reads as") {
		t.Errorf("a Set that writes nothing gave %v", err)
	}
}

func TestVerdicts(t *testing.T) {
	t.Parallel()
	times := timings{"a": {{10, 1}, {90, 1}, {20, 1}}, "b": {{50, 0}, {30, 0}}}
	if ratio, _, holds := speed(2)(times, "a", "b"); ratio != "2.00" || !holds {
		t.Errorf("medians of 20 and 40 gave %s, %v", ratio, holds)
	}
	if _, _, holds := speed(2.1)(times, "a", "b"); holds {
		t.Error("twice the speed meets a target of 2.1")
	}
	if ratio, _, holds := timeUnder(2)(times, "b", "a"); ratio != "2.00 times the time" || holds {
		t.Errorf("twice the time gave %s, %v for a limit of 2", ratio, holds)
	}
	if _, _, holds := aheadWithoutAllocating(times, "a", "b"); holds {
		t.Error("an allocation went unnoticed")
	}
}
