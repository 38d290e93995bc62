package compat

import (
	"path/filepath"
	"sync"
	"testing"

	"github.com/shardgen/shardgen/internal/testkit/gotest"
	"github.com/shardgen/shardgen/internal/testkit/released"
)

const product = "github.com/shardgen/shardgen"

// A tree is the source of this module, as released or as it is today.
type tree struct {
	gotest.Workspace
	inlining string // a flag that every build with this tree must have, to share its compiled packages
	// shardgen returns the path of the tree's command. The first call builds it.
	shardgen func() (string, error)
}

// checkoutTree compiles all but the command with the flags of this test, whose packages are in the build cache.
func checkoutTree(t *testing.T) tree {
	return newTree(t, gotest.Root(t), todaysCLI, product+"/"+todaysCLI)
}

func releasedTree(t *testing.T, r release) tree {
	return newTree(t, released.Source(t, r.commit), r.cli, released.Packages)
}

// newTree adds testdata/describe to the package in the folder cli. The packages that match the
// pattern quick are compiled without inlining.
func newTree(t *testing.T, dir, cli, quick string) tree {
	describe := gotest.OverlayFlag(t, map[string]string{
		filepath.Join(dir, cli, "zz_describe.go"): "testdata/describe/describe.go", // last, so its init runs last
	})
	inlining := gotest.WithoutInlining(quick)
	w := gotest.Workspace{Dir: dir, Flags: []string{inlining, describe}}
	binary := filepath.Join(t.TempDir(), "shardgen.exe")
	return tree{w, inlining, sync.OnceValues(func() (string, error) {
		return binary, w.Build(t.Context(), binary, "./cmd/shardgen")
	})}
}
