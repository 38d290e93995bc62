package harness

import (
	"cmp"
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/shardgen/shardgen/internal/gotest"
)

var runSafeguards = flag.Bool("safeguards", false, "build and run the harness with each safeguard taken out")

type patch struct{ file, old, new string }

var (
	noCheckBeforeSending = patch{"internal/store/view.go", "case time.Since(v.checked) < v.fresh():", "case true:"}
	noCheckAfterReply    = patch{"internal/store/view.go", "if time.Since(v.checked) < v.grace()/2 {", "if v != nil {"}
)

var safeguards = []struct {
	name    string
	finder  string // the test that must notice its absence
	patches []patch
}{
	{"freeze", "TestPausedMover", []patch{
		{"internal/store/pull.go", "s.readOld(ctx, freezeScript, ", "s.readOld(ctx, peekScript, "},
	}},
	{"marker check", "TestKilledMover", []patch{
		{"internal/hashes/scripts.go", "  return false\nend\n", "  if not pcall(redis.call, 'HSET', key, '', '0') then return false end\n  pieces = '0'\nend\n"},
	}},
	{"freshness check", "TestPausedClient", []patch{noCheckBeforeSending, noCheckAfterReply}},
	{"freshness check after the reply", "TestPausedClient", []patch{noCheckAfterReply}},
	{"create-if-absent", "TestPausedMover", []patch{
		{"internal/store/pull.go", "if redis.call('EXISTS', KEYS[1]) == 1 then return 0 end", "redis.call('DEL', KEYS[1])"},
	}},
}

// TestSafeguards always checks that the patches apply, and runs them only under its flag.
func TestSafeguards(t *testing.T) {
	root := gotest.Root(t)
	for _, s := range safeguards {
		t.Run(s.name, func(t *testing.T) {
			overlay := writeOverlay(t, root, s.patches)
			if !*runSafeguards {
				return
			}
			binary := filepath.Join(t.TempDir(), "harness.test")
			if out, err := exec.CommandContext(t.Context(), "go", "test", "-c", "-vet=off", "-overlay", overlay, "-o", binary).CombinedOutput(); err != nil {
				t.Fatalf("the patched source does not build: %v\n%s", err, out)
			}
			if found, out := finds(t, binary, s.finder); !found {
				t.Errorf("%s found no illegal history:\n%s", s.finder, out)
			}
			finds(t, binary, "TestChance")
		})
	}
}

// finds runs one test on a map, and logs the first illegal history that it reports.
func finds(t *testing.T, binary, test string) (found bool, output string) {
	out, err := exec.CommandContext(t.Context(), binary, "-test.run", "^"+test+"$/^map$").CombinedOutput()
	_, report, found := strings.Cut(string(out), illegal+": ")
	if report, _, _ = strings.Cut(report, ":\n"); !found {
		report = "nothing"
	}
	t.Logf("%s found: %s", test, report)
	return found && err != nil, string(out)
}

func writeOverlay(t *testing.T, root string, patches []patch) string {
	dir, replace := t.TempDir(), map[string]string{}
	for _, p := range patches {
		path := filepath.Join(root, p.file)
		source, err := os.ReadFile(cmp.Or(replace[path], path))
		if n := strings.Count(string(source), p.old); err != nil || n != 1 {
			t.Fatalf("the patch no longer applies: %s has %q %d times (%v); update it", p.file, p.old, n, err)
		}
		replace[path] = filepath.Join(dir, filepath.Base(path))
		writeFile(t, replace[path], []byte(strings.Replace(string(source), p.old, p.new, 1)))
	}
	text, err := json.Marshal(map[string]map[string]string{"Replace": replace})
	if err != nil {
		t.Fatal(err)
	}
	overlay := filepath.Join(dir, "overlay.json")
	writeFile(t, overlay, text)
	return overlay
}

func writeFile(t *testing.T, path string, content []byte) {
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
}
