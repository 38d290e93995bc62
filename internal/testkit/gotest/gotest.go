// Package gotest gives a test a Go module of its own that depends on this checkout, as an
// application would, and runs the go command in it.
//
// The module has this one's requirements, checksums and tools, so it needs nothing that is not in the
// module cache already, and "go tool shardgen" works in it.
package gotest

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Path is the module path of every [Module].
const Path = "example.com/app"

const product = "github.com/shardgen/shardgen"

// uncached lists the trees of packages that go test ./... does not leave in the build cache: a module's
// own, and the golden cases.
var uncached = []string{Path, product + "/golden/ok"}

func isUncached(importPath string) bool {
	return slices.ContainsFunc(uncached, func(tree string) bool { return strings.HasPrefix(importPath+"/", tree+"/") })
}

// QuickFlags returns words for GOFLAGS that compile the packages in some trees without optimizing. That
// quarters the time for a package that imports go-redis, for whose clients the compiler inlines some
// 1,600 wrapper methods. Other packages are not affected, and so still come from the build cache.
func QuickFlags(trees ...string) string {
	var words []string
	for _, tree := range trees {
		words = append(words, "'-gcflags="+tree+"/...=-N -l -dwarf=false'")
	}
	return strings.Join(words, " ")
}

// LessGC is a variable for the go command's environment. By default the compiler and the linker spend a
// quarter of their time collecting garbage.
const LessGC = "GOGC=400"

// Module is a temporary module, removed when its test ends.
type Module struct {
	Dir string
	t   testing.TB
}

// Root returns the top folder of this checkout. The working directory must be inside it.
func Root(t testing.TB) string {
	t.Helper()
	here := Module{Dir: ".", t: t}
	return filepath.Dir(strings.TrimSpace(here.MustGo("env", "GOMOD")))
}

// New makes a module with no packages. It skips the test under -short, as compiling takes seconds.
func New(t testing.TB) *Module {
	t.Helper()
	if testing.Short() {
		t.Skip("runs the go command")
	}
	checkout := Module{Dir: Root(t), t: t}
	m := &Module{Dir: t.TempDir(), t: t}
	m.Write("go.mod", checkout.Read("go.mod"))
	m.Write("go.sum", checkout.Read("go.sum"))
	m.MustGo("mod", "edit", "-module="+Path, "-require="+product+"@v0.0.0", "-replace="+product+"="+checkout.Dir)
	return m
}

// File returns the full path of a slash-separated name in the module.
func (m *Module) File(name string) string {
	return filepath.Join(m.Dir, filepath.FromSlash(name))
}

// Write creates or replaces a file, and any folders above it.
func (m *Module) Write(name, content string) {
	m.t.Helper()
	path := m.File(name)
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		m.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		m.t.Fatal(err)
	}
}

// Read returns the content of a file that must exist.
func (m *Module) Read(name string) string {
	m.t.Helper()
	content, err := os.ReadFile(m.File(name))
	if err != nil {
		m.t.Fatal(err)
	}
	return string(content)
}

// Go runs the go command at the top of the module and returns both of its streams.
func (m *Module) Go(args ...string) (string, error) {
	out, err := m.command(args...).CombinedOutput()
	return string(out), err
}

func (m *Module) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(m.t.Context(), "go", args...)
	cmd.Dir = m.Dir
	cmd.Env = append(cmd.Environ(), "GOWORK=off", LessGC, "GOFLAGS="+os.Getenv("GOFLAGS")+" "+QuickFlags(uncached...))
	return cmd
}

// MustGo is [Module.Go] for a command whose failure ends the test.
func (m *Module) MustGo(args ...string) string {
	m.t.Helper()
	out, err := m.Go(args...)
	if err != nil {
		m.t.Fatalf("go %s: %v\n%s", strings.Join(args, " "), err, out)
	}
	return out
}
