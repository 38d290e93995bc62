package store

import (
	"cmp"
	"context"
	"fmt"
	"sync"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/wire"
)

// KeyUpkeep is the upkeep of a kind whose Redis keys only a scan of the keyspace finds. The store scans
// for all its partitions at once, and hands each batch to the engine of its partition.
type KeyUpkeep struct {
	// Inspect adds the figures of some keys to those given.
	Inspect func(context.Context, KeyBatch, *Stats) error
	// Tidy, if not nil, deletes the keys that belong to no entry.
	Tidy func(context.Context, KeyBatch) error
	// Dump hands over all the keys of each entry whose first key is among some.
	Dump func(context.Context, KeyBatch, DumpTo) error
}

// clearOwnKeys deletes the entries' first keys before their further ones, so that no entry is seen in part.
func (s *Store) clearOwnKeys(ctx context.Context) error {
	if s.capabilities.Keys.Tidy != nil { // Tidying needs the time, and comes after the first keys are gone.
		if err := s.CheckClock(ctx); err != nil {
			return err
		}
	}
	revived := map[*Store]int64{}
	return s.workOnKeys(ctx, func(scan *keyScan) error {
		err := scan.run(ctx, func(b KeyBatch) error {
			n, err := b.Store.deleteEntries(ctx, b)
			revived[b.Store] += n
			return err
		})
		if err == nil {
			err = scan.tidy(ctx)
		}
		for partition, n := range revived {
			if err == nil && n > 0 {
				err = scan.failed(partition, fmt.Errorf("%w: a connection broke, and %d deleted entries exist again: "+
					"they were written anew, or a failover undid their deletion; clear again", fault.ErrOutcomeUnknown, n))
			}
		}
		return err
	})
}

// deleteEntries deletes no entry a second time, since it may have been written anew. It returns how many
// of the recurring ones exist.
func (s *Store) deleteEntries(ctx context.Context, b KeyBatch) (revived int64, err error) {
	if err := s.Unlink(ctx, b.FirstKeys()); err != nil {
		return 0, err
	}
	var checks []*wire.Command
	for _, key := range firstKeys(b.recurring) {
		checks = append(checks, wire.Plain("exists", key))
	}
	err = s.Client.Do(ctx, checks...)
	for _, check := range checks {
		revived += check.Int()
	}
	return revived, err
}

func (s *Store) maintainOwnKeys(ctx context.Context) error {
	return s.workOnKeys(ctx, func(scan *keyScan) error { return scan.tidy(ctx) })
}

func (k *keyScan) tidy(ctx context.Context) error {
	if k.root.capabilities.Keys.Tidy == nil {
		return nil
	}
	return k.run(ctx, func(b KeyBatch) error { return b.Store.capabilities.Keys.Tidy(ctx, b) })
}

// workOnKeys treats the failures of partitions as [Store.workInTurns] does.
func (s *Store) workOnKeys(ctx context.Context, work func(*keyScan) error) error {
	var failures partitionFailures
	scan, err := s.newKeyScan(ctx, func(partition *Store, err error) error {
		if !s.Partitioned() {
			return err
		}
		failures.add(ctx, partition, ignoreExpiry(err))
		return failures.fatal
	})
	if err == nil {
		err = work(scan)
	}
	if !s.Partitioned() {
		return ignoreExpiry(err)
	}
	failures.fatal = err
	return failures.err()
}

// inspectOwnKeys adds the figures of every partition to stats.
func (s *Store) inspectOwnKeys(ctx context.Context, stats *Stats) error {
	scan, err := s.newKeyScan(ctx, func(_ *Store, err error) error { return err })
	if err != nil {
		return err
	}
	for _, b := range scan.batches {
		b.describe(stats)
	}
	return scan.run(ctx, func(b KeyBatch) error { return b.Store.capabilities.Keys.Inspect(ctx, b, stats) })
}

// describe adds the figures that need no key.
func (b *KeyBatch) describe(stats *Stats) {
	if b.Store.partition != nil {
		stats.Partitions++
	}
	version := b.Store.LayoutOf(b.Generation).Version
	stats.Version = min(cmp.Or(stats.Version, version), version)
}

// StatsOfEach returns a function that is like [Store.Stats] for any store that [Store.ForEachPartition]
// gives. Where figures need a scan of the keyspace, its first call makes one for all the partitions.
func (s *Store) StatsOfEach(ctx context.Context) func(*Store) (Stats, error) {
	figures := map[string]*Stats{}
	failures := map[string]error{}
	inspectAll := sync.OnceValue(func() error {
		if s.capabilities.Keys == nil {
			return nil
		}
		scan, err := s.newKeyScan(ctx, func(partition *Store, err error) error {
			failures[partition.Name.Partition()] = err
			if wire.Unavailable(err) {
				return err
			}
			return ctx.Err()
		})
		if err != nil {
			return err
		}
		for partition, b := range scan.batches {
			figures[partition] = &Stats{}
			b.describe(figures[partition])
		}
		return scan.run(ctx, func(b KeyBatch) error {
			return b.Store.capabilities.Keys.Inspect(ctx, b, figures[b.Store.Name.Partition()])
		})
	})
	return func(partition *Store) (Stats, error) {
		if err := inspectAll(); err != nil {
			return Stats{}, err
		}
		name := partition.Name.Partition()
		switch {
		case failures[name] != nil:
			return Stats{}, failures[name]
		case figures[name] != nil:
			return *figures[name], nil
		}
		return partition.Stats(ctx)
	}
}
