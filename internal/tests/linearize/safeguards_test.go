package linearize

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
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

// A patch replaces the one occurrence of some text in a Go file under internal.
type patch struct{ file, old, new string }

var goPatches = []patch{
	{"store/freeze.go", "freezeScript.On(", `without("freeze", peekScript, freezeScript).On(`},
	{"store/view.go", "time.Since(v.checked) < v.freshFor()", `without("freshness-before", true, time.Since(v.checked) < v.freshFor())`},
	{"store/view.go", "time.Since(v.checked) < v.trustedFor() {", `without("freshness-after", true, time.Since(v.checked) < v.trustedFor()) {`},
	{"store/sparse.go", "Add(m.view.oldViewsLast())", `Add(without("wait", 0, without("whole-wait", m.view.freshFor(), m.view.oldViewsLast())))`},
	{"store/withdraw.go", "g.Ranged() ||", `without("withdrawal", true, g.Ranged()) ||`},
	{"store/withdraw.go", "move == nil:", `without("withdrawal-by-freezing", true, move == nil):`},
	{"store/empty.go", "g.Number == 0 || g.Cleared", `without("keeping-pulled-shards", true, g.Number == 0 || g.Cleared)`},
	{"store/rounds.go", `op.Tag != "" &&`, `without("bulk-generation", false, op.Tag != "") &&`},
	{"store/send.go", "commands[i].Once()", `without("at-most-once", func() *wire.Command { return nil }, commands[i].Once)()`},
}

// A luaPatch replaces the one occurrence of some text in a Lua file, as the file is loaded.
type luaPatch struct{ safeguard, folder, file, old, broken string }

var luaPatches = []luaPatch{
	{"freeze", "store", "lua/bury_frozen_shard.lua", "if redis.call('TYPE', key).ok ~= frozenType then return 0 end", ""},
	{"create-if-absent", "store", "lua/create_shard.lua", "if redis.call('EXISTS', key) == 1 then return 0 end", "redis.call('DEL', key)"},
	{
		"marker", "engine/hashes", "lua/lib/read_marker.lua", "return nil, false",
		"if not pcall(redis.call, 'HSET', key, '', '0') then return nil, false end pieces = '0'",
	},
	{"bulk-comparison", "engine/buckets", "lua/replace_shard.lua", "marker ~= expected", "false"},
	{"stamp", "engine/buckets", "lua/lib/open_shard.lua", ") .. stamp", ")"},
	{"bucket-comparison", "engine/buckets", "lua/swap.lua", "old ~= expected", "false"},
	{"hash-comparison", "engine/hashes", "lua/swap.lua", "value ~= expected", "false"},
}

// loaderPatch checks that the Lua patches apply, and returns the patch by which package wire applies them.
func loaderPatch(t *testing.T, internal string) patch {
	const loaded = "return string(text)"
	var code strings.Builder
	for _, p := range luaPatches {
		// The loader knows only a file's path within its package, which two packages may share.
		sound := readPatchable(t, filepath.Join(internal, p.folder, p.file), p.old)
		broken := strings.Replace(sound, p.old, p.broken, 1)
		fmt.Fprintf(&code, "if string(text) == %q { text = []byte(without(%q, %q, string(text))) }\n", sound, p.safeguard, broken)
	}
	return patch{"wire/script.go", loaded, code.String() + loaded}
}

// readPatchable returns a file that holds some text exactly once.
func readPatchable(t *testing.T, path, old string) string {
	source, err := os.ReadFile(path)
	if n := strings.Count(string(source), old); err != nil || n != 1 {
		t.Fatalf("the patch no longer applies: %s has %q %d times (%v); update it", path, old, n, err)
	}
	return string(source)
}

