package plan

import (
	"github.com/shardgen/shardgen/internal/engine/buckets"
)

// markerBytes is about the length of a bucket shard's last element: a count, a colon and a stamp.
const markerBytes = 12

// A quicklist is a bucket shard as Redis 7.0 keeps it: a chain of nodes, each a listpack of some elements.
// RPUSH starts another node when the last would pass nodeLimit. LSET never does, however long the element.
type quicklist struct {
	lengths []float64 // of each element
	cuts    []int     // the index of the first element of each node but the first
	last    float64   // the bytes of the last node's elements when the batch began
}

// newQuicklist returns an empty shard.
func newQuicklist(buckets int) *quicklist {
	q := &quicklist{lengths: make([]float64, buckets+1)}
	q.lengths[buckets] = markerBytes
	q.endBatch(false)
	return q
}

// grow adds an entry to a bucket.
func (q *quicklist) grow(bucket int, bytes float64) {
	q.lengths[bucket] = max(q.lengths[bucket], buckets.CheckBytes) + bytes
}

// endBatch ends a batch that was written by bucket, or that replaced the shard. A replacement pushes the
// new elements behind the old ones, which it then trims off.
func (q *quicklist) endBatch(replaced bool) {
	if replaced {
		q.cuts = q.pushedAfter(q.last)
	}
	start := 0
	if len(q.cuts) > 0 {
		start = q.cuts[len(q.cuts)-1]
	}
	q.last = packedAll(q.lengths[start:])
}

// pushedAfter returns the cuts that RPUSH makes when it starts in a node that holds some bytes.
func (q *quicklist) pushedAfter(held float64) (cuts []int) {
	const assumedOverhead = 8 // of the element that is pushed
	for i, length := range q.lengths {
		if held > 0 && listpackBytes+held+length+assumedOverhead > nodeLimit {
			held = 0
			if i > 0 {
				cuts = append(cuts, i)
			}
		}
		held += packedText(int(length))
	}
	return cuts
}

// size is the memory that the elements take with some cuts.
func (q *quicklist) size(cuts []int) float64 {
	total := float64(objectBytes + quicklistBytes)
	start := 0
	for _, end := range cuts {
		total += nodeValue(packedAll(q.lengths[start:end]))
		start = end
	}
	return total + nodeValue(packedAll(q.lengths[start:]))
}

func packedAll(lengths []float64) (total float64) {
	for _, length := range lengths {
		total += packedText(int(length))
	}
	return total
}
