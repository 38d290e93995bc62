package store

import (
	"slices"

	"github.com/shardgen/shardgen/internal/format/convert"
	"github.com/shardgen/shardgen/internal/format/feature"
	"github.com/shardgen/shardgen/runtime/layout"
)

// dumpCollection dumps the keys of the collection itself, given its manifest.
func (d *dumper) dumpCollection(stored *Manifest) error {
	s := d.root
	m := stored.clone()
	if s.Partitioned() {
		if err := d.dumpIndexMember(indexComplete, 0); err != nil {
			return err
		}
	} else {
		m.Current = d.current
	}

	oldestInUse := max(0, m.layoutIndex(d.oldest))
	features := slices.Concat(d.features, s.featuresOf(m.Current))
	for _, l := range m.Layouts[oldestInUse:] {
		features = append(features, feature.Of(l)...)
	}
	m = m.atRest(features)
	m.dropLayoutsWithOtherFeatures(oldestInUse)

	for _, l := range m.Layouts {
		if err := d.dumpCodebook(s.Chain.Layout(convert.ID(l))); err != nil {
			return err
		}
	}
	return d.dumpManifest(s, m)
}

// atRest returns a copy of m that tells of no move, in the lowest format that some features allow.
func (m *Manifest) atRest(features []string) *Manifest {
	c := m.clone()
	c.From = nil
	c.Retired = nil
	c.Features = nil
	if len(c.unknown) == 0 { // Format 1 would lose a later release's members.
		c.Format = format1
	}
	c.require(features)
	return c
}

// dropLayoutsWithOtherFeatures forgets the latest of the first n layouts that needs a feature which m does not list, and
// those before it.
func (m *Manifest) dropLayoutsWithOtherFeatures(n int) {
	unlisted := func(name string) bool { return !slices.Contains(m.Features, name) }
	for i, l := range slices.Backward(m.Layouts[:n]) {
		if slices.ContainsFunc(feature.Of(l), unlisted) {
			m.Layouts = m.Layouts[i+1:]
			break
		}
	}
	m.ByHand = slices.DeleteFunc(m.ByHand, func(id string) bool { return m.layoutIndex(id) < 0 })
}

// dumpCodebook dumps the codebook of a layout, unless it has none or Redis has lost it.
func (d *dumper) dumpCodebook(l *layout.Layout) error {
	if l == nil || l.Codebook == nil || l.Codebook.Text == "" {
		return nil
	}
	return d.add(DumpedKey{Name: CodebookKey(d.root.Name, l.Codebook.Hash), Type: RedisString, Content: []string{l.Codebook.Text}})
}

func (d *dumper) dumpManifest(s *Store, m *Manifest) error {
	text, err := m.encode()
	if err != nil {
		return err
	}
	return d.add(DumpedKey{Name: s.Name.Manifest(), Type: RedisString, Deadline: m.Current.Deadline, Content: []string{string(text)}})
}
