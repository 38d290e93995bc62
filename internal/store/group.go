package store

// group routes items, and returns apart those that g has no place for.
func (s *Store) group(op *Op, g *Generation, items []int) (batches []Batch, beyond []int) {
	if len(items) == 1 {
		shard, err := g.Shard(s.KeyType, op.Keys[items[0]])
		if err != nil {
			return nil, items
		}
		return []Batch{{Gen: g, Shard: shard, Key: s.Name.Shard(g.Tag, shard), Items: items}}, nil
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
		key := s.Name.Shard(g.Tag, run.shard)
		for rest := sorted[start:][:run.n]; len(rest) > 0; {
			n := min(len(rest), op.Limit)
			batches, rest = append(batches, Batch{Gen: g, Shard: run.shard, Key: key, Items: rest[:n:n]}), rest[n:]
		}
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
