package store

import (
	"context"
	"fmt"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/format/keyspace"
)

// lostKeysLimit bounds the scan for shards that have lost their manifest to about a second a master.
const lostKeysLimit = 1_000_000

// foundKeys is what a scan found of a store's keys, judged by some manifest.
type foundKeys struct {
	own     bool   // the manifest's current generation has shards
	foreign string // a key that the manifest does not account for, or empty
}

// findKeys samples the keyspace for the keys of a store whose manifest is missing or in doubt.
func (s *Store) findKeys(ctx context.Context, m *Manifest) (found foundKeys, err error) {
	var somePartition string // if s is a collection
	err = s.Client.ScanUpTo(ctx, s.Name.Pattern(), lostKeysLimit, func(key string) bool {
		partition, tag, leaf, ok := s.Name.Split(key)
		switch {
		case !ok || leaf == DirectoryLeaf:
		case partition != s.Name.Partition():
			if s.partition == nil && tag == keyspace.Meta {
				somePartition = partition
			}
		case tag == m.Current.Tag:
			found.own = true
		case tag != keyspace.Meta && !m.Knows(tag):
			found.foreign = key
		}
		seenEnough := somePartition != "" || found.own && found.foreign != ""
		return !seenEnough
	})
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
	keys, err := s.findKeys(ctx, known)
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
		"opening with the layout and capacity that the store began with; or delete the shards",
		fault.ErrCorrupt, example, s.Name.Manifest())
}
