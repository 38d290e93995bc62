package gotest

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
)

// A Workspace is a folder in which to run the go command, and the build flags to give it.
type Workspace struct {
	Dir   string
	Flags []string
}

// Run returns the standard output of the go command with a verb such as "list".
func (w Workspace) Run(ctx context.Context, verb string, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, "go", slices.Concat([]string{verb, "-buildvcs=false"}, w.Flags, args)...)
	cmd.Dir = w.Dir
	cmd.Env = append(cmd.Environ(), "GOWORK=off", LessGC)
	return Output(cmd)
}

// Build leaves out the symbols, which take the linker much of its time. Windows needs a binary to end
// in ".exe", and other systems do not mind.
func (w Workspace) Build(ctx context.Context, binary, pkg string) error {
	_, err := w.Run(ctx, "build", "-ldflags=-s -w", "-o", binary, pkg)
	return err
}

// WithoutInlining returns a flag that saves seconds in each matching package that names a client of go-redis.
func WithoutInlining(pattern string) string {
	return "-gcflags=" + pattern + "=-l -dwarf=false"
}

// OverlayFlag returns a flag that makes the go command see, at each key of files, the file that its value names.
func OverlayFlag(t testing.TB, files map[string]string) string {
	t.Helper()
	replace := map[string]string{}
	for seen, actual := range files {
		absolute, err := filepath.Abs(actual)
		if err != nil {
			t.Fatal(err)
		}
		replace[seen] = absolute
	}
	overlay, err := json.Marshal(struct{ Replace map[string]string }{replace})
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "overlay.json")
	if err := os.WriteFile(path, overlay, 0o600); err != nil {
		t.Fatal(err)
	}
	return "-overlay=" + path
}

// CacheFolder returns a folder that is the same in every run, unless the user has no cache. Go's build
// cache knows a package by its folder, so a package in a new folder would be compiled anew.
func CacheFolder(t testing.TB, name string) string {
	t.Helper()
	cache, err := os.UserCacheDir()
	if err != nil {
		return t.TempDir()
	}
	folder := filepath.Join(cache, "shardgen-test", name)
	if err := os.MkdirAll(folder, 0o750); err != nil {
		t.Fatal(err)
	}
	return folder
}

// Output returns what cmd prints to its standard output. An error quotes both of its streams.
func Output(cmd *exec.Cmd) ([]byte, error) {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		return stdout, fmt.Errorf("%s: %w\n%s%s", cmd, err, stdout, &stderr)
	}
	return stdout, nil
}
