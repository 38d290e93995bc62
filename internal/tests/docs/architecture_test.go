package docs

import (
	"cmp"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"os/exec"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const (
	architecture = "docs/architecture.md"
	product      = "github.com/shardgen/shardgen/"
)

func TestImportsFollowTheLayers(t *testing.T) {
	allowed, imports := allowedImports(t), moduleImports(t)
	layerOf := assignLayers(t, allowed, slices.Collect(maps.Keys(imports)))
	for _, from := range slices.Sorted(maps.Keys(imports)) {
		if layerOf[from] == "" {
			t.Errorf("%s is in no layer: give it a row in %s", from, architecture)
			continue
		}
		for _, to := range imports[from] {
			if may := allowed[layerOf[from]]; layerOf[to] != "" && !slices.Contains(may, layerOf[to]) {
				t.Errorf("%s (%s) imports %s (%s), but may import only from %s", from, layerOf[from], to, layerOf[to], strings.Join(may, ", "))
			}
		}
	}
}

func TestTheRuntimeNeedsNoneOfTheToolsLibraries(t *testing.T) {
	list := exec.CommandContext(t.Context(), "go", "list", "-deps", "-f", `{{.ImportPath}} {{join .Imports " "}}`,
		product+"runtime/shard", product+"runtime/layout")
	out, err := list.CombinedOutput()
	if err != nil || !strings.Contains(string(out), "go-redis") {
		t.Fatalf("go list gave %v, and no go-redis in:\n%s", err, out)
	}
	unwanted := regexp.MustCompile(`\S*(jennifer|yaml|cobra|miniredis)\S*`)
	for line := range strings.Lines(string(out)) {
		from, imports, _ := strings.Cut(line, " ")
		if to := unwanted.FindString(imports); to != "" && !unwanted.MatchString(from) {
			t.Errorf("%s imports %s, which every application would link", from, to)
		}
	}
}

func TestTheArchitectureNamesRealFiles(t *testing.T) {
	inModule := regexp.MustCompile(`^(cmd|docs|examples|golden|internal|runtime|schema|templates)/`)
	for _, span := range codeSpans(read(t, architecture)) {
		if _, err := fs.Stat(checkout, strings.TrimSuffix(span, "/...")); err != nil && inModule.MatchString(span) {
			t.Errorf("%s: %v", architecture, err)
		}
	}
}

// allowedImports returns the layers that each may import, itself among them.
func allowedImports(t *testing.T) map[string][]string {
	allowed := map[string][]string{}
	for _, row := range table(t, architecture, "| Layer | Is | May import |") {
		layer, below := row[0], strings.Fields(strings.ReplaceAll(row[2], ",", " "))
		for _, other := range below {
			if allowed[other] == nil {
				t.Errorf("%s: %s may import %s, which is not an earlier row", architecture, layer, other)
			}
		}
		allowed[layer] = append(below, layer)
	}
	return allowed
}

// assignLayers returns the layer of each package that the page lists. A row with no layer has that of the row before.
func assignLayers(t *testing.T, layers map[string][]string, packages []string) map[string]string {
	layerOf := map[string]string{}
	var layer string
	for _, row := range table(t, architecture, "| Layer | Package | Its job |") {
		if layer = cmp.Or(row[0], layer); layers[layer] == nil {
			t.Fatalf("%s: there is no layer %q", architecture, layer)
		}
		for _, pattern := range codeSpans(row[1]) {
			top, tree := strings.CutSuffix(pattern, "/...")
			before := len(layerOf)
			for _, pkg := range packages {
				if pkg != top && (!tree || !strings.HasPrefix(pkg, top+"/")) {
					continue
				}
				if layerOf[pkg] != "" {
					t.Errorf("%s lists %s twice", architecture, pkg)
				}
				layerOf[pkg] = layer
			}
			if len(layerOf) == before {
				t.Errorf("%s: the row for %s adds no package", architecture, pattern)
			}
		}
	}
	return layerOf
}

// moduleImports returns what each package imports from this module, on any platform, leaving tests aside.
func moduleImports(t *testing.T) map[string][]string {
	imports := map[string][]string{}
	must(t, fs.WalkDir(checkout, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == ".":
			return err
		case entry.IsDir() && outsideModule(name):
			return fs.SkipDir
		case path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, read(t, name), parser.ImportsOnly)
		if err != nil {
			return err
		}
		own := imports[path.Dir(name)]
		for _, spec := range file.Imports {
			if to, ok := strings.CutPrefix(strings.Trim(spec.Path.Value, "\"`"), product); ok && !slices.Contains(own, to) {
				own = append(own, to)
			}
		}
		imports[path.Dir(name)] = own
		return nil
	}))
	return imports
}

// outsideModule reports whether the go command's "./..." passes over a folder.
func outsideModule(dir string) bool {
	_, err := fs.Stat(checkout, dir+"/go.mod")
	base := path.Base(dir)
	return err == nil || base == "testdata" || base[0] == '.' || base[0] == '_'
}
