package schema

import (
	"bytes"
	"io/fs"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/shardgen/shardgen/internal/gen/model"
	"github.com/shardgen/shardgen/schema/internal/source"
)

var problemLine = regexp.MustCompile(`^s\.(lock\.)?yaml:[1-9][0-9]*:[1-9][0-9]*: [^\n]+$`)

// checkBytes loads a schema from memory, with no lock when that is nil.
func checkBytes(t *testing.T, schema, lock []byte) *model.Schema {
	c := newChecker("s.yaml")
	c.defaultPackage = "p"
	c.readFile = func(*source.Report, string, int) (*source.File, error) { return nil, fs.ErrNotExist }
	lockFile := c.report.Text("s.lock.yaml", lock)
	if lock == nil {
		lockFile = nil
	}
	s, _ := c.check(c.report.Text("s.yaml", schema), lockFile)
	for _, line := range lines(&c.report) {
		if !problemLine.MatchString(line) {
			t.Fatalf("malformed problem %q", line)
		}
	}
	return s
}

// checkStable demands that whatever is accepted gives valid layouts, and a lock that is read back and kept.
func checkStable(t *testing.T, schema, lock []byte) {
	s := checkBytes(t, schema, lock)
	if s == nil {
		return
	}
	for _, c := range s.Collections {
		if err := c.Spec.Layout.Validate(); err != nil {
			t.Fatal(err)
		}
	}
	if again := checkBytes(t, schema, s.Lock); again == nil || !bytes.Equal(again.Lock, s.Lock) {
		t.Fatalf("this lock is not kept:\n%s", s.Lock)
	}
}

func FuzzSchema(f *testing.F) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			f.Fatal(err)
		}
		for _, file := range archive.Files {
			if strings.HasSuffix(file.Name, ".yaml") {
				f.Add(file.Data)
			}
		}
	}
	schema, lock := format1(f)
	f.Add([]byte(schema))
	f.Fuzz(func(t *testing.T, schema []byte) {
		checkStable(t, schema, nil)
		checkStable(t, schema, []byte(lock))
	})
}

func TestALockOfDocumentsThatLacksALineIsRefusedOrMadeWhole(t *testing.T) {
	const schema = `
enums: {Op: {bits: 2, values: [eq]}}
records:
  Doc: {extensible: true, fields: {deps: {list: Dep, max: 2}, grid: {list: {set: int8, max: 2}, max: 2}}}
  Dep: {fields: {op: Op, size: Size}}
  Size: {fields: {n: varuint}}
collections: {C: {kind: map, version: 1, key: uint8, value: Doc, capacity: 1}}`
	lock := string(checkBytes(t, []byte(schema), nil).Lock)
	for line := range strings.Lines(lock) {
		damaged := []byte(strings.Replace(lock, line, "", 1))
		checkStable(t, []byte(schema), damaged)
		if strings.Contains(line, "depth:") && checkBytes(t, []byte(schema), damaged) != nil {
			t.Errorf("a lock is accepted without the line %s", line)
		}
	}
}

func FuzzLock(f *testing.F) {
	schema, lock := format1(f)
	f.Add([]byte(lock))
	// With a line gone, the lock is still YAML, and so the later checks are reached.
	for line := range strings.Lines(lock) {
		f.Add([]byte(strings.Replace(lock, line, "", 1)))
	}
	f.Fuzz(func(t *testing.T, lock []byte) { checkStable(t, []byte(schema), lock) })
}
