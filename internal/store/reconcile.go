package store

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"

	"github.com/shardgen/shardgen/internal/format/convert"
	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/format/keyspace"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/runtime/layout"
)

// surveyKeys bounds the scan for shards that have lost their manifest to about a second a master.
const surveyKeys = 1_000_000

// reconcile returns the manifest to work by, given the one that this client knew and the one that is
// stored, either of which may be nil. It returns stored itself when that is right as it is, and keep
// is false for the draft of an absent partition.
func (s *Store) reconcile(ctx context.Context, known, stored *Manifest, begin bool) (wanted *Manifest, keep bool, err error) {
	wanted, keep = stored, true
	switch {
	case stored != nil && rolledBack(known, stored):
		wanted, err = s.reopen(ctx, known, stored)
	case stored != nil:
	case s.partition != nil:
		wanted, keep, err = s.missingPartition(ctx, known, begin)
	case known == nil:
		wanted, err = s.establish(ctx)
	default:
		wanted, err = s.restore(ctx, known)
	}
	if err != nil {
		return nil, false, err
	}
	if wanted, err = s.merge(wanted); err != nil {
		return nil, false, err
	}
	if known == nil && s.partition == nil && !sameSettings(wanted.Settings, s.Spec) {
		wanted = wanted.clone()
		wanted.Settings = s.Spec
	}
	return wanted, keep, nil
}

func (s *Store) draft(layoutID string, capacity int64) *Manifest {
	return &Manifest{Store: randomText(16), Current: firstGeneration(layoutID, s.plan(layoutID, Move{Capacity: capacity}))}
}

func (s *Store) establish(ctx context.Context) (*Manifest, error) {
	m := s.draft(s.LayoutID, s.Spec.Capacity)
	m.Grace, m.Layouts = s.options.Grace, []*layout.Layout{s.Spec.Layout}
	own, stranger, err := s.survey(ctx, m)
	switch {
	case err != nil:
		return nil, err
	case stranger != "", own && s.options.ReadOnly:
		return nil, s.orphaned(stranger)
	case s.options.ReadOnly:
		return nil, fmt.Errorf("%w: there is no %s; check the namespace, or open it for writing once",
			fault.ErrNotFound, s.Name.Manifest())
	case s.Partitioned():
		_, err = s.rebuildIndex(ctx, surveyKeys)
		return m, err
	case own:
		return m, nil
	}
	return m, s.found(ctx, m.Current)
}

// restore puts back a lost manifest, unless the keys show that it is out of date.
func (s *Store) restore(ctx context.Context, known *Manifest) (*Manifest, error) {
	if s.options.ReadOnly {
		return known, nil
	}
	own, stranger, err := s.survey(ctx, known)
	if err == nil && !own && stranger != "" {
		err = s.orphaned(stranger)
	}
	return known, err
}

// survey samples the keyspace. It reports whether m's current generation has shards, and names a
// key that m does not account for.
func (s *Store) survey(ctx context.Context, m *Manifest) (own bool, stranger string, err error) {
	var other string // a partition, when s is a collection
	err = s.Client.Scan(ctx, s.Name.Pattern(), surveyKeys, func(key string) bool {
		switch partition, tag, leaf, ok := s.Name.Split(key); {
		case !ok || leaf == directoryLeaf:
		case partition != s.Name.Partition():
			if s.partition == nil && tag == keyspace.Meta {
				other = partition
			}
		case tag == m.Current.Tag:
			own = true
		case tag != keyspace.Meta && !m.Knows(tag):
			stranger = key
		}
		return other == "" && (!own || stranger == "")
	})
	if err != nil || other == "" {
		return own, stranger, err
	}
	sample := s.named(s.Name.In(other))
	theirs, err := sample.read(ctx)
	if theirs != nil && m.layoutIndex(theirs.Current.Layout) < 0 {
		stranger = sample.Name.Manifest()
	}
	return own, stranger, err
}

func (s *Store) orphaned(example string) error {
	if example != "" {
		example = ", such as " + example + ","
	}
	return fmt.Errorf("%w: there are shards%s but no %s; a running writer puts it back, as does a backup or "+
		"opening with the layout and capacity that the store began with; or delete the shards",
		fault.ErrCorrupt, example, s.Name.Manifest())
}

// merge checks that the program can read m, and adds the names and labels that m lacks.
func (s *Store) merge(m *Manifest) (*Manifest, error) {
	for _, g := range m.generations() {
		switch {
		case s.Chain.Layout(g.Layout) == nil:
			return nil, fmt.Errorf("%w: %s holds layout %s, and this program was built for %s; "+
				"deploy a program generated from the schema and lock that match the store, or use another prefix",
				fault.ErrLayoutMismatch, s.Name, g.Layout, s.LayoutID)
		case !s.suits(g.Geometry) || m.From != nil && s.movable() == nil:
			return nil, Damaged(s.Name.Manifest(), "has the geometry of another kind")
		case s.partition == nil && m.layoutIndex(g.Layout) < 0:
			return nil, Damaged(s.Name.Manifest(), "does not describe its own layout")
		}
	}
	for i, stored := range m.Layouts {
		own := s.Chain.Layout(convert.ID(stored))
		if own == nil {
			continue
		}
		merged, changed, err := layout.Merge(stored, own)
		if err != nil {
			return nil, err
		}
		if changed {
			m = m.clone()
			m.Layouts[i] = merged
		}
	}
	return m, nil
}

func (s *Store) suits(g route.Geometry) bool {
	least := route.Plan(s.Spec.Layout, 1, 0)
	return g.Ranged() == least.Ranged() && g.Bits >= least.Bits && (g.Hashes > 0) == (least.Hashes > 0) &&
		(g.Segment > 0) == (least.Segment > 0)
}

func sameSettings(stored, spec *layout.Collection) bool {
	a, _ := json.Marshal(stored) // Neither can fail.
	b, _ := json.Marshal(spec)
	return bytes.Equal(a, b)
}
