package linearize

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/shardgen/shardgen/internal/testkit/gotest"
)

var runSafeguards = flag.Bool("safeguards", false, "build and run the harness with each safeguard taken out")

// switchSource joins each patched package. The copies choose by the environment which safeguard they
// lack, because building is far slower than finding the fault.
const switchSource = `package %s

import ("os"; "slices"; "strings")

func without[T any](safeguard string, broken, sound T) T {
	if slices.Contains(strings.Fields(os.Getenv("WITHOUT")), safeguard) {
		return broken
	}
	return sound
}`

type patch struct{ file, old, new string }

var patches = []patch{
	{"store/pull.go", "s.readOld(ctx, freezeScript, ", `s.readOld(ctx, without("freeze", peekScript, freezeScript), `},
	lua("store/freeze.go", "freeze", "if redis.call('TYPE', KEYS[1]).ok ~= 'list' then return 0 end", ""),
	lua("store/pull.go", "create-if-absent", "if redis.call('EXISTS', KEYS[1]) == 1 then return 0 end", "redis.call('DEL', KEYS[1])"),
	{"engine/hashes/scripts.go", "const guard =", "var guard ="},
	lua("engine/hashes/scripts.go", "marker", "  return false\nend\n",
		"if not pcall(redis.call, 'HSET', key, '', '0') then return false end pieces = '0' end\n"),
	{"store/view.go", "time.Since(v.checked) < v.fresh()", `without("freshness-before", true, time.Since(v.checked) < v.fresh())`},
	{"store/view.go", "time.Since(v.checked) < v.grace()/2", `without("freshness-after", true, time.Since(v.checked) < v.grace()/2)`},
}

// lua patches text inside a raw string. A constant that holds it must become a variable.
func lua(file, safeguard, old, broken string) patch {
	return patch{file, old, fmt.Sprintf("` + without(%q, %q, %q) + `", safeguard, broken, old)}
}

// finders names the test that must notice each absence.
var finders = []struct{ without, test string }{
	{"freeze", "TestPausedMover"},
	{"marker", "TestKilledMover"},
	{"freshness-before freshness-after", "TestPausedClient"},
	{"freshness-after", "TestPausedClient"},
	{"create-if-absent", "TestPausedMover"},
}

// TestSafeguards always checks that the patches apply, and runs them only under its flag.
func TestSafeguards(t *testing.T) {
	overlay := writeOverlay(t)
	if !*runSafeguards {
		t.Skip("the patches apply; -safeguards runs them")
	}
	binary := filepath.Join(t.TempDir(), "harness.test")
	if out, err := exec.CommandContext(t.Context(), "go", "test", "-c", "-vet=off", "-overlay", overlay, "-o", binary).CombinedOutput(); err != nil {
		t.Fatalf("the patched source does not build: %v\n%s", err, out)
	}
	for _, f := range finders {
		t.Run(f.without, func(t *testing.T) {
			t.Parallel()
			if found, out := finds(t, binary, f.without, f.test); !found {
				t.Errorf("%s found no illegal history:\n%s", f.test, out)
			}
			finds(t, binary, f.without, "TestChance")
		})
	}
}

// finds runs one test on a map, and logs the first illegal history that it reports.
func finds(t *testing.T, binary, without, test string) (found bool, output string) {
	cmd := exec.CommandContext(t.Context(), binary, "-test.v", "-test.timeout=2m", "-test.run", "^"+test+"$/^map$")
	cmd.Env = append(cmd.Environ(), "WITHOUT="+without)
	out, err := cmd.CombinedOutput()
	_, report, found := strings.Cut(string(out), illegal+": ")
	if report, _, _ = strings.Cut(report, ":\n"); !found {
		report = fmt.Sprintf("no illegal history (error: %v)", err)
	}
	t.Logf("without %s, %s found: %s", without, test, report)
	return found && err != nil, string(out)
}

func writeOverlay(t *testing.T) string {
	root, dir, replace := gotest.Root(t), t.TempDir(), map[string]string{}
	put := func(path, content string) string {
		name := filepath.Join(dir, filepath.Base(filepath.Dir(path))+"_"+filepath.Base(path))
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		return name
	}
	for _, p := range patches {
		path := filepath.Join(root, "internal", p.file)
		source, err := os.ReadFile(cmp.Or(replace[path], path))
		if n := strings.Count(string(source), p.old); err != nil || n != 1 {
			t.Fatalf("the patch no longer applies: %s has %q %d times (%v); update it", p.file, p.old, n, err)
		}
		replace[path] = put(path, strings.Replace(string(source), p.old, p.new, 1))
		added := filepath.Join(filepath.Dir(path), "without.go")
		replace[added] = put(added, fmt.Sprintf(switchSource, filepath.Base(filepath.Dir(p.file))))
	}
	text, err := json.Marshal(map[string]map[string]string{"Replace": replace})
	if err != nil {
		t.Fatal(err)
	}
	return put("overlay.json", string(text))
}
