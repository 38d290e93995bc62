// Package released gives a test the source of a release, from git's history.
//
// Without the release's commit, as in a shallow clone, the test is skipped. SHARDGEN_REQUIRE_HISTORY=1
// makes it fail instead. The files are kept in shardgen-test, under [os.UserCacheDir], so that later runs
// compile little. That folder can be deleted between runs.
package released

import (
	"archive/zip"
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/shardgen/shardgen/internal/testkit/gotest"
)

// First is the commit of the first release.
const First = "38f1ceff0ccb2067fb446e7a53066a1cf013bc2b"

// Packages is the pattern of a release's own packages. Builds that give it to [gotest.WithoutInlining]
// share what they compile.
const Packages = "github.com/shardgen/shardgen/..."

// Source returns a folder with a commit's files, which must not be changed. The folder outlives the test.
func Source(t testing.TB, commit string) string {
	t.Helper()
	root := gotest.Root(t)
	requireCommit(t, root, commit)
	folder := filepath.Join(gotest.CacheFolder(t, "releases"), commit)
	if exists(folder) {
		return folder
	}
	err := extract(t.Context(), root, commit, folder)
	if !exists(folder) { // An error means nothing if another run was faster.
		t.Fatal(err)
	}
	return folder
}

// extract makes the folder appear whole or not at all.
func extract(ctx context.Context, root, commit, folder string) error {
	git := exec.CommandContext(ctx, "git", "-C", root, "-c", "core.autocrlf=false", "archive", "--format=zip", commit)
	archive, err := gotest.Output(git)
	if err != nil {
		return err
	}
	files, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	if err != nil {
		return err
	}
	partial, err := os.MkdirTemp(filepath.Dir(folder), "partial-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(partial)
	whole := filepath.Join(partial, commit)
	if err := os.CopyFS(whole, files); err != nil {
		return err
	}
	return os.Rename(whole, folder)
}

// requireCommit skips the test, or fails it, unless git finds the commit in the checkout's history.
func requireCommit(t testing.TB, root, commit string) {
	t.Helper()
	_, err := gotest.Output(exec.CommandContext(t.Context(), "git", "-C", root, "cat-file", "-e", commit+"^{commit}"))
	if err == nil {
		return
	}
	if os.Getenv("SHARDGEN_REQUIRE_HISTORY") == "1" {
		t.Fatalf("git cannot find the released commit, and SHARDGEN_REQUIRE_HISTORY=1 forbids skipping: %v", err)
	}
	t.Skipf("git cannot find the released commit: run this test in a clone with the full history: %v", err)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
