package cache

import "sync/atomic"

// counts are of the keys that were looked up.
type counts struct{ hits, misses atomic.Int64 }

func (c *counts) add(hits, misses int) {
	c.hits.Add(int64(hits))
	c.misses.Add(int64(misses))
}

// hasMuchToReport tells a lookup to take the counts along, for a program that seldom writes.
func (c *Cache) hasMuchToReport() bool {
	const many = 64
	return c.counted.hits.Load()-c.reported.hits.Load()+c.counted.misses.Load()-c.reported.misses.Load() >= many
}

// unreported returns the hits and misses since it was last called. A write takes them along to its shard's marker, so that
// the counts of all programs can be added up, and most hits need write nothing.
func (c *Cache) unreported() (hits, misses int64) {
	return catchUp(&c.reported.hits, c.counted.hits.Load()), catchUp(&c.reported.misses, c.counted.misses.Load())
}

// catchUp raises a count to another, and returns by how much.
func catchUp(count *atomic.Int64, to int64) int64 {
	from := count.Load()
	if from >= to || !count.CompareAndSwap(from, to) {
		return 0
	}
	return to - from
}
