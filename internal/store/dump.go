package store

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/format/keyspace"
	"github.com/shardgen/shardgen/internal/wire"
)

// A dump is the Redis keys that a store at rest would need to hold a collection's entries. It has no trace of a
// move, no expired entry and no empty shard. So a restore knows nothing of kinds, and only creates those keys.

// A DumpedKey is a Redis key of a dump. A ZSET may come in several, each with some of its members.
type DumpedKey struct {
	Name     string
	Type     string   // as the TYPE command names it
	Deadline int64    // when it expires, in Unix milliseconds, or 0
	Content  []string // as the type's command takes it: a ZSET has each member after its score

	Entries int64 // that it holds; a restore has no need of this
}

// DumpTo takes the keys of a dump. Its error ends the dump.
type DumpTo func(DumpedKey) error

// Dumped is what a dump holds.
type Dumped struct {
	Entries    int64
	Partitions int64
}

// ErrChangedDuringDump means that a dump's keys would not fit together.
var ErrChangedDuringDump = errors.New("the collection was migrated, enlarged, dropped or lost during the dump")

// A dumper is a dump in progress.
type dumper struct {
	root *Store
	to   DumpTo
	Dumped

	current  *Generation // of the collection itself, unless it is partitioned
	oldest   string      // the oldest layout that any store is in
	features []string    // that the stores need
}

// Dump hands the keys of a whole collection to a function, and last of all the collection's manifest. It only
// reads. Each entry is as it was at some moment during the call.
func (s *Store) Dump(ctx context.Context, to DumpTo) (Dumped, error) {
	if s.traits.Evicts {
		return Dumped{}, fmt.Errorf("%s is a cache, and a restored cache would serve values that have since been deleted; "+
			"let it fill again instead: %w", s.Name, errors.ErrUnsupported)
	}
	before, err := s.readManifest(ctx)
	if err != nil {
		return Dumped{}, err
	}
	if before == nil {
		return Dumped{}, ErrChangedDuringDump
	}
	d := &dumper{root: s, to: to, oldest: s.LayoutID}
	if s.capabilities.Keys != nil {
		err = d.dumpOwnKeys(ctx)
	} else {
		err = s.ForEachPartition(ctx, func(s *Store) error { return d.dumpStore(ctx, s) })
	}
	if err != nil && !errors.Is(err, fault.ErrLayoutMismatch) {
		return Dumped{}, err
	}

	// The manifest is read last, since it must name every label and field that the entries have.
	after, changed := s.manifestAfterDump(ctx, before)
	if err := cmp.Or(changed, err); err != nil {
		return Dumped{}, err
	}
	return d.Dumped, d.dumpCollection(after)
}

// manifestAfterDump returns the stored manifest, unless the shards that a dump found absent may have been dropped or lost.
func (s *Store) manifestAfterDump(ctx context.Context, before *Manifest) (*Manifest, error) {
	dropping := wire.Plain("exists", DroppingKey(s.Name))
	if err := s.Client.Do(ctx, dropping); err != nil {
		return nil, err
	}
	after, err := s.readManifest(ctx)
	switch {
	case err != nil:
		return nil, err
	case dropping.Int() == 1, after == nil, after.Store != before.Store, after.Current.Layout != s.LayoutID, after.isCopyOf(before):
		return nil, ErrChangedDuringDump
	}
	return after, nil
}

// isCopyOf reports whether m is an earlier manifest that was written again with no change. Only a client that finds the
// manifest lost does that.
func (m *Manifest) isCopyOf(earlier *Manifest) bool {
	same := m.clone()
	same.Stamp = earlier.Stamp
	same.Revision = earlier.Revision
	a, _ := same.encode() // Neither can fail, since both have been parsed.
	b, _ := earlier.encode()
	return m.Stamp != earlier.Stamp && bytes.Equal(a, b)
}

// DroppingKey names the STRING that exists while a collection is being dropped, whose manifest goes last.
func DroppingKey(collection keyspace.Name) string { return collection.Key(keyspace.Meta, "dropping") }

func (d *dumper) add(key DumpedKey) error {
	d.Entries += key.Entries
	return d.to(key)
}

// dumpStore dumps a partition, or a collection that has none.
func (d *dumper) dumpStore(ctx context.Context, s *Store) error {
	v, err := s.Refresh(ctx)
	if err != nil || v.Absent() {
		return err
	}
	if err := d.beginStore(s, v.Manifest); err != nil {
		return err
	}
	if s.capabilities.Dump != nil {
		return s.capabilities.Dump(ctx, v.Current, d.add)
	}
	return d.dumpShards(ctx, s, v.Manifest)
}

// dumpOwnKeys dumps every partition in one scan of the keyspace.
func (d *dumper) dumpOwnKeys(ctx context.Context) error {
	scan, err := d.root.newKeyScan(ctx, func(_ *Store, err error) error { return err })
	if err != nil {
		return err
	}
	for _, partition := range slices.Sorted(maps.Keys(scan.batches)) {
		s := scan.batches[partition].Store
		if err := d.beginStore(s, s.view.Load().Manifest); err != nil {
			return err
		}
	}
	scan.mayRepeat = true // A restore keeps the first copy of a key.
	return scan.run(ctx, func(b KeyBatch) error { return b.Store.capabilities.Keys.Dump(ctx, b, d.add) })
}

// beginStore notes what a store needs of the collection's manifest. For a partition it dumps the manifest, and the
// member of the index.
func (d *dumper) beginStore(s *Store, m *Manifest) error {
	g := m.Current
	d.features = append(d.features, s.featuresOf(g)...)
	slices.Sort(d.features)
	d.features = slices.Compact(d.features)
	if s.Chain.Before(g.Layout, d.oldest) {
		d.oldest = g.Layout
	}
	if s.partition == nil {
		d.current = g
		return nil
	}
	d.Partitions++
	if err := d.dumpManifest(s, m.atRest(s.featuresOf(g))); err != nil {
		return err
	}
	return d.dumpIndexMember(s.Name.Partition(), g.Deadline)
}

func (d *dumper) dumpIndexMember(name string, deadline int64) error {
	return d.add(DumpedKey{Name: d.root.indexKey(), Type: RedisZSet, Content: []string{strconv.FormatInt(deadline, 10), name}})
}
