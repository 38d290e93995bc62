// Package scaffold makes the files with which a folder starts to use shardgen: a schema, a Go file with
// its go:generate line, and the JSON Schema that editors check it by. It writes none of them.
package scaffold

import (
	"cmp"
	_ "embed" // for Starter
	"errors"
	"fmt"
	"go/build"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/shardgen/shardgen/internal/gen/model"
	"github.com/shardgen/shardgen/schema"
)

// Starter is a schema's declarations for someone with no data yet.
//
//go:embed starter.yaml
var Starter string

const editorFile = "shardgen.schema.json"

// A File is to be created. Nothing is at its path.
type File struct {
	Path    string `json:"path"`
	Purpose string `json:"purpose"`
	Content string `json:"-"`
}

// A Site is a free place for a schema.
type Site struct {
	Path    string
	Package string
}

// At returns the site of a schema at path. With no path, the schema is in the working directory and is
// named after topic, or else after the package.
func At(path, topic string) (Site, error) {
	pkg, err := packageOf(filepath.Dir(path))
	if err != nil {
		return Site{}, err
	}
	if topic == "" && pkg == "main" {
		topic = "store"
	}
	s := Site{Path: cmp.Or(path, cmp.Or(topic, pkg)+".yaml"), Package: pkg}
	if ext := filepath.Ext(s.Path); ext != ".yaml" && ext != ".yml" {
		return s, fmt.Errorf("%s: a schema's name ends in .yaml, as in geo/geo.yaml; a file of data goes after --from", s.Path)
	}
	for _, taken := range []string{s.Path, s.stem() + ".lock.yaml"} {
		if exists(taken) {
			return s, fmt.Errorf("%s is already there, and init never overwrites: remove it, or name another schema", taken)
		}
	}
	return s, nil
}

func (s Site) stem() string { return strings.TrimSuffix(s.Path, filepath.Ext(s.Path)) }

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

var notInPackageName = regexp.MustCompile(`[^a-z0-9]`)

// packageOf returns the package of a folder's Go files, or else one named after the folder.
func packageOf(dir string) (string, error) {
	found, err := build.ImportDir(dir, 0)
	if _, several := errors.AsType[*build.MultiplePackageError](err); several {
		return "", fmt.Errorf("%w: keep one, or put the schema in another folder", err)
	}
	if found.Name != "" {
		return found.Name, nil
	}
	full, err := filepath.Abs(dir)
	name := notInPackageName.ReplaceAllString(strings.ToLower(filepath.Base(full)), "")
	if !token.IsIdentifier(name) || slices.Contains([]string{"main", "init", "documentation"}, name) {
		name = "store"
	}
	return name, err
}

// CodebookName is the name of the file for a codebook of the schema.
func (s Site) CodebookName() string { return filepath.Base(s.stem()) + ".codebook" }

func (s Site) text(declarations string) string {
	return "# yaml-language-server: $schema=" + editorFile + "\n\npackage: " + s.Package + "\n\n" + declarations
}

// Files returns the schema with these declarations, and its codebook unless that is empty, followed by the related
// files that the folder lacks. The error is [schema.Problems] if the schema would not generate.
func (s Site) Files(declarations, codebook string) ([]File, error) {
	if _, err := s.Load(declarations, codebook); err != nil {
		return nil, err
	}
	files := []File{{s.Path, "the schema", s.text(declarations)}}
	if codebook != "" {
		path := filepath.Join(filepath.Dir(s.Path), s.CodebookName())
		if exists(path) {
			return nil, fmt.Errorf("%s is already there, and init never overwrites: remove it, or name another schema", path)
		}
		files = append(files, File{path, "its codebook; review it for private data", codebook})
	}
	source, err := s.goFile()
	if err != nil {
		return nil, err
	}
	if source.Path != "" {
		files = append(files, source)
	}
	if path := filepath.Join(filepath.Dir(s.Path), editorFile); !exists(path) {
		files = append(files, File{path, "a JSON Schema, for completion in editors", schema.JSONSchema()})
	}
	return files, nil
}

// Load reads the schema that [Site.Files] would give. It loads a temporary copy, since the parser reads only files.
func (s Site) Load(declarations, codebook string) (*model.Schema, error) {
	dir, err := os.MkdirTemp("", "shardgen")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	draft := filepath.Join(dir, filepath.Base(s.Path))
	if err := os.WriteFile(draft, []byte(s.text(declarations)), 0o600); err != nil {
		return nil, err
	}
	if err := os.WriteFile(filepath.Join(dir, s.CodebookName()), []byte(codebook), 0o600); err != nil {
		return nil, err
	}
	loaded, err := schema.Load(draft)
	problems, _ := errors.AsType[schema.Problems](err)
	for i := range problems {
		problems[i] = strings.Replace(problems[i], draft, s.Path, 1)
	}
	return loaded, err
}

// goFile returns the file with the go:generate line. That file has no path if the folder already has
// such a line for the schema.
func (s Site) goFile() (File, error) {
	name := filepath.Base(s.Path)
	if strings.Contains(name, " ") {
		name = strconv.Quote(name)
	}
	call := "shardgen generate " + name
	directive := regexp.MustCompile(`(?m)^//go:generate .*` + regexp.QuoteMeta(call) + `\s*$`)
	found, _ := build.ImportDir(filepath.Dir(s.Path), 0)
	for _, source := range found.GoFiles {
		if text, _ := os.ReadFile(filepath.Join(found.Dir, source)); directive.Match(text) {
			return File{}, nil
		}
	}
	path := s.stem() + ".go"
	if exists(path) || strings.Contains(name, "_") { // the go command might read an ending such as _test or _linux
		path = s.stem() + "_generate.go"
	}
	if exists(path) {
		return File{}, fmt.Errorf("%s is already there, and init never overwrites: name another schema", path)
	}
	return File{path, "its go:generate line", "package " + s.Package + "\n\n//go:generate go tool " + call + "\n"}, nil
}

// InModule reports whether the folder or one above it has a go.mod, and whether that lists the tool.
func (s Site) InModule() (inModule, hasTool bool) {
	dir, _ := filepath.Abs(filepath.Dir(s.Path))
	for {
		if text, err := os.ReadFile(filepath.Join(dir, "go.mod")); err == nil {
			return true, strings.Contains(string(text), Tool)
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return false, false
		}
		dir = parent
	}
}

// Tool is the package that a module adds with go get -tool.
const Tool = "github.com/shardgen/shardgen/cmd/shardgen"
