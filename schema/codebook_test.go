package schema

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/shardgen/shardgen/internal/gen/model"
)

// firstBook has phrases that mean something to YAML or to git.
const firstBook = "mean: 5\n\"<<<<<<< \"\n\"{[[\\\"a\\\": \"\n\" # \\xff\\t\"\n\"é\\u2028\"\n"

func notes(settings string) string {
	return fmt.Sprintf("collections:\n  Notes: {kind: map, key: uint32, value: {type: string, max: 99}, capacity: 9, storage: hashes, %s}\n", settings)
}

func wantProblem(t *testing.T, f folder, text, want string) {
	t.Helper()
	if _, got := f.generate(t, text); !strings.Contains(got, want) {
		t.Errorf("the problems are %q, want %q", got, want)
	}
}

func mustGenerate(t *testing.T, f folder, text string) *model.Schema {
	t.Helper()
	s, problems := f.generate(t, text)
	if s == nil {
		t.Fatal(problems)
	}
	return s
}

func TestALockedCodebookCannotChange(t *testing.T) {
	f := newFolder(t)
	schema := notes("version: 1, codebook: n.codebook")
	f.write(t, "n.codebook", firstBook)
	locked := mustGenerate(t, f, schema)

	lines := strings.SplitAfter(firstBook, "\n")
	for _, changed := range []string{
		strings.Replace(firstBook, "é", "e", 1),
		lines[0] + lines[2] + lines[1] + lines[3] + lines[4],
		strings.Join(lines[:4], ""),
	} {
		f.write(t, "n.codebook", changed)
		wantProblem(t, f, schema, "Notes v1 is locked, but the codebook was edited or trained again (the lock has its former text); raise version to 2")
	}
	f.write(t, "n.codebook", firstBook+"oops\n")
	wantProblem(t, f, schema, "n.codebook:6:1: this is not a phrase in double quotes; restore the file")
	wantProblem(t, f, notes("version: 1"), "the codebook was removed")
	if err := os.Remove(filepath.Join(string(f), "n.codebook")); err != nil {
		t.Fatal(err)
	}
	wantProblem(t, f, schema, `the codebook "n.codebook" does not exist; restore it from version control`)
	if s, problems := f.load(t, schema, ForTraining()); s == nil || s.Collections[0].Fingerprint != locked.Collections[0].Fingerprint {
		t.Errorf("for training, the schema has another layout or the problems %q", problems)
	}

	f.write(t, "n.codebook", "\ufeff# Reviewed.\r\n"+strings.ReplaceAll(firstBook, "\n", " \r\n"))
	if again := mustGenerate(t, f, schema); string(again.Lock) != string(locked.Lock) {
		t.Error("a file with a BOM and CRLF gives another lock")
	}
}

func TestTheLockKeepsACodebookUntilItsLayoutsRetire(t *testing.T) {
	f := newFolder(t)
	mustGenerate(t, f, notes("version: 1"))
	f.write(t, "n.codebook", firstBook)
	wantProblem(t, f, notes("version: 1, codebook: n.codebook"), "a codebook was added")
	mustGenerate(t, f, notes("version: 2, codebook: n.codebook"))
	mustGenerate(t, f, notes("version: 3, codebook: n.codebook, ttl: 1h"))
	f.write(t, "n.codebook", "\"other\"\n")
	s := mustGenerate(t, f, notes("version: 4, codebook: n.codebook"))

	c := s.Collections[0]
	if c.Older[0].Layout.Codebook != nil || c.Older[1].Layout.Codebook.Text != firstBook || c.Converter != "" || len(c.Steps) != 3 {
		t.Errorf("the collection is %+v", c)
	}
	if n := strings.Count(string(s.Lock), "mean: 5"); n != 1 {
		t.Errorf("the lock has the first codebook %d times", n)
	}
	f.write(t, s.LockName, strings.Replace(string(s.Lock), "mean: 5", "mean: 6", 1))
	wantProblem(t, f, notes("version: 4, codebook: n.codebook"), "the text does not have the codebook's hash")

	f.write(t, s.LockName, string(s.Lock))
	s = mustGenerate(t, f, notes("version: 4, codebook: n.codebook, oldest_version: 4"))
	if strings.Contains(string(s.Lock), "mean: 5") || !strings.Contains(string(s.Lock), `"other"`) {
		t.Errorf("the lock is\n%s", s.Lock)
	}
}

func TestWhatCannotHaveACodebook(t *testing.T) {
	for settings, want := range map[string]string{
		"kind: map, key: uint8, value: uint8, capacity: 9, codebook: n.codebook":                "this value has none; leave out codebook",
		"kind: list, value: {type: string, max: 9}, codebook: n.codebook":                       "only a map and a cache have a codebook",
		"kind: map, key: uint8, value: {type: string, max: 9}, capacity: 9, codebook: .":        "not a regular file",
		"kind: map, key: uint8, value: {type: strnig, max: 9}, capacity: 9, codebook: whatever": "strnig",
	} {
		f := newFolder(t)
		f.write(t, "n.codebook", firstBook)
		wantProblem(t, f, "collections:\n  C: {version: 1, "+settings+"}\n", want)
	}
}
