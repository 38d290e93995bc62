package structure

import (
	"fmt"
	"go/ast"
	"maps"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/shardgen/shardgen/internal/format/kind"
)

// tables lists the folder of each table, by the type in package layout that is its key. The recipes in
// docs/architecture.md have a step for each.
var tables = map[string][]string{
	"Kind": {"internal/engine", "internal/tool/explain", "internal/tool/plan", "schema", "templates"},
	"Type": {"internal/format/convert", "internal/format/sample", "internal/tool/fieldtext", "runtime/layout", "schema", "templates"},
}

// checkTables returns the folder of each table that is keyed by a type, and the rows that are missing.
func (s source) checkTables(typeName string) (folders, missing []string) {
	wanted := slices.Sorted(maps.Keys(s.constants(typeName)))
	for _, file := range s.files {
		for node := range ast.Preorder(file) {
			literal, ok := node.(*ast.CompositeLit)
			if !ok || len(literal.Elts) == 0 {
				continue
			}
			mapType, ok := literal.Type.(*ast.MapType)
			if !ok || layoutName(file, mapType.Key) != typeName {
				continue
			}
			folders = append(folders, s.folder(literal))
			for _, name := range wanted {
				isRow := func(row ast.Expr) bool { return layoutName(file, row.(*ast.KeyValueExpr).Key) == name }
				if !slices.ContainsFunc(literal.Elts, isRow) {
					missing = append(missing, fmt.Sprintf("%s: the table has no row for %s", s.place(literal), name))
				}
			}
		}
	}
	slices.Sort(folders)
	return folders, missing
}

// defaults returns the switches on the constants of a type that have a default.
func (s source) defaults(typeName string) (found []string) {
	constants := s.constants(typeName)
	for _, file := range s.files {
		for node := range ast.Preorder(file) {
			statement, ok := node.(*ast.SwitchStmt)
			if !ok {
				continue
			}
			namesOne, hasDefault := false, false
			for _, clause := range statement.Body.List {
				cases := clause.(*ast.CaseClause).List
				hasDefault = hasDefault || cases == nil
				for _, expr := range cases {
					if comparison, ok := expr.(*ast.BinaryExpr); ok {
						expr = comparison.Y
					}
					namesOne = namesOne || constants[layoutName(file, expr)] != ""
				}
			}
			if namesOne && hasDefault {
				found = append(found, fmt.Sprintf("%s: a new %s would fall into the default; use a table", s.place(statement), typeName))
			}
		}
	}
	return found
}

// kindComparisons returns the places that compare a kind with a constant.
func (s source) kindComparisons() (found []string) {
	kinds := s.constants("Kind")
	for _, file := range s.files {
		for node := range ast.Preorder(file) {
			var operands []ast.Expr
			switch node := node.(type) {
			case *ast.BinaryExpr:
				operands = []ast.Expr{node.X, node.Y}
			case *ast.CaseClause:
				operands = node.List
			}
			for _, operand := range operands {
				if name := layoutName(file, operand); kinds[name] != "" {
					found = append(found, fmt.Sprintf("%s: ask for a trait in place of naming %s", s.place(operand), name))
				}
			}
		}
	}
	return found
}

func TestEveryTableHasEveryRow(t *testing.T) {
	s := parse(t, productFiles(t, ".go"))
	for typeName, wantFolders := range tables {
		folders, missing := s.checkTables(typeName)
		if diff := cmp.Diff(wantFolders, folders); diff != "" {
			t.Errorf("the tables by %s (-want +got):\n%s", typeName, diff)
		}
		report(t, missing)
	}
	kinds := slices.Sorted(maps.Values(s.constants("Kind")))
	if diff := cmp.Diff(kinds, kind.Names()); diff != "" {
		t.Errorf("the table of traits (-want +got):\n%s", diff)
	}
}

func TestNoKindOrTypeFallsIntoADefault(t *testing.T) {
	s := parse(t, productFiles(t, ".go"))
	report(t, s.defaults("Type"))
	report(t, s.kindComparisons())
}

func TestTheChecksFindFaults(t *testing.T) {
	s := parse(t, map[string]string{
		"layout/layout.go": `package layout
const (
	Map  Kind = "map"
	Set  Kind = "set"
	Bool Type = "bool"
)`,
		"user/user.go": `package user
var table = map[layout.Kind]int{layout.Map: 1}
var isSet = k == layout.Set
func f() {
	switch typ {
	case layout.Bool:
	default:
	}
}`,
	})
	_, missing := s.checkTables("Kind")
	want := []string{
		"user/user.go:2:13: the table has no row for Set",
		"user/user.go:3:18: ask for a trait in place of naming Set",
		"user/user.go:5:2: a new Type would fall into the default; use a table",
	}
	if diff := cmp.Diff(want, slices.Concat(missing, s.kindComparisons(), s.defaults("Type"))); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func report(t *testing.T, problems []string) {
	t.Helper()
	for _, problem := range problems {
		t.Error(problem)
	}
}
