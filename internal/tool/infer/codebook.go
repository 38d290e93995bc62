package infer

import (
	"errors"
	"fmt"

	"github.com/shardgen/shardgen/internal/format/kind"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/internal/tool/scaffold"
	"github.com/shardgen/shardgen/internal/tool/source"
	"github.com/shardgen/shardgen/internal/tool/tabular"
	"github.com/shardgen/shardgen/internal/tool/train"
	"github.com/shardgen/shardgen/runtime/layout"
)

// A guess gets a codebook if that saves leastSaving of the values' bytes, after its own. Fewer than leastRows say too
// little about that.
const (
	leastSaving = 0.1
	leastRows   = 100
)

// A Codebook is a file that a guess's schema names.
type Codebook struct {
	File string `json:"file"` // in the schema's folder
	Text string `json:"-"`

	// These are the mean bytes of a value that it was not learnt from.
	Before float64 `json:"bytes_before"`
	After  float64 `json:"bytes_after"`
}

// Entries hands add the entries of the data that a guess was made from, as a collection would hold them.
type Entries func(spec *layout.Collection, add func(store.Entry) error) error

// Load returns the collection that the guess would declare at a site.
func (g *Guess) Load(site scaffold.Site) (*layout.Collection, error) {
	loaded, err := site.Load(g.YAML(), g.CodebookText())
	if err != nil {
		return nil, err
	}
	return &loaded.Collections[0].Spec, nil
}

// CodebookText is empty if the guess has no codebook.
func (g *Guess) CodebookText() string {
	if g.Codebook == nil {
		return ""
	}
	return g.Codebook.Text
}

// Train learns a codebook, and gives it to the guess if it is worth having.
func (g *Guess) Train(site scaffold.Site, entries Entries) error {
	if !kind.Of(g.Kind).Extends() || !g.hasVariableField() || g.Rows < leastRows {
		return nil
	}
	spec, err := g.Load(site)
	if err != nil {
		return err
	}
	sample := train.NewSample(spec.Layout)
	err = entries(spec, func(e store.Entry) error {
		sample.Add(e)
		return nil
	})
	if err != nil {
		return err
	}
	res, err := sample.Train()
	if errors.Is(err, train.ErrNothingToLearn) {
		return nil
	}
	if err != nil {
		return err
	}
	text := res.FileText()
	if saved := res.Before - res.After - float64(len(text))/float64(g.Rows); saved >= leastSaving*res.Before {
		g.Codebook = &Codebook{File: site.CodebookName(), Text: text, Before: res.Before, After: res.After}
	}
	return nil
}

// KeptEntries is the [Entries] of a guess from Redis, which has kept some of the items that it has read.
func (g *Guess) KeptEntries(spec *layout.Collection, add func(store.Entry) error) error {
	entryType, err := dynamic.EntryTypeOf(spec.Layout)
	if err != nil {
		return err
	}
	pattern, err := g.Adopt.Parse(entryType.Key)
	if err != nil {
		return err
	}
	decoder := source.NewDecoder(entryType, source.Decoding{Dates: g.dates})
	for _, it := range g.kept {
		var e store.Entry
		if entryType.KeyColumns() != nil {
			e.Key, err = pattern.Keys.Parse(it.KeyText)
		}
		if err == nil {
			e.Value, err = decoder.Decode(e.Key, it.Value)
		}
		if err != nil {
			return Unsuited(fmt.Sprintf("%.200q does not fit the inferred schema: %s", it.Name, tabular.Brief(err.Error())))
		}
		if err := add(e); err != nil {
			return err
		}
	}
	return nil
}
