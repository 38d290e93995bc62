package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/shardgen/shardgen/internal/format/convert"
	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/format/feature"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/wire"
	"github.com/shardgen/shardgen/runtime/layout"
)

const (
	// CacheVersions is how many consecutive versions can share a cache. An entry has its version modulo this number.
	CacheVersions = 64

	// keptCodebooks is for how many of the latest versions a cache's manifest has the codebook.
	keptCodebooks = 2

	// keptRetired bounds the list of a cache's retired generations. The shards of any others are left to expire.
	keptRetired = 8
)

// reconcileCache is [Store.reconcile] for a cache. It never goes back to what the client knew.
func (s *Store) reconcileCache(known, stored *Manifest) (wanted *Manifest, exists bool, err error) {
	if stored != nil {
		wanted, err = s.withOwnVersion(s.withLostGeneration(stored, known))
		return wanted, true, err
	}
	if known == nil && s.options.ReadOnly {
		return nil, false, s.notCreated()
	}
	wanted, err = s.withOwnVersion(s.newCache(known))
	return wanted, !s.options.ReadOnly, err
}

// withLostGeneration returns a stored manifest, or a copy that retires the known generation. The copy is for a manifest
// that was lost, and replaced by a program which had never seen it.
func (s *Store) withLostGeneration(stored, known *Manifest) *Manifest {
	if known == nil || s.options.ReadOnly || known.Store == stored.Store || stored.Knows(known.Current.Tag) {
		return stored
	}
	m := stored.clone()
	m.addRetired(known.Current)
	return m
}

// newCache returns the manifest of an empty cache. If it replaces a known manifest that is lost, it keeps that one's size
// and settings.
func (s *Store) newCache(known *Manifest) *Manifest {
	if known == nil {
		first := &Generation{Tag: randomText(tagLength), Layout: s.LayoutID, Geometry: route.PlanCache(s.Spec.Layout, s.Spec.MaxMemory)}
		return &Manifest{Store: randomText(16), Current: first, Pending: true}
	}
	m := known.clone()
	m.Stamp = ""
	m.startGeneration(known.Current.Geometry)
	if s.options.ReadOnly { // It will not delete them.
		m.Retired = nil
	}
	return m
}

// addRetired lists a cache's generation as retired. If the list is full, those before it are the likelier to have shards.
func (m *Manifest) addRetired(g *Generation) {
	if len(m.Retired) < keptRetired {
		m.Retired = append(m.Retired, Retired{Generation: *g})
	}
}

// startGeneration gives a cache an empty generation, which is pending.
func (m *Manifest) startGeneration(g route.Geometry) {
	m.addRetired(m.Current)
	m.Current = &Generation{Tag: randomText(tagLength), Layout: m.Current.Layout, Geometry: g, Number: m.Current.Number + 1}
	m.Pending = true
}

// withOwnVersion returns a cache's manifest, or a copy that lists the program's layout too. The generation names the
// latest layout, which is the one that tools read.
func (s *Store) withOwnVersion(m *Manifest) (*Manifest, error) {
	if m.layoutIndex(s.LayoutID) >= 0 {
		return m, nil
	}
	own := s.Spec.Layout
	for _, other := range m.Layouts {
		if !convert.SameKeys(other, own) || other.Version == own.Version || other.Version-own.Version >= CacheVersions {
			return nil, s.layoutMismatch(m, &Generation{Layout: convert.ID(other)})
		}
	}
	m = m.clone()
	tooOld := func(l *layout.Layout) bool { return own.Version-l.Version >= CacheVersions }
	if slices.ContainsFunc(m.Layouts, tooOld) { // The entries of such a version could pass for a later one's.
		m.Layouts = slices.DeleteFunc(m.Layouts, tooOld)
		m.startGeneration(m.Current.Geometry)
	}
	m.Layouts = append(m.Layouts, own)
	slices.SortFunc(m.Layouts, func(a, b *layout.Layout) int { return cmp.Compare(a.Version, b.Version) })
	current := *m.Current
	current.Layout = convert.ID(m.Layouts[len(m.Layouts)-1])
	m.Current = &current
	m.Codebooks = m.latestCodebooks()
	m.require(feature.Of(own))
	return m, nil
}

// latestCodebooks returns the texts that a cache's manifest should hold. A layout has its own text only if it is the
// program's.
func (m *Manifest) latestCodebooks() map[string]string {
	texts := map[string]string{}
	for _, l := range m.Layouts[max(0, len(m.Layouts)-keptCodebooks):] {
		if l.Codebook == nil {
			continue
		}
		if text := cmp.Or(m.Codebooks[l.Codebook.Hash], l.Codebook.Text); text != "" {
			texts[l.Codebook.Hash] = text
		}
	}
	return texts
}

func (s *Store) checkCacheGeneration(m *Manifest) error {
	const leastShardBytes = 4 << 10
	g := m.Current
	fitsKeys := g.Buckets > 0 && g.BucketBits() <= route.MaxBitsFor(s.KeyType)
	if m.From != nil || g.Ranged() || !fitsKeys || g.ShardBytes < leastShardBytes {
		return Damaged(s.Name.Manifest(), "has the geometry of another kind")
	}
	return nil
}

// createCacheManifest runs the command that writes a manifest where there is none. It sends that at most once, since a
// repeat could bring back a generation that has been lost meanwhile. If the reply is lost, the caller reads again.
func (s *Store) createCacheManifest(ctx context.Context, swap *wire.Command) (created bool, err error) {
	err = s.Client.Do(ctx, swap.Once())
	if errors.Is(err, fault.ErrOutcomeUnknown) && s.hasManifest(ctx) {
		return false, nil
	}
	if err != nil {
		return false, fmt.Errorf("writing %s: %w", s.Name.Manifest(), err)
	}
	return swap.Int() == 1, nil
}
