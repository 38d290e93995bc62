package cli

import (
	"compress/gzip"
	"encoding/json"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/shardgen/shardgen/internal/testkit/gotest"
	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/internal/tool/adopt"
	"github.com/shardgen/shardgen/internal/tool/tabular"
)

// loadPackages stores each of Debian's packages as JSON in a key of its own, and returns them by name.
func loadPackages(t *testing.T, server *redistest.Server, path string) map[string]any {
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	var text io.Reader = file
	if _, compressed := tabular.CutGzip(path); compressed {
		if text, err = gzip.NewReader(file); err != nil {
			t.Fatal(err)
		}
	}
	packages, pipe := map[string]any{}, server.Client().Pipeline()
	for decoder := json.NewDecoder(text); decoder.More(); {
		var document json.RawMessage
		if err := decoder.Decode(&document); err != nil {
			t.Fatal(err)
		}
		fields := decodeJSON(string(document)).(map[string]any)
		name := fields["name"].(string)
		packages[name] = fields
		pipe.Set(t.Context(), "pkg:"+name, []byte(document), 0)
	}
	if _, err := pipe.Exec(t.Context()); err != nil {
		t.Fatal(err)
	}
	return packages
}

// This is the README's path for someone who has data. SHARDGEN_PACKAGES names the file of all packages, which gain more
// than the example's sample does.
func TestFromSurveyToAMeasuredSaving(t *testing.T) {
	t.Parallel()
	path, leastTimes := os.Getenv("SHARDGEN_PACKAGES"), 4.5
	if path == "" {
		path, leastTimes = filepath.Join(gotest.Root(t), "examples", "packages", "index", "sample.jsonl"), 3
	}
	server := redistest.Start(t)
	packages := loadPackages(t, server, path)
	sh := newShell(t, "")
	run := func(printed string) string { return sh.expect(exitOK, "", append(shellWords(t, printed), "--json")...) }

	surveyed := mustDecode[surveyResult](t, run("shardgen survey --url "+server.Addr))
	if len(surveyed.Next) != 1 {
		t.Fatalf("got %+v", surveyed)
	}
	inferred := mustDecode[initResult](t, run(surveyed.Next[0]))
	adopted := mustDecode[adopt.Result](t, run(inferred.Next[1]))

	times := float64(adopted.SourceBytes) / float64(adopted.CollectionBytes)
	estimated := float64(surveyed.Patterns[0].Estimate) / float64(adopted.CollectionBytes)
	t.Logf("the collection is %.2f times smaller, and the estimate is %.2f of its memory", times, estimated)
	if times < leastTimes || math.Abs(estimated-1) > min(0.25, surveyed.Patterns[0].EstimateMargin) {
		t.Errorf("want %v times or more, and an estimate within its margin of %v", leastTimes, surveyed.Patterns[0].EstimateMargin)
	}
	for line := range strings.Lines(run("shardgen export " + inferred.Guess.Prefix + " --url " + server.Addr)) {
		got := decodeJSON(line).(map[string]any)
		name := got["key"].(string)
		got["name"] = name
		delete(got, "key")
		if !sameJSON(got, packages[name]) {
			t.Fatalf("got %s\nwant %v", line, packages[name])
		}
		delete(packages, name)
	}
	if len(packages) > 0 {
		t.Errorf("the export lacks %d packages", len(packages))
	}
}
