package docs

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/shardgen/shardgen/internal/tool/scaffold"
)

// A check judges a snippet, or adds it to the application for go vet to judge.
type check func(application, snippet) error

// in makes a check in a named folder, which other snippets can then import or share.
func in(folder string, c check) check {
	return func(app application, s snippet) error {
		s.folder = folder
		return c(app, s)
	}
}

func wholeSchema(app application, s snippet) error { return app.generateCleanly(s.folder, s.text) }

// otherYAML checks the syntax of YAML that is no schema.
func otherYAML(_ application, s snippet) error { return yaml.Unmarshal([]byte(s.text), new(any)) }

// withCodebook checks a schema that names the file of a codebook.
func withCodebook(name string) check {
	return func(app application, s snippet) error {
		app.Write(s.folder+"/"+name, `"a phrase"`)
		return wholeSchema(app, s)
	}
}

// fieldsOfARecord checks lines that belong under a record's "fields".
func fieldsOfARecord(app application, s snippet) error {
	fields := strings.ReplaceAll("\n"+s.text, "\n", "\n      ")
	return app.generateCleanly(s.folder, "records:\n  Row:\n    fields:"+fields)
}

// editOf checks a schema against the lock of an earlier one.
func editOf(earlier string) check {
	return func(app application, s snippet) error {
		if err := app.generateCleanly(s.folder, earlier); err != nil {
			return err
		}
		return app.generateCleanly(s.folder, s.text)
	}
}

// conversion checks the methods that a generated package demands after an edit of its schema.
func conversion(earlier, later string) check {
	return func(app application, s snippet) error {
		if err := app.generateCleanly(s.folder, earlier); err != nil {
			return err
		}
		if _, err := app.generate(s.folder, later); err != nil { // It warns of the methods.
			return err
		}
		return app.addGo(s, "", "")
	}
}

// wholeFile checks Go that has its own package clause and imports.
func wholeFile(app application, s snippet) error {
	app.Write(s.folder+"/main.go", s.text)
	return nil
}

// declarations checks Go that stands at the top of a file, beside some that puts it to use.
func declarations(use string) check {
	return func(app application, s snippet) error { return app.addGo(s, "", use) }
}

// statements checks Go that stands in a function, which has ctx, rdb, err and the given parameters.
func statements(parameters string) check {
	return func(app application, s snippet) error {
		body, err := parser.ParseExpr("func() {\n" + s.text + "}")
		if err != nil {
			return err
		}
		var uses string // The manual need not use what it declares.
		for _, statement := range body.(*ast.FuncLit).Body.List {
			if assign, ok := statement.(*ast.AssignStmt); ok && assign.Tok == token.DEFINE {
				for _, variable := range assign.Lhs {
					if name := variable.(*ast.Ident).Name; name != "_" {
						uses += "_ = " + name + "\n"
					}
				}
			}
		}
		head := "func _(ctx context.Context, rdb *redis.Client, err error, " + parameters + ") error {{"
		return app.addGo(s, head, uses+"}\nreturn nil\n}")
	}
}

// writtenByInit checks that a snippet's lines are among those of a file that "shardgen init geo/geo.yaml" writes.
func writtenByInit(name string) check {
	return func(app application, s snippet) error {
		app.Write("geo/.keep", "")
		files, err := scaffold.Site{Path: app.File("geo/geo.yaml"), Package: "geo"}.Files(scaffold.Starter, "")
		if err != nil {
			return err
		}
		i := slices.IndexFunc(files, func(f scaffold.File) bool { return filepath.Base(f.Path) == name })
		if i < 0 {
			return errors.New("init writes no " + name)
		}
		written := slices.Collect(strings.Lines(files[i].Content))
		for line := range strings.Lines(s.text) {
			if !slices.Contains(written, line) {
				return fmt.Errorf("the %s that init writes has no line %q", name, line)
			}
		}
		return nil
	}
}
