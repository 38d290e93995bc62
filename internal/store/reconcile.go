package store

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"

	"github.com/shardgen/shardgen/internal/format/convert"
	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/format/feature"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/runtime/layout"
)

// reconcile returns the manifest to work by, given the one that this client knew and the one that is
// stored, either of which may be nil. It returns stored itself when that is right as it is. It reports
// false with the draft of an absent partition, which must not be written.
func (s *Store) reconcile(ctx context.Context, request syncRequest, stored *Manifest) (wanted *Manifest, exists bool, err error) {
	known := request.known
	exists = true
	switch {
	case stored == nil && s.partition == nil && s.options.Guest:
		err = fmt.Errorf("%w: %s is gone", fault.ErrNotFound, s.Name.Manifest())
	case s.traits.Evicts:
		wanted, exists, err = s.reconcileCache(known, stored)
	case stored != nil && rolledBack(known, stored):
		wanted, err = s.announceAgain(ctx, known, stored)
	case stored != nil:
		wanted = stored
	case s.partition != nil:
		wanted, exists, err = s.missingPartition(ctx, request)
	case known == nil:
		wanted, err = s.newCollection(ctx)
	default:
		wanted, err = s.recoverLost(ctx, known)
	}
	if err != nil {
		return nil, false, err
	}
	if stored == nil && exists && s.options.Guest {
		return nil, false, s.manifestMissing("")
	}
	if err := s.checkGenerations(wanted); err != nil {
		return nil, false, err
	}
	wanted, err = s.mergeLayouts(wanted)
	if err != nil {
		return nil, false, err
	}
	opening := known == nil && s.partition == nil
	if opening && !s.options.Guest && !sameSettings(wanted.Settings, s.Spec) {
		wanted = wanted.clone()
		wanted.Settings = s.Spec
	}
	return wanted, exists, nil
}

// draft returns the manifest of a new store, whose first generation has a pattern's layout and form.
func (s *Store) draft(pattern *Generation, capacity int64) *Manifest {
	first := &Generation{Layout: pattern.Layout, Form: pattern.Form}
	first.Geometry = s.plan(first, capacity, schemaShardSize)
	first.Tag = firstTag(first)
	m := &Manifest{Store: randomText(storeIDLength), Current: first}
	m.require(s.featuresOf(first))
	return m
}

// newCollection returns the first manifest of a collection, unless Redis has shards that it would not
// account for.
func (s *Store) newCollection(ctx context.Context) (*Manifest, error) {
	pattern := &Generation{Layout: s.LayoutID}
	if s.Spec.Storage != "" {
		form, err := s.findForm(string(s.Spec.Storage))
		if err != nil {
			return nil, err
		}
		pattern.Form = form
	}
	m := s.draft(pattern, s.Spec.Capacity)
	m.Grace = s.options.Grace
	m.Layouts = []*layout.Layout{s.Spec.Layout}

	keys, err := s.sampleKeys(ctx, m)
	if err != nil {
		return nil, err
	}
	if err := s.checkAdoptable(keys); err != nil {
		return nil, err
	}
	switch {
	case s.options.ReadOnly:
		return nil, s.notCreated()
	case s.Partitioned() && keys.unsure:
		return m, s.markIndexUnchecked(ctx)
	case s.Partitioned():
		_, err = s.rebuildIndex(ctx)
		return m, err
	case keys.own || keys.unsure:
		return m, nil
	}
	return m, s.initKeys(ctx, m.Current)
}

// notCreated is the error of a read-only program that finds no manifest.
func (s *Store) notCreated() error {
	return fmt.Errorf("%w: there is no %s; check the namespace, or open it for writing once", fault.ErrNoCollection, s.Name.Manifest())
}

// checkGenerations checks that the program can work with the generations that hold data.
func (s *Store) checkGenerations(m *Manifest) error {
	if s.traits.Evicts {
		return s.checkCacheGeneration(m)
	}
	for _, g := range m.generations() {
		switch {
		case s.Chain.Layout(g.Layout) == nil:
			return s.layoutMismatch(m, g)
		case !s.suitsKind(g.Geometry) || m.From != nil && !s.traits.Reshards:
			return Damaged(s.Name.Manifest(), "has the geometry of another kind")
		case g.Form != "" && s.FormOf(g) == nil:
			return Damaged(s.Name.Manifest(), "has the form of another kind")
		case (g.Buckets > 0) != (g.Form == string(layout.Buckets)):
			return Damaged(s.Name.Manifest(), "has the geometry of another form")
		case s.partition == nil && m.layoutIndex(g.Layout) < 0:
			return Damaged(s.Name.Manifest(), "does not describe its own layout")
		}
	}
	return nil
}

// suitsKind reports whether a geometry has the same members set as those of this kind do.
func (s *Store) suitsKind(g route.Geometry) bool {
	least := route.Plan(s.Spec.Layout, 1, 0)
	return g.Ranged() == least.Ranged() &&
		g.Bits >= least.Bits &&
		(g.Hashes > 0) == (least.Hashes > 0) &&
		(g.Segment > 0) == (least.Segment > 0)
}

// mergeLayouts returns m, or a copy with the program's names, labels and added fields that m lacks.
func (s *Store) mergeLayouts(m *Manifest) (*Manifest, error) {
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
			m.require(feature.Of(merged)) // A new property or an added field may have a later type.
		}
	}
	return m, nil
}

func sameSettings(stored, spec *layout.Collection) bool {
	a, _ := json.Marshal(stored) // Neither can fail.
	b, _ := json.Marshal(spec)
	return bytes.Equal(a, b)
}
