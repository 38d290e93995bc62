package store

import "github.com/shardgen/shardgen/internal/format/keytype"

// GroupByShard returns one batch, without its key, for each shard of g that some items go to. It returns apart
// the items that g has no place for.
func (s *Store) GroupByShard(g *Generation, keys []keytype.Key, items []int) (batches []Batch, unplaced []int) {
	return s.groupScattered(&Op{Keys: keys, Limit: len(items)}, g, items)
}

// Group returns batches of at most limit items, with their keys. It returns apart the items that g has no place for.
func (s *Store) Group(g *Generation, keys []keytype.Key, items []int, limit int) (batches []Batch, unplaced []int) {
	batches, unplaced = s.group(&Op{Keys: keys, Limit: limit}, g, items)
	s.nameShards(batches)
	return batches, unplaced
}

// group routes items to batches. It returns apart the items that g has no place for.
func (s *Store) group(op *Op, g *Generation, items []int) (batches []Batch, unplaced []int) {
	if len(items) == 1 {
		shard, err := g.Shard(s.KeyType, op.Keys[items[0]])
		if err != nil {
			return nil, items
		}
		return append(op.roomForBatch(), Batch{Gen: g, Shard: shard, Items: items}), nil
	}
	if g.Ranged() {
		if batches := s.groupRuns(op, g, items); batches != nil {
			return batches, nil
		}
	}
	return s.groupScattered(op, g, items)
}

// groupRuns groups ids that come in long runs for one shard, as a bulk load's do. It returns nil for
// any others.
func (s *Store) groupRuns(op *Op, g *Generation, items []int) (batches []Batch) {
	const longRun = 256
	total := len(items)
	for runs := 0; len(items) > 0; runs++ {
		shard, err := g.Shard(s.KeyType, op.Keys[items[0]])
		grouped := total - len(items)
		if err != nil || runs > 2+grouped/longRun {
			return nil
		}
		ids := g.Range(shard)
		n := 1
		for n < len(items) && ids.Contains(op.Keys[items[n]].Int) {
			n++
		}
		batches = appendBatches(batches, op, g, shard, items[:n])
		items = items[n:]
	}
	return batches
}

// groupScattered groups any items, by a counting sort.
func (s *Store) groupScattered(op *Op, g *Generation, items []int) (batches []Batch, unplaced []int) {
	const noGroup = -1

	// Count the items of each shard.
	counter := newShardCounter(min(uint64(len(items)), g.Shards()))
	groupOf := make([]int32, len(items))
	for i, item := range items {
		shard, err := g.Shard(s.KeyType, op.Keys[item])
		if err != nil {
			unplaced = append(unplaced, item)
			groupOf[i] = noGroup
			continue
		}
		groupOf[i] = counter.add(shard)
	}

	// Give each shard its part of one list.
	sorted := make([]int, len(items))
	batches = make([]Batch, 0, len(counter.groups)+len(items)/max(1, op.limit(g)))
	start := int32(0)
	for i := range counter.groups {
		group := &counter.groups[i]
		batches = appendBatches(batches, op, g, group.shard, sorted[start:][:group.count])
		group.next = start
		start += group.count
	}

	// Fill the list in.
	for i, item := range items {
		if groupOf[i] != noGroup {
			group := &counter.groups[groupOf[i]]
			sorted[group.next] = item
			group.next++
		}
	}
	return batches, unplaced
}

// appendBatches appends the items of one shard, in as many batches as the limit calls for.
func appendBatches(batches []Batch, op *Op, g *Generation, shard uint64, items []int) []Batch {
	limit := op.limit(g)
	for len(items) > 0 {
		n := min(len(items), limit)
		batches = append(batches, Batch{Gen: g, Shard: shard, Items: items[:n:n]})
		items = items[n:]
	}
	return batches
}

// shardCounter counts items by shard, in the order in which the shards are met. It uses open
// addressing, since a Go map would be most of the cost of routing a large batch.
type shardCounter struct {
	groups []shardGroup
	slots  []int32 // one more than an index of groups, or 0 for a free slot
}

type shardGroup struct {
	shard uint64
	count int32
	next  int32 // where its next item goes in the sorted list
}

func newShardCounter(maxShards uint64) shardCounter {
	size := uint64(1)
	for size < 2*maxShards {
		size *= 2
	}
	return shardCounter{groups: make([]shardGroup, 0, min(maxShards, 16<<10)), slots: make([]int32, size)}
}

// add counts an item of a shard, and returns the index of the shard's group.
func (c *shardCounter) add(shard uint64) int32 {
	mask := uint64(len(c.slots) - 1)
	slot := shard * 0x9e3779b97f4a7c15 >> 32 & mask
	for c.slots[slot] != 0 && c.groups[c.slots[slot]-1].shard != shard {
		slot = (slot + 1) & mask
	}
	if c.slots[slot] == 0 {
		c.groups = append(c.groups, shardGroup{shard: shard})
		c.slots[slot] = int32(len(c.groups))
	}
	index := c.slots[slot] - 1
	c.groups[index].count++
	return index
}
