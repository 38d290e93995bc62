package store

import (
	"errors"
	"strings"
	"testing"

	"github.com/shardgen/shardgen/internal/format/convert"
	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/kind"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/runtime/layout"
)

// frozenManifest is as users' databases hold it, and must always be read.
const frozenManifest = `{"format":1,"stamp":"abcdefghijklmnopqrs","store":"abcdefghijklmnop","revision":3,` +
	`"current":{"tag":"abc234","layout":"v1x7d822ab7","capacity":1000000,"shard_bits":13},` +
	`"settings":{"name":"Scores","prefix":"scores","capacity":1000000},` +
	`"layouts":[{"kind":"map","version":1,"key":"uint64","value":{"fields":[{"id":1,"name":"value","type":"uint","bits":24}]}}]}`

func TestFrozenManifest(t *testing.T) {
	m, err := parseManifest("key", frozenManifest)
	if err != nil {
		t.Fatal(err)
	}
	if text, err := m.encode(); string(text) != frozenManifest || err != nil || m.layoutIndex(m.Current.Layout) != 0 {
		t.Errorf("it is written back as %s, %v", text, err)
	}
}

// A store that has lost its manifest is found by these tags, so they must never change.
func TestFrozenFirstTags(t *testing.T) {
	for _, c := range []struct {
		layout   string
		geometry route.Geometry
		want     string
	}{
		{"v1x7d822ab7", route.Geometry{Capacity: 1_000_000, Bits: 13}, "fbfg3r"},
		{"v1x7d822ab7", route.Geometry{Capacity: 1_000_001, Bits: 13}, "fbfg3r"},
		{"v1x7d822ab7", route.Geometry{Capacity: 2_000_000, Bits: 14}, "xucmb3"},
		{"v2x7d822ab7", route.Geometry{Capacity: 1_000_000, Bits: 13}, "5ajfqv"},
		{"v1x5507013f", route.Geometry{Capacity: 750_000_000, Span: 32_751}, "r2hjpd"},
	} {
		if got := firstTag(&Generation{Layout: c.layout, Geometry: c.geometry}); got != c.want {
			t.Errorf("%s in %+v has the tag %s, want %s", c.layout, c.geometry, got, c.want)
		}
	}
}

// adopt does with a stored manifest what a program that was built for frozenManifest does.
func adopt(text string) (*Manifest, error) {
	frozen, err := parseManifest("key", frozenManifest)
	if err != nil {
		return nil, err
	}
	m, err := parseManifest("key", text)
	if err != nil {
		return nil, err
	}
	spec := &layout.Collection{Layout: frozen.Layouts[0]}
	chain, err := convert.NewChain(spec)
	if err != nil {
		return nil, err
	}
	s := &Store{collection: collection{Spec: spec, Chain: chain, LayoutID: chain.Latest(), traits: kind.Of(spec.Layout.Kind)}}
	if err := s.checkGenerations(m); err != nil {
		return nil, err
	}
	return s.mergeLayouts(m)
}

const (
	format1Head = `{"format":1,"stamp":"abcdefghijklmnopqrs"`
	format2Head = `{"format":2,"stamp":"abcdefghijklmnopqrs"`
)

var spoiled = []struct {
	from, to string
	want     error
}{
	{`"format":1`, `"format":3`, fault.ErrLayoutMismatch},
	{`"revision":3`, `"revision":3,"features":["novel"]`, fault.ErrCorrupt},
	{frozenManifest, `{"features":["of another application"]}`, fault.ErrCorrupt},
	{format1Head, format2Head + `,"features":["novel"]`, fault.ErrLayoutMismatch},
	{format1Head, format2Head + `,"features":[5]`, fault.ErrCorrupt},
	{format1Head, format2Head + `,"features":[null]`, fault.ErrCorrupt},
	{format1Head, format2Head + `,"floor":5,"Floor":0`, fault.ErrCorrupt},
	{format1Head, format2Head + `,"from":{"tag":"!"},"From":null`, fault.ErrCorrupt},
	{`"shard_bits":13`, `"shard_bits":13,"form":"novel"`, fault.ErrCorrupt},
	{`"layout":"v1x`, `"layout":"v2x`, fault.ErrLayoutMismatch},
	{`"format":1`, `"format":0`, fault.ErrCorrupt},
	{`pqrs"`, `"`, fault.ErrCorrupt},
	{`abc234`, `abc:*4`, fault.ErrCorrupt},
	{`"shard_bits":13`, `"shard_bits":33`, fault.ErrCorrupt},
	{`"shard_bits":13`, `"shard_bits":-1`, fault.ErrCorrupt},
	{`,"shard_bits":13`, ``, fault.ErrCorrupt},
	{`"shard_bits":13`, `"shard_span":13`, fault.ErrCorrupt},
	{`"layouts":[`, `"layouts":[null,`, fault.ErrCorrupt},
	{`"bits":24`, `"bits":65`, fault.ErrCorrupt},
	{`"bits":24`, `"bits":25`, fault.ErrCorrupt},
	{`]}}]}`, `]}}]`, fault.ErrCorrupt},
}

func TestSpoiledManifests(t *testing.T) {
	for _, c := range spoiled {
		if _, err := adopt(strings.Replace(frozenManifest, c.from, c.to, 1)); !errors.Is(err, c.want) {
			t.Errorf("%q for %q gave %v, want %v", c.to, c.from, err, c.want)
		}
	}
}

func FuzzManifest(f *testing.F) {
	f.Add(frozenManifest)
	for _, c := range spoiled {
		f.Add(strings.Replace(frozenManifest, c.from, c.to, 1))
	}
	f.Add(strings.Replace(frozenManifest, format1Head, format2Head+`,"Floor":0,"later":[{"id":1}]`, 1))
	f.Fuzz(func(t *testing.T, text string) {
		m, err := adopt(text)
		if err != nil {
			if !errors.Is(err, fault.ErrCorrupt) && !errors.Is(err, fault.ErrLayoutMismatch) {
				t.Errorf("unexplained error: %v", err)
			}
			return
		}
		typ, key := keytype.Of("uint64"), keytype.Key{Int: 3143244}
		if shard, err := m.Current.Shard(typ, key); err != nil || !m.Current.Range(shard).Contains(m.Current.Position(typ, key)) {
			t.Errorf("%+v cannot route: %v", m.Current, err)
		}
		written, err := m.replacing(m).encode()
		if _, again := adopt(string(written)); err != nil || again != nil {
			t.Errorf("its next revision is not read: %v, %v", err, again)
		}
	})
}

func TestAnEntrysTTLIsNeverTakenForNone(t *testing.T) {
	s := &Store{collection: collection{Spec: &layout.Collection{TTL: -1}}}
	if ms := s.EntryTTL(0); ms != 1 {
		t.Errorf("a TTL of -1 ns gives %d ms", ms)
	}
}
