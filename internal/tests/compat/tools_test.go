package compat

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/gen/model"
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

// lockedLayouts returns the ids of each collection's layouts, once the schema has opened it in a frozen store.
func lockedLayouts(t *testing.T, s *model.Schema, storePath string) map[string]string {
	same(t, s.Warnings, nil)
	layouts := map[string]string{}
	rdb := shardtest.New(t)
	readSnapshot(t, storePath).load(t, rdb)
	for _, c := range s.Collections {
		for _, v := range c.Older {
			layouts[c.Spec.Prefix] += fmt.Sprintf("v%dx%s ", v.Layout.Version, v.Layout.Fingerprint())
		}
		layouts[c.Spec.Prefix] += fmt.Sprintf("v%dx%s", c.Spec.Layout.Version, c.Spec.Layout.Fingerprint())
		// Code generated today would pass this description to Open.
		got(dynamic.OpenSpec(t.Context(), wire.Wrap(rdb), &c.Spec, store.Options{ReadOnly: true})).in(t)
	}
	return layouts
}

func TestV1LockKeepsItsMeaning(t *testing.T) {
	s := got(schema.Load("testdata/v1/app/app.yaml")).in(t)
	same(t, lockedLayouts(t, s, v1Store), map[string]string{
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

func TestV2LockKeepsItsMeaning(t *testing.T) {
	s := got(schema.Load("testdata/v2/app/app.yaml")).in(t)
	same(t, lockedLayouts(t, s, v2Store), map[string]string{
		"packages": "v1x67394b92", "profiles": "v1x1c052265", "notes": "v1x07bc1298 v2x97371433", "counts": "v1x2474ab27",
		"caps": "v1xe0eec1d6", "viewed": "v1xbeb7017a", "friends": "v1x4b4cab32", "lines": "v1x435a991f", "paths": "v1x3dbb16e8",
		"reach": "v1xe30723b4", "scores": "v1x096814dd", "sizes": "v1x159c499a", "pages": "v1x546c0e13 v2x9ec733ed",
	})
	same(t, s.Collections[0].Spec.Layout.CodebookHash(), "61a26274c10b14a49cbc2839866ca8d3")
}

// Generated tests are committed too, and call package gentest.
func TestGeneratedTestsPass(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	const folder = "github.com/shardgen/shardgen/internal/tests/compat/testdata/"
	gotest.New(t).MustGo("test", "-vet=off", "-count=1", gotest.WithoutInlining(folder+"..."),
		folder+"v1/app", folder+"v1/older", folder+"v2/app", folder+"v2/older")
}

func TestV1IsReadFromItsManifestsAlone(t *testing.T) {
	same(t, entriesIn(t, v1Store), readFile(t, "testdata/v1/entries.txt"))
}

func TestV2IsReadFromItsManifestsAlone(t *testing.T) {
	text := entriesIn(t, v2Store)
	saveIfAsked(t, text)
	same(t, text, readFile(t, "testdata/v2/entries.txt"))
}

// entriesIn returns what the command line reads from a frozen store.
func entriesIn(t *testing.T, storePath string) string {
	ctx := t.Context()
	rdb := redistest.Start(t).Client()
	readSnapshot(t, storePath).load(t, rdb)
	var text strings.Builder
	for _, place := range got(dynamic.List(ctx, wire.Wrap(rdb))).in(t) {
		c := openStored(t, rdb, place)
		fmt.Fprintf(&text, "%s %q in %q\n", c.Kind, place.Prefix, place.Namespace)
		if !c.Partitioned() {
			text.WriteString(describe(t, c))
			continue
		}
		for _, parts := range got(c.Partitions(ctx)).in(t) {
			fmt.Fprintf(&text, " partition %s\n%s", c.In(parts).Name.Partition(), describe(t, c.In(parts)))
		}
	}
	return text.String()
}

func openStored(t *testing.T, rdb redis.UniversalClient, place dynamic.Place) *dynamic.Collection {
	t.Helper()
	return got(dynamic.Open(t.Context(), wire.Wrap(rdb), place.Prefix, store.Options{Namespace: place.Namespace, ReadOnly: true})).in(t)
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
