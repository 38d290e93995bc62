package gotest

import (
	"encoding/json"
	"errors"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/shardgen/shardgen/internal/testkit/slow"
)

// Vet returns what is wrong with the module's packages. With the slow tests it runs go vet. Otherwise it
// only checks the types of the files that are not tests, because go vet first analyzes every library again.
func (m *Module) Vet() error {
	m.t.Helper()
	if !slow.Enabled() {
		return m.checkTypes()
	}
	out, err := m.Go("vet", "./...")
	if err != nil {
		return errors.Join(err, errors.New(out))
	}
	return nil
}

// A listedPackage is the part of go list's output that checkTypes needs.
type listedPackage struct {
	ImportPath string
	Dir        string
	GoFiles    []string
	Export     string
}

// list runs go list. With -deps, a package follows those that it imports.
func (m *Module) list(fields string, args ...string) []listedPackage {
	m.t.Helper()
	cmd := m.command(slices.Concat([]string{"list", "-json=" + fields}, args)...)
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		m.t.Fatalf("%s: %v\n%s", cmd, err, &stderr)
	}
	var packages []listedPackage
	for decoder := json.NewDecoder(strings.NewReader(string(out))); decoder.More(); {
		var p listedPackage
		if err := decoder.Decode(&p); err != nil {
			m.t.Fatalf("%s: %v", cmd, err)
		}
		packages = append(packages, p)
	}
	return packages
}

// checkTypes compiles nothing new: it reads the uncached packages from source, and the others from the
// build cache.
func (m *Module) checkTypes() error {
	m.t.Helper()
	var sources []listedPackage
	libraries := []string{"-export", "errors"} // With no package, go list would take the current folder.
	for _, p := range m.list("ImportPath,Dir,GoFiles", "-deps", "./...") {
		if isUncached(p.ImportPath) {
			sources = append(sources, p)
		} else {
			libraries = append(libraries, p.ImportPath)
		}
	}
	c := newChecker(m.list("ImportPath,Export", libraries...))
	for _, p := range sources {
		c.check(p)
	}
	return errors.Join(c.problems...)
}

// A checker checks the types of packages, which may import libraries and packages that it has checked.
type checker struct {
	positions *token.FileSet
	libraries types.Importer
	checked   map[string]*types.Package
	problems  []error
}

func newChecker(libraries []listedPackage) *checker {
	exportFiles := map[string]string{}
	for _, p := range libraries {
		exportFiles[p.ImportPath] = p.Export
	}
	c := &checker{positions: token.NewFileSet(), checked: map[string]*types.Package{}}
	c.libraries = importer.ForCompiler(c.positions, "gc", func(path string) (io.ReadCloser, error) {
		return os.Open(exportFiles[path])
	})
	return c
}

func (c *checker) Import(path string) (*types.Package, error) {
	if p, ok := c.checked[path]; ok {
		return p, nil
	}
	return c.libraries.Import(path)
}

func (c *checker) check(p listedPackage) {
	var files []*ast.File
	for _, name := range p.GoFiles {
		file, err := parser.ParseFile(c.positions, filepath.Join(p.Dir, name), nil, parser.SkipObjectResolution)
		if err != nil {
			c.report(err)
			continue
		}
		files = append(files, file)
	}
	config := types.Config{Importer: c, Error: c.report}
	c.checked[p.ImportPath], _ = config.Check(p.ImportPath, c.positions, files, nil) // It has reported its error.
}

func (c *checker) report(err error) { c.problems = append(c.problems, err) }
