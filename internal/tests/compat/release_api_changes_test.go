package compat

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"strings"
	"testing"
)

// sampleAPI has three packages, each a path and then its source. Only the last is public.
const sampleAPI = `iter
type Seq[V any] func(yield func(V) bool)
---
PRODUCT/internal/model
type Schema struct{ Collections []*Collection }
type Collection struct{ Spec int }
type Stats struct{ Entries int64 }
type Base struct{ hidden int }
func (*Base) Clear() error { return nil }
type Unreachable struct{ Field int }
---
PRODUCT/schema
import ("iter"; "PRODUCT/internal/model")
type Stats = model.Stats
type Progress struct{ Done float64 }
type Map[K comparable] struct{ *model.Base }
func (*Map[K]) All() iter.Seq[K] { return nil }
type Repository interface{ Len() int }
func Load() *model.Schema { return nil }
`

func TestAPIChangesAreFound(t *testing.T) {
	for name, c := range map[string]struct {
		edits []string // pairs of old and new text
		want  string   // a part of the first incompatible change; empty if there must be none
	}{
		"internal package moved":   {[]string{"internal/model", "internal/gen/tree", "model.", "tree."}, ""},
		"internal type renamed":    {[]string{"*Collection", "*Entry", "type Collection", "type Entry"}, ""},
		"unreachable type changed": {[]string{"Field int", ""}, ""},
		"field added":              {[]string{"Spec int", "Spec, More int"}, ""},
		"public type made an alias": {[]string{
			"type Progress struct{ Done float64 }", "type Progress = model.Progress",
			"type Unreachable struct{ Field int }", "type Progress struct{ Done float64 }",
		}, ""},

		"reachable field removed":     {[]string{"Spec int", ""}, "internal/model.Collection.Spec: removed"},
		"field changed during a move": {[]string{"internal/model", "internal/gen/model", "Spec int", "Spec bool"}, "Spec: changed from int to bool"},
		"field of an alias removed":   {[]string{"Entries int64", ""}, "Stats.Entries: removed"},
		"promoted method removed":     {[]string{"Clear()", "clear()"}, "Clear"},
		"type argument changed":       {[]string{"iter.Seq[K]", "iter.Seq[*K]"}, "All: changed"},
		"interface gained a method":   {[]string{"Len() int", "Len() int; Cap() int"}, "Repository.Cap: added"},
		"function removed":            {[]string{"func Load", "func load"}, "schema.Load: removed"},
		"public package moved":        {[]string{"PRODUCT/schema", "PRODUCT/language"}, "package schema: removed"},
	} {
		t.Run(name, func(t *testing.T) {
			edited := strings.NewReplacer(c.edits...).Replace(sampleAPI)
			if edited == sampleAPI {
				t.Fatal("the edits match nothing")
			}
			changes := incompatibleChanges(parseAPI(t, sampleAPI), parseAPI(t, edited))
			if c.want == "" {
				same(t, changes, nil)
			} else if len(changes) == 0 || !strings.Contains(changes[0], c.want) {
				t.Errorf("got the changes %q, want %q", changes, c.want)
			}
		})
	}
}

func TestAPIAdditionsAreFound(t *testing.T) {
	changes := allChanges(parseAPI(t, sampleAPI), parseAPI(t, sampleAPI+"func Save() {}"))
	same(t, changes, []string{"schema.Save: added"})
}

// parseAPI type-checks text of the form of sampleAPI, and returns its last package.
func parseAPI(t *testing.T, text string) api {
	t.Helper()
	checked := samplePackages{}
	config := types.Config{Importer: checked}
	files := token.NewFileSet()
	var last *types.Package
	for section := range strings.SplitSeq(strings.ReplaceAll(text, "PRODUCT", product), "---\n") {
		path, body, _ := strings.Cut(section, "\n")
		name := path[strings.LastIndex(path, "/")+1:]
		file := got(parser.ParseFile(files, path, "package "+name+"\n"+body, 0)).in(t)
		last = got(config.Check(path, files, []*ast.File{file}, nil)).in(t)
		checked[path] = last
	}
	return api{last.Path(): last}
}

type samplePackages map[string]*types.Package

func (s samplePackages) Import(path string) (*types.Package, error) { return s[path], nil }
