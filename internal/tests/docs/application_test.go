package docs

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"strings"
	"testing"

	"github.com/shardgen/shardgen/internal/gen/model"
	"github.com/shardgen/shardgen/internal/testkit/gotest"
	"github.com/shardgen/shardgen/schema"
	"github.com/shardgen/shardgen/templates"
)

// application is the one module that gets a package for each snippet, so that one go command checks them all.
type application struct {
	t *testing.T
	*gotest.Module
}

const defaultPackage = "snippet"

func (app application) report(s snippet, err error) {
	app.t.Helper()
	if err != nil {
		app.t.Errorf("%s: %v", s, err)
	}
}

// generate writes a schema, its lock and its code into a folder.
func (app application) generate(folder, text string) (*model.Schema, error) {
	app.Write(folder+"/schema.yaml", text)
	loaded, err := schema.Load(app.File(folder+"/schema.yaml"), schema.DefaultPackage(defaultPackage))
	if err != nil {
		return nil, err
	}
	files, err := templates.Render(loaded)
	if err != nil {
		return nil, err
	}
	files[loaded.LockName] = loaded.Lock
	for name, content := range files {
		app.Write(folder+"/"+name, string(content))
	}
	return loaded, nil
}

// generateCleanly also refuses a warning, and a text that passes only by being all comments.
func (app application) generateCleanly(folder, text string) error {
	switch loaded, err := app.generate(folder, text); {
	case err != nil:
		return err
	case len(loaded.Warnings) > 0:
		return errors.New(strings.Join(loaded.Warnings, "\n"))
	case len(loaded.Keys)+len(loaded.Enums)+len(loaded.Records)+len(loaded.Collections) == 0:
		return errors.New("the schema declares nothing")
	}
	return nil
}

// addGo writes a snippet between two texts, with the imports that they need. Errors in it name its page and line.
func (app application) addGo(s snippet, before, after string) error {
	clause := "package " + defaultPackage + "\n"
	body := fmt.Sprintf("%s\n//line %s\n%s%s\n", before, s, s.text, after)
	file, err := parser.ParseFile(token.NewFileSet(), "", clause+body, parser.SkipObjectResolution)
	if err != nil {
		return err
	}
	var imports string
	unimported := packagesOf(s.page)
	for node := range ast.Preorder(file) {
		if selector, ok := node.(*ast.SelectorExpr); ok {
			if x, ok := selector.X.(*ast.Ident); ok && unimported[x.Name] != "" {
				imports += fmt.Sprintf("import %s %q\n", x.Name, unimported[x.Name])
				delete(unimported, x.Name)
			}
		}
	}
	app.Write(fmt.Sprintf("%s/snippet%d.go", s.folder, s.line), clause+imports+body)
	return nil
}
