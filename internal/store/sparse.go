package store

import (
	"context"
	"time"

	"github.com/shardgen/shardgen/internal/wire"
)

// A move guards each absent hashed shard with a key, so that a client with an old view can neither create
// the shard nor take it for empty. In a sparse store those keys would take far more memory than the data
// does. There the mover waits until the old views have expired, and then skips the absent shards.

const (
	// sampledShards is how many shards are looked at to judge a generation.
	sampledShards = 256

	// A store may always have minSpareKeys keys that hold no entry, and spareKeysPerShard more for each
	// shard that holds some.
	minSpareKeys      = 16
	spareKeysPerShard = 2

	// A collection may also have one such key for each waitPerSpareKey that they save a mover, up to
	// maxSpareKeys, which take about 3 MB. They may take about an eighth of what is free under maxmemory.
	waitPerSpareKey      = 2 * time.Millisecond
	maxSpareKeys         = 15_000
	freeBytesPerSpareKey = 8 * 200

	// maxWaits stops programs that keep rewriting the manifest's settings from holding a move up for good.
	maxWaits = 3
)

// oldViewsLast is how long after a move's announcement an absent old shard still needs a guard.
//
// A client with an old view may create a shard and write to it for as long as it trusts a reply. In a
// Clear that does no harm, provided that the write began before the Clear ended, since the Clear may
// delete it. So there it is enough that no operation can begin by an old view.
func (v *View) oldViewsLast() time.Duration {
	if v.Current.Cleared {
		return v.freshFor()
	}
	return v.trustedFor()
}

// outwaitOldViews waits until absent shards can be skipped, if the store is sparse.
//
// If the manifest is written meanwhile, a failover may have lost the announcement for a time, in which
// clients took old views afresh. So the wait then starts again, though not for ever.
func (m *mover) outwaitOldViews(ctx context.Context) error {
	sparse, err := m.sparse(ctx)
	if err != nil || !sparse {
		return err
	}
	before := m.view
	for range maxWaits {
		after, err := m.waitFrom(ctx, before.firstSeen)
		if err != nil {
			return err
		}
		if after.Stamp == before.Stamp {
			break
		}
		before = after
	}
	m.skipsAbsent = true
	m.began = time.Now()
	return nil
}

// waitFrom waits until the views from before a given time have expired, and returns the view after that.
func (m *mover) waitFrom(ctx context.Context, announced time.Time) (*View, error) {
	wait := time.Until(announced.Add(m.view.oldViewsLast()))
	if wait > 0 {
		m.options.report(Progress{Partition: m.store.Name.Partition(), Wait: wait})
	}
	if err := m.options.sleep(ctx, wait); err != nil {
		return nil, err
	}
	v, err := m.store.Refresh(ctx)
	if err == nil && !v.routesLike(m.view) {
		return nil, errStale
	}
	return v, err
}

// sparse reports whether guards for the absent old shards would be too many.
func (m *mover) sparse(ctx context.Context) (bool, error) {
	from := m.view.From
	switch {
	case from.Ranged() || from.Shards() <= minSpareKeys:
		return false, nil
	case from.Tag == m.options.dropsEmptyOf:
		return true, nil
	}
	sample := hashedShards(from, everywhere, sampledShards)
	present, err := m.store.existing(ctx, from, sample)
	if err != nil {
		return false, err
	}
	used := from.Shards() / uint64(len(sample)) * uint64(len(present))
	return m.store.tooManySpareKeys(ctx, from.Shards()-used, used, m.view.oldViewsLast())
}

// tooManySpareKeys reports whether it is worth a wait to do without some keys that hold no entry, in a
// store where so many shards are used. The partitions of a collection share one allowance.
func (s *Store) tooManySpareKeys(ctx context.Context, spare, used uint64, wait time.Duration) (bool, error) {
	own := minSpareKeys + spareKeysPerShard*used
	if spare <= own {
		return false, nil
	}
	members := wire.Plain("zcard", s.indexKey())
	free := freeMemoryScript.On(s.Name.Manifest())
	if err := s.Client.Do(ctx, members, free); err != nil {
		return false, err
	}
	shared := min(int64(wait/waitPerSpareKey), maxSpareKeys)
	if !free.Nil() {
		shared = min(shared, max(0, free.Int())/freeBytesPerSpareKey)
	}
	partitions := max(1, members.Int()-1) // One member is indexComplete.
	return spare > own+uint64(shared/partitions), nil
}

// withoutAbsent drops the absent ones of some old shards, if the mover skips those.
func (m *mover) withoutAbsent(ctx context.Context, old []uint64) ([]uint64, error) {
	if !m.skipsAbsent {
		return old, nil
	}
	from := m.view.From
	present, err := m.store.existing(ctx, from, old)
	if err != nil || from.Tag != m.options.dropsEmptyOf {
		return present, err
	}
	return m.store.deleteEmpty(ctx, from, present)
}
