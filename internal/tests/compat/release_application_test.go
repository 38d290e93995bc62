package compat

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/shardgen/shardgen/internal/testkit/gotest"
)

// A build is a release's program, compiled with one generator's output and one runtime.
type build struct {
	gotest.Workspace
	name   string
	binary string
}

// packages holds the folders of some generated packages, or of their schemas, by name.
type packages map[string]string

func checkApplication(t *testing.T, r release, released, today tree) {
	releasedCode := generate(t, released, packages{"app": r.schema, "shop": "testdata/shop"})
	todaysCode := generate(t, today, releasedCode)
	t.Run("lock", func(t *testing.T) {
		lock := func(code packages, name string) string {
			return string(got(os.ReadFile(filepath.Join(code[name], name+".lock.yaml"))).in(t))
		}
		want := readFile(t, filepath.Join(r.schema, "app.lock.yaml"))
		same(t, lock(releasedCode, "app"), want)
		same(t, lock(todaysCode, "app"), want)
		same(t, lock(todaysCode, "shop"), lock(releasedCode, "shop"))
	})

	asReleased := newBuild(t, "the released code on the released runtime", r.program, releasedCode, released)
	upgraded := newBuild(t, "the released code on today's runtime", r.program, releasedCode, today)
	regenerated := newBuild(t, "today's code on today's runtime", r.program, todaysCode, today)
	builds := []build{asReleased, upgraded, regenerated}
	var group errgroup.Group
	for _, b := range builds {
		group.Go(func() error { return b.Build(t.Context(), b.binary, ".") })
	}
	must(t, group.Wait())

	t.Run("generated API", func(t *testing.T) {
		t.Parallel()
		api := loadAPI(t, regenerated.Workspace, "./app", "./shop")
		wantNone(t, "regenerating breaks callers", incompatibleChanges(loadAPI(t, asReleased.Workspace, "./app", "./shop"), api))
		// Additions are sought on one runtime, as the runtime's own types may gain fields and methods.
		wantNone(t, "regenerating changes the API", allChanges(loadAPI(t, upgraded.Workspace, "./app", "./shop"), api))
	})
	t.Run("store", func(t *testing.T) {
		t.Parallel()
		checkSharedStore(t, builds)
	})
	t.Run("buckets", func(t *testing.T) {
		t.Parallel()
		checkMoveToBuckets(t, asReleased, regenerated, today)
	})
}

// generate runs a tree's generator on copies of some schemas, with their locks and converters if they have any.
func generate(t *testing.T, generator tree, schemas packages) packages {
	t.Helper()
	shardgen := got(generator.shardgen()).in(t)
	generated := packages{}
	for name, from := range schemas {
		folder := t.TempDir()
		for _, file := range got(os.ReadDir(from)).in(t) {
			if !strings.HasPrefix(file.Name(), name+"_gen") {
				content := readFile(t, filepath.Join(from, file.Name()))
				must(t, os.WriteFile(filepath.Join(folder, file.Name()), []byte(content), 0o600))
			}
		}
		got(gotest.Output(exec.CommandContext(t.Context(), shardgen, "generate", filepath.Join(folder, name+".yaml")))).in(t)
		generated[name] = folder
	}
	return generated
}

// newBuild makes a module of a program and its generated packages, with the requirements of the runtime's
// tree. The module is an overlay on an empty folder that is the same in every run, so that the build
// cache serves whatever has not changed.
func newBuild(t *testing.T, name, program string, generated packages, runtime tree) build {
	t.Helper()
	module := gotest.New(t)
	module.Write("go.mod", readFile(t, filepath.Join(runtime.Dir, "go.mod")))
	module.MustGo("mod", "edit", "-module="+gotest.Path, "-require="+product+"@v0.0.0", "-replace="+product+"="+runtime.Dir)

	dir := gotest.CacheFolder(t, "application")
	files := map[string]string{
		filepath.Join(dir, "go.mod"): module.File("go.mod"),
		filepath.Join(dir, "go.sum"): filepath.Join(runtime.Dir, "go.sum"),
	}
	folders := packages{".": program}
	maps.Copy(folders, generated)
	for to, from := range folders {
		for _, file := range got(os.ReadDir(from)).in(t) {
			files[filepath.Join(dir, to, file.Name())] = filepath.Join(from, file.Name())
		}
	}
	flags := []string{runtime.inlining, gotest.WithoutInlining(gotest.Path + "/..."), gotest.OverlayFlag(t, files)}
	return build{gotest.Workspace{Dir: dir, Flags: flags}, name, module.File("program.exe")}
}
