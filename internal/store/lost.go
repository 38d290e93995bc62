package store

import (
	"context"
	"fmt"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/format/keyspace"
	"github.com/shardgen/shardgen/internal/wire"
)

// sampleLimit bounds the search for a new collection's keys to about a second a master.
const sampleLimit = 1_000_000

// foundKeys is what a scan found of a store's keys, judged by some manifest.
type foundKeys struct {
	own        bool   // the manifest's current generation has shards
	foreign    string // a key that the manifest does not account for, or empty
	partitions bool   // the store is a collection, and some partition has a key
	unsure     bool   // own and partitions may be false only because the scan stopped at its limit
}

// findKeys scans the keyspace for the keys of a store whose manifest is missing.
func (s *Store) findKeys(ctx context.Context, m *Manifest) (foundKeys, error) {
	return s.searchKeys(ctx, m, wire.ScanOptions{}, foundKeys.both)
}

// sampleKeys is like findKeys for a collection that is probably new. It scans the whole keyspace only if a
// sample shows that the collection is not.
func (s *Store) sampleKeys(ctx context.Context, m *Manifest) (foundKeys, error) {
	found, err := s.searchKeys(ctx, m, wire.ScanOptions{Limit: sampleLimit}, foundKeys.both)
	if err != nil || !found.unsure || found.foreign != "" {
		return found, err
	}
	// The keys that initKeys creates declare that there is no shard, so it takes more than a sample.
	g := m.Current
	initializes := !s.Partitioned() && (g.Ranged() || s.capabilities.Init != nil)
	if initializes && !found.own && g.Shards() <= sampleLimit {
		found.unsure = false
		found.own, err = s.hasShard(ctx, g)
	}
	if err != nil || !found.own && !found.partitions {
		return found, err
	}
	return s.findKeys(ctx, m)
}

// hasShard asks for each of a generation's shards by name.
func (s *Store) hasShard(ctx context.Context, g *Generation) (bool, error) {
	for shards := range hashedPages(g) {
		present, err := s.existing(ctx, g, shards)
		if err != nil || len(present) > 0 {
			return len(present) > 0, err
		}
	}
	return false, nil
}

func (k foundKeys) both() bool { return k.own && k.foreign != "" }

// searchKeys scans until it has found enough, or the manifest of a partition.
func (s *Store) searchKeys(ctx context.Context, m *Manifest, o wire.ScanOptions, enough func(foundKeys) bool) (found foundKeys, err error) {
	var somePartition string // if s is a collection
	cut, err := s.Client.ScanWith(ctx, s.Name.Pattern(), o, func(key string) bool {
		partition, tag, leaf, ok := s.Name.Split(key)
		switch {
		case !ok || leaf == DirectoryLeaf:
		case partition != s.Name.Partition():
			found.partitions = s.Partitioned()
			if s.partition == nil && tag == keyspace.Meta {
				somePartition = partition
			}
		case tag == m.Current.Tag:
			found.own = true
		case tag != keyspace.Meta && !m.Knows(tag):
			found.foreign = key
		}
		return somePartition == "" && !enough(found)
	})
	found.unsure = cut
	if err != nil || somePartition == "" {
		return found, err
	}
	// One partition stands for all: it must have a layout that m describes.
	name := s.Name.In(somePartition)
	theirs, err := ReadManifest(ctx, s.Client, name)
	if theirs != nil && m.layoutIndex(theirs.Current.Layout) < 0 {
		found.foreign = name.Manifest()
	}
	return found, err
}

// checkAdoptable refuses to start a store over keys that its first manifest would not account for. A
// read-only program cannot write that manifest, so it refuses any shards.
func (s *Store) checkAdoptable(keys foundKeys) error {
	if keys.foreign != "" || keys.own && s.options.ReadOnly {
		return s.manifestMissing(keys.foreign)
	}
	return nil
}

// recoverLost returns the known manifest to write back, unless the keys show that it is out of date.
func (s *Store) recoverLost(ctx context.Context, known *Manifest) (*Manifest, error) {
	if s.options.ReadOnly {
		return known, nil
	}
	keys, err := s.searchKeys(ctx, known, wire.ScanOptions{}, func(k foundKeys) bool { return k.own })
	if err != nil {
		return nil, err
	}
	if !keys.own && keys.foreign != "" {
		return nil, s.manifestMissing(keys.foreign)
	}
	return known, nil
}

func (s *Store) manifestMissing(example string) error {
	if example != "" {
		example = ", such as " + example + ","
	}
	return fmt.Errorf("%w: there are shards%s but no %s; a running writer puts it back, as does a backup or "+
		"opening with the layout, capacity and storage that the store began with; or delete the shards",
		fault.ErrCorrupt, example, s.Name.Manifest())
}
