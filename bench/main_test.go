package main

import (
	"context"
	"encoding/xml"
	"io"
	"os"
	"os/exec"
	"path/filepath"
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
	if err := run(t.Context(), append([]string{"-scale", "0.002", "-repeats", "1"}, args...), &out, io.Discard); err != nil {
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

func TestEveryRow(t *testing.T) {
	path := filepath.Join(t.TempDir(), "chart.svg")
	out := tiny(t, "-chart", path)
	for _, target := range targets {
		wantAll(t, out, "| "+target.name+" | "+target.baseline+" | ")
	}
	wantAll(t, out, "\n| "+keyEach, "\n| "+oneHash, "\n| "+oneSet, "\n| "+oneKey, "\n| "+msgp)
	svg, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var drawn struct {
		Bars []struct{} `xml:"rect"`
	}
	if err := xml.Unmarshal(svg, &drawn); err != nil || len(drawn.Bars) != 12 {
		t.Errorf("the chart has %d bars, want 12 (error: %v)", len(drawn.Bars), err)
	}
}

func TestRedisArrays(t *testing.T) {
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
	if out := tiny(t, "-only", "map get$"); strings.Count(out, "\n| ") != 2 {
		t.Errorf("want a header and one row:\n%s", out)
	}
}

func TestTenfold(t *testing.T) {
	wantAll(t, tiny(t, "-tenfold"), "At 2,000 | At 20,000", "At 20,000 | At 200,000", "| All |", "| CountBy |", "| Bytes |")
}

func TestBadFlags(t *testing.T) {
	for args, want := range map[string]string{
		"-only nothing": "Map SetMany", "-only (": "-only", "-repeats 0": "-repeats", "-scale NaN": "-scale",
		"-only codec -chart c.svg": "-chart", "-tenfold -only sets": "maps or arrays", "maps": "not a flag",
	} {
		if err := run(t.Context(), strings.Fields(args), io.Discard, io.Discard); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an error with %q", args, err, want)
		}
	}
}

type forgetful struct{ plain[data.City] }

func (forgetful) Set(context.Context, uint32, data.City) error { return nil }

func TestWrongAnswerFails(t *testing.T) {
	redistest.Start(t).Stop()
	open := func(ctx context.Context, rdb *redis.Client) (store[data.City], error) {
		s, err := openKeyEach(ctx, rdb)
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
	times := timings{"a": {{10, 1}, {90, 1}, {20, 1}}, "b": {{50, 0}, {30, 0}}}
	if ratio, _, holds := speed(2)(times, "a", "b"); ratio != "2.00" || !holds {
		t.Errorf("medians of 20 and 40 gave %s, %v", ratio, holds)
	}
	if _, _, holds := speed(2.1)(times, "a", "b"); holds {
		t.Error("twice the speed meets a target of 2.1")
	}
	if _, _, holds := aheadWithoutAllocating(times, "a", "b"); holds {
		t.Error("an allocation went unnoticed")
	}
}