// finders names the test that must notice each absence.
var finders = []struct{ without, test string }{
	{"freeze", "TestPausedMover/dense/map"},
	{"marker", "TestKilledMover/dense/map"},
	{"freshness-before freshness-after", "TestPausedClient/dense/map"},
	{"freshness-after", "TestSchedules/today/slow-writer"},
	{"create-if-absent", "TestPausedMover/dense/map"},
	{"wait", "TestSchedules/today/old-view-after-reshard"},
	{"wait", "TestSchedules/today/old-view-after-clear"},
	{"whole-wait", "TestSchedules/today/slow-writer"},
	{"withdrawal", "TestSchedules/today/late-creator"},
	{"withdrawal-by-freezing", "TestSchedules/today/two-late-pullers"},
	{"keeping-pulled-shards", "TestSchedules/today/late-puller"},
	{"bulk-comparison", "TestSchedules/buckets/bulk-over-write"},
	{"stamp", "TestSchedules/buckets/bulk-over-write"},
	{"bulk-generation", "TestSchedules/buckets/bulk-over-move"},
	{"bucket-comparison", "TestOvertakenItems/codebook"},
	{"hash-comparison", "TestOvertakenItems/sets-from-hashes"},
	{"at-most-once", "TestLostRepliesToItems/script-from-buckets"},
	{"at-most-once", "TestLostRepliesToItems/texts"},
}

// TestSafeguards always checks that the patches apply, and runs them only under its flag.
func TestSafeguards(t *testing.T) {
	overlay := writeOverlay(t)
	if !*runSafeguards {
		t.Skip("the patches apply; -safeguards runs them")
	}
	binary := filepath.Join(t.TempDir(), "linearize.test")
	if out, err := exec.CommandContext(t.Context(), "go", "test", "-c", "-vet=off", "-overlay", overlay, "-o", binary).CombinedOutput(); err != nil {
		t.Fatalf("the patched source does not build: %v\n%s", err, out)
	}
	for _, f := range finders {
		t.Run(f.without, func(t *testing.T) {
			t.Parallel()
			if found, out := finds(t, binary, f.without, f.test); !found {
				t.Errorf("%s found no illegal history:\n%s", f.test, out)
			}
			if strings.Contains(f.test, "/dense/") { // Chance seldom hits the narrow windows of the schedules.
				finds(t, binary, f.without, "TestChance/dense/map")
			}
		})
	}
}

// finds runs one subtest, and logs the first illegal history that it reports.
func finds(t *testing.T, binary, without, test string) (found bool, output string) {
	cmd := exec.CommandContext(t.Context(), binary, "-test.v", "-test.timeout=2m", "-test.run", "^"+strings.ReplaceAll(test, "/", "$/^")+"$")
	cmd.Env = append(cmd.Environ(), "WITHOUT="+without)
	out, err := cmd.CombinedOutput()
	_, report, found := strings.Cut(string(out), illegal+": ")
	report, _, _ = strings.Cut(report, ":\n")
	if !found {
		report = fmt.Sprintf("no illegal history (error: %v)", err)
	}
	t.Logf("without %s, %s found: %s", without, test, report)
	return found && err != nil, string(out)
}

func writeOverlay(t *testing.T) string {
	internal := filepath.Join(gotest.Root(t), "internal")
	dir := t.TempDir()
	replace := map[string]string{}
	put := func(path, content string) string {
		name := filepath.Join(dir, filepath.Base(filepath.Dir(path))+"_"+filepath.Base(path))
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		return name
	}
	for _, p := range append(slices.Clone(goPatches), loaderPatch(t, internal)) {
		path := filepath.Join(internal, p.file)
		source := readPatchable(t, cmp.Or(replace[path], path), p.old)
		replace[path] = put(path, strings.Replace(source, p.old, p.new, 1))
		added := filepath.Join(filepath.Dir(path), "without.go")
		replace[added] = put(added, fmt.Sprintf(switchSource, filepath.Base(filepath.Dir(p.file))))
	}
	text, err := json.Marshal(map[string]map[string]string{"Replace": replace})
	if err != nil {
		t.Fatal(err)
	}
	return put("overlay.json", string(text))
}
