package store

import (
	"context"
	"strings"

	"github.com/shardgen/shardgen/internal/format/codebook"
	"github.com/shardgen/shardgen/internal/format/convert"
	"github.com/shardgen/shardgen/internal/format/keyspace"
	"github.com/shardgen/shardgen/internal/wire"
	"github.com/shardgen/shardgen/runtime/layout"
)

// A program has its codebooks compiled in, and never reads them from Redis. It keeps a copy of each there for tools,
// which know a collection only by its manifest. That copy is written before a manifest names it, and never expires.
// A cache has the copy in its manifest instead.

const codebookLeaf = "codebook-"

// CodebookKey names the STRING that holds the text of one of a collection's codebooks.
func CodebookKey(collection keyspace.Name, hash string) string {
	return collection.Key(keyspace.Meta, codebookLeaf+hash)
}

// CodebookHashIn returns the hash in the leaf of a [CodebookKey], and false for another leaf.
func CodebookHashIn(leaf string) (string, bool) { return strings.CutPrefix(leaf, codebookLeaf) }

// ReadCodebook returns the text of a codebook, and "" if its key is absent or holds anything else.
func ReadCodebook(ctx context.Context, client *wire.Client, collection keyspace.Name, hash string) (string, error) {
	get := wire.Plain("getrange", CodebookKey(collection, hash), 0, codebook.MaxFile)
	err := client.Do(ctx, get)
	if err != nil && !wire.WrongType(err) {
		return "", err
	}
	if _, err := codebook.ParseChecked(get.Text(), hash); err != nil {
		return "", nil
	}
	return get.Text(), nil
}

// keepCodebook writes the codebook of a layout, which may be nil, unless Redis has it or the program does not.
func (s *Store) keepCodebook(ctx context.Context, l *layout.Layout) error {
	if l == nil || l.Codebook == nil || l.Codebook.Text == "" || s.traits.Evicts {
		return nil
	}
	collection := s.Root().Name
	stored, err := ReadCodebook(ctx, s.Client, collection, l.Codebook.Hash)
	if err != nil || stored != "" {
		return err
	}
	return s.Client.Do(ctx, wire.Plain("set", CodebookKey(collection, l.Codebook.Hash), l.Codebook.Text))
}

// keepCodebooks is keepCodebook for each layout of a manifest. A partition's has none.
func (s *Store) keepCodebooks(ctx context.Context, m *Manifest) error {
	for _, named := range m.Layouts {
		if err := s.keepCodebook(ctx, s.Chain.Layout(convert.ID(named))); err != nil {
			return err
		}
	}
	return nil
}

// restoreCodebooks writes again those that Redis has lost. Only tools need them, so a full server is no failure.
func (s *Store) restoreCodebooks(ctx context.Context) error {
	if s.partition != nil || !s.Chain.HasCodebook() {
		return nil
	}
	v, err := s.View(ctx)
	if err != nil {
		return err
	}
	err = s.keepCodebooks(ctx, v.Manifest)
	if wire.OutOfMemory(err) {
		return nil
	}
	return err
}

// measureCodebooks adds the memory of each codebook that a manifest names or holds. A partition's names none.
func (s *Store) measureCodebooks(ctx context.Context, m *Manifest, stats *Stats) error {
	var sizes []*wire.Command
	seen := map[string]bool{}
	if len(m.Codebooks) > 0 {
		sizes = append(sizes, wire.Plain("memory", "usage", s.Name.Manifest()))
	}
	for _, l := range m.Layouts {
		if hash := l.CodebookHash(); hash != "" && !seen[hash] && !s.traits.Evicts {
			seen[hash] = true
			sizes = append(sizes, wire.Plain("memory", "usage", CodebookKey(s.Name, hash)))
		}
	}
	if sizes == nil || stats.BytesUnknown {
		return nil
	}
	return s.addMeasures(ctx, stats, sizes, nil)
}
