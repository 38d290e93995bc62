package docs

import (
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

// maxInternalFolders keeps the top of internal short enough to show the layers.
const maxInternalFolders = 12

// A layer is a row of the table in the architecture.
type layer struct {
	name      string
	folders   []string
	mayImport []string // layers, itself among them
}

func TestImportsFollowTheLayers(t *testing.T) {
	layers := readLayers(t)
	imports := moduleImports(t)
	for _, from := range slices.Sorted(maps.Keys(imports)) {
		own := layerOf(layers, from)
		if own == nil {
			t.Errorf("%s is in no layer: move it to one of the folders in %s", from, architecture)
			continue
		}
		for _, to := range imports[from] {
			if other := layerOf(layers, to); other != nil && !slices.Contains(own.mayImport, other.name) {
				t.Errorf("%s (%s) imports %s (%s), but may import only from %s", from, own.name, to, other.name, strings.Join(own.mayImport, ", "))
			}
		}
	}
}

func TestInternalHasFewFolders(t *testing.T) {
	folders, err := fs.ReadDir(checkout, "internal")
	must(t, err)
	if len(folders) > maxInternalFolders {
		t.Errorf("internal has %d folders: put a new package in the folder of its layer", len(folders))
	}
}

func TestTheRuntimeNeedsNoLibraryOfToolsOrTelemetry(t *testing.T) {
	list := exec.CommandContext(t.Context(), "go", "list", "-deps", "-f", `{{.ImportPath}} {{join .Imports " "}}`,
		product+"runtime/shard", product+"runtime/shardimpl", product+"runtime/layout",
		product+"examples/kinds", product+"examples/packages/debian") // generated code: every kind, and documents
	out, err := list.CombinedOutput()
	if err != nil || !strings.Contains(string(out), "go-redis") {
		t.Fatalf("go list gave %v, and no go-redis in:\n%s", err, out)
	}
	unwanted := regexp.MustCompile(`\S*(jennifer|yaml|cobra|miniredis|opentelemetry|prometheus)\S*`)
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

// readLayers reads the table of layers, in which each may import only those above it.
func readLayers(t *testing.T) (layers []layer) {
	for _, row := range table(t, architecture, "| Layer | Folders | Holds | May import |") {
		l := layer{name: row[0], folders: codeSpans(row[1]), mayImport: strings.Fields(strings.ReplaceAll(row[3], ",", " "))}
		for _, other := range l.mayImport {
			if !slices.ContainsFunc(layers, func(earlier layer) bool { return earlier.name == other }) {
				t.Errorf("%s: %s may import %s, which is not an earlier row", architecture, l.name, other)
			}
		}
		l.mayImport = append(l.mayImport, l.name)
		layers = append(layers, l)
	}
	return layers
}

// layerOf returns the layer with a folder that holds a package, or nil.
func layerOf(layers []layer, pkg string) *layer {
	for i, l := range layers {
		if slices.ContainsFunc(l.folders, func(folder string) bool { return strings.HasPrefix(pkg+"/", folder+"/") }) {
			return &layers[i]
		}
	}
	return nil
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
