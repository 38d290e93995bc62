package store

import (
	"context"
	"maps"
	"slices"
)

// An old shard may be buried only once all its successors exist. If most of those would be empty, the
// mover creates only the others, and the old shard stays frozen until the sweep. A client that finds a
// successor absent then looks in the frozen shard, and rightly finds no entry there either.

// minWideSplit is the least gain in shard bits for which a mover counts the successors that get entries.
const minWideSplit = 3

// chooseSuccessors decides about some old shards, which have been frozen. It returns the new shards to
// create, and the old shards that can be buried afterwards.
func (m *mover) chooseSuccessors(old []uint64, frozen oldShards) (successors, toBury []uint64, err error) {
	sections := frozen.byShard()
	for _, shard := range old {
		if sections[shard] == nil { // It is a tombstone already, or has no content.
			if frozen.buried[shard] {
				toBury = append(toBury, shard)
			}
			continue
		}
		filled, few, err := m.fewSuccessors(sections[shard])
		if err != nil {
			return nil, nil, err
		}
		if few {
			successors = append(successors, filled...)
		} else {
			toBury = append(toBury, shard)
		}
	}
	return append(successors, m.view.successorsOf(toBury)...), toBury, nil
}

// fewSuccessors reports whether most of an old shard's successors get no entry from it. If so, it also
// returns the others.
func (m *mover) fewSuccessors(section *Section) (filled []uint64, few bool, err error) {
	to := m.view.Current
	gain := to.Bits - section.Gen.Bits
	if gain < minWideSplit {
		return nil, false, nil
	}
	found := map[uint64]bool{}
	err = m.store.FormOf(section.Gen).Decode(section, func(e Entry) bool {
		shard, _ := to.Shard(m.store.KeyType, e.Key) // Every key that a hashed store holds has a shard.
		found[shard] = true
		return true
	})
	if err != nil || 1<<gain <= (1+spareKeysPerShard)*len(found) {
		return nil, false, err
	}
	return slices.Sorted(maps.Keys(found)), true, nil
}

// mayStayFrozen reports whether a move can end with some old shards frozen: whether each has few
// successors that get entries, and those exist.
func (m *mover) mayStayFrozen(ctx context.Context, old []uint64) (bool, error) {
	frozen, err := m.store.peek(ctx, m.view, old)
	if err != nil {
		return false, err
	}
	var needed []uint64
	for _, section := range frozen.sections {
		filled, few, err := m.fewSuccessors(section)
		if err != nil || !few {
			return false, err
		}
		needed = append(needed, filled...)
	}
	present, err := m.store.existing(ctx, m.view.Current, needed)
	return len(present) == len(needed), err
}
