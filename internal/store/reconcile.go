package store

import (
	"context"
	"fmt"

	"github.com/shardgen/shardgen/internal/fault"
	"github.com/shardgen/shardgen/internal/keyspace"
	"github.com/shardgen/shardgen/internal/route"
	"github.com/shardgen/shardgen/runtime/layout"
)

// surveyKeys bounds the scan for shards that have lost their manifest to about a second a master.
const surveyKeys = 1_000_000

// reconcile returns the manifest that should be stored, given the one that this client knew and the
// one that is stored. Either may be nil. It returns stored itself when that is right as it is.
func (s *Store) reconcile(ctx context.Context, known, stored *Manifest) (*Manifest, error) {
	wanted, err := stored, error(nil)
	switch {
	case stored == nil && known == nil:
		wanted, err = s.create(ctx)
	case stored == nil:
		wanted, err = s.restore(ctx, known)
	}
	if err != nil {
		return nil, err
	}
	if wanted, err = s.merge(wanted); err != nil {
		return nil, err
	}
	if known == nil && !sameSettings(wanted.Settings, s.Spec) {
		wanted = wanted.clone()
		wanted.Settings = s.Spec
	}
	return wanted, nil
}

func (s *Store) create(ctx context.Context) (*Manifest, error) {
	m := &Manifest{
		Store:   randomText(16),
		Current: firstGeneration(s.LayoutID, route.Plan(s.Spec.Layout, s.Spec.Capacity, s.Spec.ShardSize)),
		Layouts: []*layout.Layout{s.Spec.Layout},
	}
	own, stranger, err := s.survey(ctx, m)
	switch {
	case err != nil:
		return nil, err
	case stranger != "", own && s.options.ReadOnly:
		return nil, s.orphaned(stranger)
	case s.options.ReadOnly:
		return nil, fmt.Errorf("%w: there is no %s; check the namespace, or open it for writing once",
			fault.ErrNotFound, s.Name.Manifest())
	case !own && m.Current.Ranged():
		return m, s.createDirectory(ctx, m.Current)
	}
	return m, nil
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
// shard of a generation that m does not know.
func (s *Store) survey(ctx context.Context, m *Manifest) (own bool, stranger string, err error) {
	err = s.Client.Scan(ctx, s.Name.Pattern(), surveyKeys, func(key string) bool {
		switch tag, leaf, ok := s.Name.Split(key); {
		case !ok || tag == keyspace.Meta || leaf == directoryLeaf:
		case tag == m.Current.Tag:
			own = true
		default:
			stranger = key
		}
		return !own || stranger == ""
	})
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
	if m.Current.Layout != s.LayoutID {
		return nil, fmt.Errorf("%w: %s holds layout %s, and this program was built for %s; "+
			"deploy a program generated from the schema and lock that match the store, or use another prefix",
			fault.ErrLayoutMismatch, s.Name, m.Current.Layout, s.LayoutID)
	}
	i, least := m.layoutIndex(s.LayoutID), route.Plan(s.Spec.Layout, 1, 0)
	if i < 0 || m.Current.Ranged() != least.Ranged() || m.Current.Bits < least.Bits {
		return nil, Damaged(s.Name.Manifest(), "does not describe its own layout")
	}
	merged, changed, err := layout.Merge(m.Layouts[i], s.Spec.Layout)
	if changed {
		m = m.clone()
		m.Layouts[i] = merged
	}
	return m, err
}

func sameSettings(stored, spec *layout.Collection) bool {
	if stored == nil {
		return false
	}
	a, b := *stored, *spec
	a.Layout, b.Layout = nil, nil
	return a == b
}
