package store

// group routes items, and returns apart those that g has no place for.
func (s *Store) group(op *Op, g *Generation, items []int) (batches []Batch, beyond []int) {
	if len(items) == 1 {
		shard, err := g.Shard(s.KeyType, op.Keys[items[0]])
		if err != nil {
			return nil, items
		}
		return []Batch{{Gen: g, Shard: shard, Items: items}}, nil
	}
	if g.Ranged() {
		if batches = s.cut(op, g, items); batches != nil {
			return batches, nil
		}
	}
	// A counting sort: each item's run is found, then the runs' sizes become their places.
	runs, home := newRuns(min(uint64(len(items)), g.Shards())), make([]int32, len(items))
	for i, item := range items {
		if shard, err := g.Shard(s.KeyType, op.Keys[item]); err != nil {
			beyond, home[i] = append(beyond, item), -1
		} else {
			home[i] = runs.count(shard)
		}
	}
	sorted, start := make([]int, len(items)), int32(0)
	batches = make([]Batch, 0, len(runs.list))
	for i, run := range runs.list {
		batches = appendBatches(batches, op, g, run.shard, sorted[start:][:run.n])
		runs.list[i].n, start = start, start+run.n
	}
	for i, item := range items {
		if home[i] >= 0 {
			run := &runs.list[home[i]]
			sorted[run.n] = item
			run.n++
		}
	}
	return batches, beyond
}

// cut groups ids that come in long runs for one shard, as a bulk load's do, and returns nil for any others.
func (s *Store) cut(op *Op, g *Generation, items []int) (batches []Batch) {
	const longRun = 256
	for runs, all := 0, len(items); len(items) > 0; runs++ {
		shard, err := g.Shard(s.KeyType, op.Keys[items[0]])
		if err != nil || runs > 2+(all-len(items))/longRun {
			return nil
		}
		n, stretch := 1, g.Range(shard)
		for n < len(items) && stretch.Contains(op.Keys[items[n]].Int) {
			n++
		}
		batches, items = appendBatches(batches, op, g, shard, items[:n]), items[n:]
	}
	return batches
}

// appendBatches appends the items of one shard, in as many batches as the limit calls for.
func appendBatches(batches []Batch, op *Op, g *Generation, shard uint64, items []int) []Batch {
	for len(items) > 0 {
		n := min(len(items), op.Limit)
		batches, items = append(batches, Batch{Gen: g, Shard: shard, Items: items[:n:n]}), items[n:]
	}
	return batches
}

// runs counts items by shard, in the order in which the shards are met. It uses open addressing,
// since a Go map would be most of the cost of routing a large batch.
type runs struct {
	list  []run
	slots []int32 // one more than an index of list
}

type run struct {
	shard uint64
	n     int32
}

func newRuns(most uint64) runs {
	size := uint64(1)
	for size < 2*most {
		size *= 2
	}
	return runs{list: make([]run, 0, min(most, 16<<10)), slots: make([]int32, size)}
}

// count adds an item to its shard's run, and returns the run's index.
func (r *runs) count(shard uint64) int32 {
	mask := uint64(len(r.slots) - 1)
	slot := shard * 0x9e3779b97f4a7c15 >> 32 & mask
	for r.slots[slot] != 0 && r.list[r.slots[slot]-1].shard != shard {
		slot = (slot + 1) & mask
	}
	if r.slots[slot] == 0 {
		r.list = append(r.list, run{shard: shard})
		r.slots[slot] = int32(len(r.list))
	}
	r.list[r.slots[slot]-1].n++
	return r.slots[slot] - 1
}
