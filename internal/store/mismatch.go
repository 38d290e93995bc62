package store

import (
	"fmt"
	"strings"

	"github.com/shardgen/shardgen/internal/format/convert"
	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/format/kind"
	"github.com/shardgen/shardgen/runtime/layout"
)

const (
	deployOrRename = "deploy a program generated from the schema and lock that match the store, or use another prefix"
	maxDifferences = 5
)

// layoutMismatch is the error for a generation of m whose layout the program lacks.
func (s *Store) layoutMismatch(m *Manifest, g *Generation) error {
	detail := "; " + deployOrRename
	if stored := s.describedLayout(m, g.Layout); stored != nil {
		differences := convert.Differences(stored, s.Spec.Layout)
		if more := len(differences) - maxDifferences; more > 0 {
			differences = append(differences[:maxDifferences], fmt.Sprintf("and %d more", more))
		}
		detail = fmt.Sprintf(" (%s); %s", strings.Join(differences, "; "), wayOut(stored, s.Spec.Layout))
	}
	return fmt.Errorf("%w: %s holds layout %s, and this program was built for %s%s",
		fault.ErrLayoutMismatch, s.Name, g.Layout, s.LayoutID, detail)
}

// describedLayout returns a layout as m describes it, or nil. A partition's are in its collection's manifest.
func (s *Store) describedLayout(m *Manifest, id string) *layout.Layout {
	if v := s.Root().view.Load(); s.partition != nil && v != nil {
		m = v.Manifest
	}
	if i := m.layoutIndex(id); i >= 0 {
		return m.Layouts[i]
	}
	return nil
}

func wayOut(stored, own *layout.Layout) string {
	switch {
	case kind.Of(own.Kind).Evicts && convert.SameKeys(stored, own) && stored.Version == own.Version:
		return "raise version for the changed layout, or " + deployOrRename
	case stored.Version > own.Version:
		return fmt.Sprintf("deploy a program that has version %d of the collection, or use another prefix", stored.Version)
	case !kind.Of(own.Kind).Migrates || !convert.SameKeys(stored, own):
		return "the data cannot be carried over, so put the store's values back in the schema, " +
			"use another prefix, or delete the data with shardgen drop"
	case stored.Version < own.Version:
		return fmt.Sprintf("run Migrate from a program whose lock has the store's version %d, "+
			"which oldest_version must not have retired, or use another prefix", stored.Version)
	}
	return deployOrRename
}
