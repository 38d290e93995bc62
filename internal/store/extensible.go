package store

import (
	"context"
	"fmt"

	"github.com/shardgen/shardgen/internal/format/convert"
	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/format/route"
)

// checkConversion returns an error unless this program can take records from one layout up to another, and lose no
// field that it does not know of.
func (s *Store) checkConversion(from, to string) error {
	if err := s.Chain.Runnable(from, to); err != nil {
		return err
	}
	return s.checkAddedFields(s.Root().view.Load().Manifest, from, to)
}

// checkAddedFields refuses a conversion from a layout to which another program has added a field, as the collection's
// manifest shows.
func (s *Store) checkAddedFields(m *Manifest, from, to string) error {
	for _, stored := range m.Layouts {
		if from == to || !stored.Value.Extensible {
			continue
		}
		id := convert.ID(stored)
		own := s.Chain.Layout(id)
		if own == nil || s.Chain.Before(id, from) || !s.Chain.Before(id, to) {
			continue
		}
		for _, f := range stored.Value.Fields {
			if own.Value.Field(f.ID) == nil {
				return fmt.Errorf("%w: another program has added the field %q to layout v%d of %s, and this program's lock lacks it, "+
					"so a migration would lose its values; restore the lock that has the field, and make the new version from that",
					fault.ErrLayoutMismatch, f.Name, stored.Version, s.Root().Name)
			}
		}
	}
	return nil
}

// longestRecord is the length of the longest record that any program may give a generation. Another program may have
// added fields to its layout, or raised a max.
func (s *Store) longestRecord(ctx context.Context, g *Generation) (int64, error) {
	own := s.LayoutOf(g)
	longest := route.LongestRecord(own)
	if !own.Value.Extensible {
		return longest, nil
	}
	v, err := s.Root().Refresh(ctx)
	if err != nil {
		return 0, err
	}
	if i := v.layoutIndex(g.Layout); i >= 0 {
		longest = max(longest, route.LongestRecord(v.Layouts[i]))
	}
	return longest, nil
}
