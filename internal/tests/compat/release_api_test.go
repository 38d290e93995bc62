package compat

import (
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/exp/apidiff"

	"github.com/shardgen/shardgen/internal/testkit/gotest"
)

// An api is the packages that users can import, by path.
type api map[string]*types.Package

func checkPackages(t *testing.T, released, today tree) {
	public := []string{"./runtime/...", "./schema/...", "./templates/..."}
	old := loadAPI(t, released.Workspace, public...)
	next := loadAPI(t, today.Workspace, public...)
	wantNone(t, "the API breaks callers", incompatibleChanges(old, next))
}

// loadAPI reads the compiler's export data for the packages that match, but for internal ones.
func loadAPI(t *testing.T, w gotest.Workspace, patterns ...string) api {
	t.Helper()
	args := append([]string{"-export", "-f={{.ImportPath}} {{.Export}}"}, patterns...)
	exportFiles := map[string]string{}
	for line := range strings.Lines(string(got(w.Run(t.Context(), "list", args...)).in(t))) {
		path, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		if file != "" && !slices.Contains(strings.Split(path, "/"), "internal") {
			exportFiles[path] = file
		}
	}
	if len(exportFiles) == 0 {
		t.Fatalf("no package in %s matches %q", w.Dir, patterns)
	}

	compiled := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) {
		return os.Open(exportFiles[path])
	})
	packages := api{}
	for path := range exportFiles {
		packages[path] = got(compiled.Import(path)).in(t)
	}
	return packages
}

// incompatibleChanges lists the changes that can stop a caller from compiling.
func incompatibleChanges(old, next api) []string {
	return messages(slices.DeleteFunc(compareAPIs(old, next), func(c apidiff.Change) bool { return c.Compatible }))
}

// allChanges lists additions too.
func allChanges(old, next api) []string { return messages(compareAPIs(old, next)) }

func compareAPIs(old, next api) []apidiff.Change {
	changes := apidiff.Changes(flatten(old), flatten(next)).Changes
	for path := range old {
		if next[path] == nil {
			changes = append(changes, apidiff.Change{Message: "package " + shortPath(path) + ": removed"})
		}
	}
	return changes
}

func messages(changes []apidiff.Change) []string {
	var texts []string
	for _, change := range changes {
		texts = append(texts, strings.ReplaceAll(change.Message, exportedMark, ""))
	}
	slices.Sort(texts)
	return texts
}
