package compat

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/shardgen/shardgen/internal/testkit/gotest"
)

const product = "github.com/shardgen/shardgen"

// A tree is the source of this module, as released or as it is today.
type tree struct {
	workspace
	inlining string // a flag that every build with this tree must have, to share its compiled packages
	// shardgen returns the path of the tree's command. The first call builds it.
	shardgen func() (string, error)
}

// checkoutTree compiles all but the command with the flags of this test, whose packages are in the build cache.
func checkoutTree(t *testing.T) tree {
	return newTree(t, gotest.Root(t), todaysCLI, product+"/"+todaysCLI)
}

func releasedTree(t *testing.T, r release) tree {
	return newTree(t, extract(t, r.commit), r.cli, product+"/...")
}

// newTree adds testdata/describe to the package in the folder cli. The packages that match the
// pattern quick are compiled without inlining.
func newTree(t *testing.T, dir, cli, quick string) tree {
	describe := overlayFlag(t, map[string]string{
		filepath.Join(dir, cli, "zz_describe.go"): "testdata/describe/describe.go", // last, so its init runs last
	})
	inlining := withoutInlining(quick)
	w := workspace{dir: dir, flags: []string{inlining, describe}}
	binary := filepath.Join(t.TempDir(), "shardgen.exe")
	return tree{w, inlining, sync.OnceValues(func() (string, error) {
		return binary, w.build(t.Context(), binary, "./cmd/shardgen")
	})}
}

// A workspace is a folder in which to run the go command, and the build flags to give it.
type workspace struct {
	dir   string
	flags []string
}

func (w workspace) run(ctx context.Context, verb string, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, "go", slices.Concat([]string{verb, "-buildvcs=false"}, w.flags, args)...)
	cmd.Dir = w.dir
	cmd.Env = append(cmd.Environ(), "GOWORK=off", gotest.LessGC)
	return output(cmd)
}

// build leaves out the symbols, which take the linker much of its time. Windows needs a binary to end
// in ".exe", and other systems do not mind.
func (w workspace) build(ctx context.Context, binary, pkg string) error {
	_, err := w.run(ctx, "build", "-ldflags=-s -w", "-o", binary, pkg)
	return err
}

// withoutInlining returns a flag that saves seconds in each matching package that names a client of go-redis.
func withoutInlining(pattern string) string {
	return "-gcflags=" + pattern + "=-l -dwarf=false"
}

// overlayFlag returns a flag that makes the go command see, at each key of files, the file that its value names.
func overlayFlag(t *testing.T, files map[string]string) string {
	t.Helper()
	replace := map[string]string{}
	for seen, actual := range files {
		replace[seen] = got(filepath.Abs(actual)).in(t)
	}
	overlay := got(json.Marshal(struct{ Replace map[string]string }{replace})).in(t)
	path := filepath.Join(t.TempDir(), "overlay.json")
	must(t, os.WriteFile(path, overlay, 0o600))
	return "-overlay=" + path
}

// output returns what cmd prints to its standard output. An error quotes both of its streams.
func output(cmd *exec.Cmd) ([]byte, error) {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		return stdout, fmt.Errorf("%s: %w\n%s%s", cmd, err, stdout, &stderr)
	}
	return stdout, nil
}
