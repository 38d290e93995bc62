package compat

import (
	"archive/zip"
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/shardgen/shardgen/internal/testkit/gotest"
)

// extract returns a folder with a commit's files, which must not be changed. The folder outlives the
// test, because Go's build cache knows a package by its folder: a new one would be compiled anew.
func extract(t *testing.T, commit string) string {
	t.Helper()
	root := gotest.Root(t)
	requireCommit(t, root, commit)
	cache := cacheFolder(t, "releases")
	folder := filepath.Join(cache, commit)
	if exists(folder) {
		return folder
	}

	git := exec.CommandContext(t.Context(), "git", "-C", root, "-c", "core.autocrlf=false", "archive", "--format=zip", commit)
	archive := got(output(git)).in(t)
	files := got(zip.NewReader(bytes.NewReader(archive), int64(len(archive)))).in(t)
	partial := got(os.MkdirTemp(cache, "partial-")).in(t)
	defer os.RemoveAll(partial)
	whole := filepath.Join(partial, commit)
	must(t, os.CopyFS(whole, files))

	// The folder appears whole or not at all. The rename fails if another run was faster.
	err := os.Rename(whole, folder)
	if !exists(folder) {
		t.Fatal(err)
	}
	return folder
}

// requireCommit skips the test, or fails it, unless git finds the commit in the checkout's history.
func requireCommit(t *testing.T, root, commit string) {
	t.Helper()
	_, err := output(exec.CommandContext(t.Context(), "git", "-C", root, "cat-file", "-e", commit+"^{commit}"))
	if err == nil {
		return
	}
	if os.Getenv("SHARDGEN_REQUIRE_HISTORY") == "1" {
		t.Fatalf("git cannot find the released commit, and SHARDGEN_REQUIRE_HISTORY=1 forbids skipping: %v", err)
	}
	t.Skipf("git cannot find the released commit: run this test in a clone with the full history: %v", err)
}

// cacheFolder returns a folder that is the same in every run, unless the user has no cache.
func cacheFolder(t *testing.T, name string) string {
	t.Helper()
	cache, err := os.UserCacheDir()
	if err != nil {
		return t.TempDir()
	}
	folder := filepath.Join(cache, "shardgen-test", name)
	must(t, os.MkdirAll(folder, 0o750))
	return folder
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
