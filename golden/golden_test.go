package golden

import (
	"flag"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/shardgen/shardgen/internal/cli"
	"github.com/shardgen/shardgen/internal/testkit/slow"
)

var update = flag.Bool("update", false, "rewrite the cases' outputs and errors")

// shardgen runs the command in this process, and returns its exit status and all that it printed.
func shardgen(args ...string) (int, string) {
	var out strings.Builder
	return cli.Run(args, nil, &out, &out), out.String()
}

func TestCases(t *testing.T) {
	eachCase(t, "ok", func(t *testing.T, schema string) {
		command := "check"
		if *update {
			command = "generate"
		}
		if status, out := shardgen(command, schema); status != 0 {
			t.Errorf("exit status %d (-update accepts new output):\n%s", status, out)
		}
	})
	eachCase(t, "errors", func(t *testing.T, schema string) {
		committed, err := filepath.Abs("errors.txt")
		must(t, err)
		t.Chdir(copyOf(t, "."))
		before := contents(t, ".")
		status, got := shardgen("generate", schema)
		if status != 1 {
			t.Fatalf("exit status %d, want 1:\n%s", status, got)
		}
		wantSame(t, "the folder", before, contents(t, "."))
		if *update {
			must(t, os.WriteFile(committed, []byte(got), 0o600))
			return
		}
		wantSame(t, "the report", before["errors.txt"], got)
	})
}

func TestTheOutputIsVettedAndPassesItsTests(t *testing.T) {
	slow.Test(t)
	packages, err := filepath.Glob("ok/*")
	must(t, err)
	if len(packages) == 0 {
		t.Fatal("there are no cases")
	}
	for i := range packages {
		packages[i] = "./" + filepath.ToSlash(packages[i])
	}
	for _, command := range [][]string{{"vet"}, {"test", "-count=1"}} {
		out, err := exec.CommandContext(t.Context(), "go", append(command, packages...)...).CombinedOutput()
		if err != nil {
			t.Errorf("go %s: %v\n%s", command[0], err, out)
		}
	}
}

// eachCase runs test for each schema of a group, in its folder.
func eachCase(t *testing.T, group string, test func(t *testing.T, schema string)) {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(group, "*", "*.yaml"))
	must(t, err)
	for _, path := range paths {
		if strings.HasSuffix(path, ".lock.yaml") {
			continue
		}
		t.Run(filepath.ToSlash(path), func(t *testing.T) {
			t.Chdir(filepath.Dir(path))
			test(t, filepath.Base(path))
		})
	}
}

// Every schema with committed output, the examples' too, is generated afresh from another folder.
func TestCommittedOutputIsCurrentFromAnyFolder(t *testing.T) {
	for _, path := range committedSchemas(t) {
		t.Run(filepath.ToSlash(strings.TrimPrefix(path, "..")[1:]), func(t *testing.T) {
			want := contents(t, filepath.Dir(path))
			dir := copyOf(t, filepath.Dir(path))
			stem := filepath.Join(dir, strings.TrimSuffix(filepath.Base(path), ".yaml"))
			must(t, os.Remove(stem+"_gen.go"))
			must(t, os.Remove(stem+"_gen_test.go"))

			t.Chdir(t.TempDir())
			if status, out := shardgen("generate", stem+".yaml"); status != 0 {
				t.Fatalf("exit status %d:\n%s", status, out)
			}
			wantSame(t, "the output", want, contents(t, dir))
		})
	}
}

func committedSchemas(t *testing.T) []string {
	t.Helper()
	var schemas []string
	must(t, filepath.WalkDir("..", func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		// An old package in testdata is kept as an earlier generator wrote it.
		if name := entry.Name(); entry.IsDir() && path != ".." && (name == "testdata" || name[0] == '.') {
			return filepath.SkipDir
		}
		if stem, ok := strings.CutSuffix(path, "_gen_test.go"); ok {
			schemas = append(schemas, stem+".yaml")
		}
		return nil
	}))
	if len(schemas) == 0 {
		t.Fatal("found no generated code")
	}
	return schemas
}

func copyOf(t *testing.T, dir string) string {
	t.Helper()
	to := t.TempDir()
	must(t, os.CopyFS(to, os.DirFS(dir)))
	return to
}

// contents reads the files of one folder, with the line ends that git may have converted put back.
func contents(t *testing.T, dir string) map[string]string {
	t.Helper()
	entries, err := os.ReadDir(dir)
	must(t, err)
	files := make(map[string]string)
	for _, entry := range entries {
		if !entry.IsDir() {
			data, err := os.ReadFile(filepath.Join(dir, entry.Name()))
			must(t, err)
			files[entry.Name()] = strings.ReplaceAll(string(data), "\r\n", "\n")
		}
	}
	return files
}

func wantSame[T any](t *testing.T, what string, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s differs (-want +got):\n%s", what, diff)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
