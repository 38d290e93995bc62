package compat

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/testkit/gotest"
	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/internal/testkit/slow"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/internal/wire"
	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/runtime/shardtest"
	"github.com/shardgen/shardgen/schema"
)

func TestV1LockKeepsItsMeaning(t *testing.T) {
	s := got(schema.Load("testdata/v1/app/app.yaml")).in(t)
	same(t, s.Warnings, nil)

	layouts := map[string]string{}
	rdb := shardtest.New(t)
	readDump(t, v1Store).load(t, rdb)
	for _, c := range s.Collections {
		for _, v := range c.Older {
			layouts[c.Spec.Prefix] += fmt.Sprintf("v%dx%s ", v.Layout.Version, v.Layout.Fingerprint())
		}
		layouts[c.Spec.Prefix] += fmt.Sprintf("v%dx%s", c.Spec.Layout.Version, c.Spec.Layout.Fingerprint())
		// Code generated today would pass this description to Open.
		got(dynamic.OpenSpec(t.Context(), wire.Wrap(rdb), &c.Spec, store.Options{ReadOnly: true})).in(t)
	}
	same(t, layouts, map[string]string{
		"things": "v1x5359abee", "hits": "v1x93616529", "sessions": "v1xb62a208f",
		"accounts": "v1x2f11029c v2xfddb91d4", "places": "v1xb44c99e6 v2x255b44d0",
		"numbers": "v1x303ea6fe", "tags": "v1xa5ad430b", "devices": "v1x732f54de",
		"visitors": "v1x4e63f2e4", "reach": "v1x4d05c312", "active": "v1x52897e9c", "seen": "v1xefae998b",
		"files": "v1xf216a71a", "drafts": "v1xd4d55a26", "users": "v1x38829baa",
		"scores": "v1x70899f23", "words": "v1xd9712a20", "jobs": "v1xd186a4f4",
	})

	codes := map[string][]layout.Table{}
	for _, e := range s.Enums {
		codes[e.Name] = e.Layout.Tables
	}
	same(t, codes, map[string][]layout.Table{
		"Country": {{Labels: []string{"US", "SU", "NO", "Myanmar", "CA"}, Retired: []uint32{2}, Was: map[uint32][]string{4: {"Burma"}}}},
		"State": {
			{Parent: 1, Labels: []string{"WA", "NY", "TX"}}, {Parent: 3, Labels: []string{"Oslo"}}, {Parent: 5, Labels: []string{"BC"}},
		},
	})
}

// Generated tests are committed too, and call package gentest.
func TestV1GeneratedTestsPass(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	const folder = "github.com/shardgen/shardgen/internal/tests/compat/testdata/v1/"
	gotest.New(t).MustGo("test", "-vet=off", "-count=1", gotest.WithoutInlining(folder+"..."), folder+"app", folder+"older")
}

func TestV1IsReadFromItsManifestsAlone(t *testing.T) {
	ctx := t.Context()
	rdb := redistest.Start(t).Client()
	readDump(t, v1Store).load(t, rdb)
	var text strings.Builder
	for _, place := range got(dynamic.List(ctx, wire.Wrap(rdb))).in(t) {
		c := got(dynamic.Open(ctx, wire.Wrap(rdb), place.Prefix, store.Options{Namespace: place.Namespace, ReadOnly: true})).in(t)
		fmt.Fprintf(&text, "%s %q in %q\n", c.Kind, place.Prefix, place.Namespace)
		if !c.Partitioned() {
			text.WriteString(describe(t, c))
			continue
		}
		for _, parts := range got(c.Partitions(ctx)).in(t) {
			fmt.Fprintf(&text, " partition %s\n%s", c.In(parts).Name.Partition(), describe(t, c.In(parts)))
		}
	}
	same(t, text.String(), readFile(t, "testdata/v1/entries.txt"))
}

// describe returns a line for each entry, or what can be asked of a kind that keeps no keys.
func describe(t *testing.T, c *dynamic.Collection) string {
	var lines []string
	switch c.Kind {
	case layout.HLL:
	case layout.Unique, layout.Bloom:
		for _, text := range []string{"42", "43", "ada"} {
			if key, err := c.Key.Parse(text); err == nil {
				values, failures := c.Get(t.Context(), []keytype.Key{key})
				must(t, failures[0])
				lines = append(lines, fmt.Sprintf("\thas %s: %t\n", text, values[0] != nil))
			}
		}
	case layout.Map, layout.Cache, layout.Array, layout.Set, layout.Bitmap, layout.Blob, layout.Object, layout.Ranking, layout.List:
		for e, err := range c.All(t.Context()) {
			// A store in the middle of a conversion by hand is refused.
			if err != nil && strings.Contains(err.Error(), "written by hand") {
				return "\tneeds the application\n"
			}
			must(t, err)
			lines = append(lines, fmt.Sprintf("\t%s\n", strings.TrimSpace(string(got(c.AppendJSON(nil, e)).in(t)))))
		}
	}
	if c.Kind != layout.List {
		slices.Sort(lines)
	}
	return strings.Join(lines, "")
}
