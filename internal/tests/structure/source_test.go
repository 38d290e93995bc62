package structure

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"strings"
	"testing"
)

// checkout is the top of the module. Reading it in process lets the go command see when a cached result is stale.
var checkout = os.DirFS("../../..")

// productFolders hold the product. The others hold tests, examples and the benchmark.
var productFolders = []string{"cmd", "internal", "runtime", "schema", "templates"}

// productFiles returns the text of each product file with an extension, by its path.
func productFiles(t *testing.T, extension string) map[string]string {
	t.Helper()
	files := map[string]string{}
	visit := func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == "testdata" || name == "internal/tests":
			return fs.SkipDir
		case path.Ext(name) != extension || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		text, err := fs.ReadFile(checkout, name)
		files[name] = string(text)
		return err
	}
	for _, folder := range productFolders {
		if err := fs.WalkDir(checkout, folder, visit); err != nil {
			t.Fatal(err)
		}
	}
	return files
}

// source is some parsed Go files.
type source struct {
	positions *token.FileSet
	files     []*ast.File
}

func parse(t *testing.T, texts map[string]string) source {
	t.Helper()
	s := source{positions: token.NewFileSet()}
	for name, text := range texts {
		file, err := parser.ParseFile(s.positions, name, text, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		s.files = append(s.files, file)
	}
	return s
}

func (s source) place(node ast.Node) string { return s.positions.Position(node.Pos()).String() }

func (s source) folder(node ast.Node) string {
	return path.Dir(s.positions.Position(node.Pos()).Filename)
}

// layoutName returns the name in package layout that an expression stands for, or "".
func layoutName(file *ast.File, expr ast.Expr) string {
	switch expr := expr.(type) {
	case *ast.Ident:
		if file.Name.Name == "layout" {
			return expr.Name
		}
	case *ast.SelectorExpr:
		if pkg, ok := expr.X.(*ast.Ident); ok && pkg.Name == "layout" {
			return expr.Sel.Name
		}
	}
	return ""
}

// constants returns the value of each constant of a type in package layout, by its name.
func (s source) constants(typeName string) map[string]string {
	values := map[string]string{}
	for _, file := range s.files {
		for node := range ast.Preorder(file) {
			spec, ok := node.(*ast.ValueSpec)
			if !ok || file.Name.Name != "layout" || layoutName(file, spec.Type) != typeName || len(spec.Values) != 1 {
				continue
			}
			if literal, ok := spec.Values[0].(*ast.BasicLit); ok {
				values[spec.Names[0].Name] = strings.Trim(literal.Value, `"`)
			}
		}
	}
	return values
}
