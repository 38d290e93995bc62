package shard

import (
	"slices"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/store"
)

// A sequence is written in chunks, each large enough to give every shard several entries in one
// command. The bounds keep the two that are held, with their bookkeeping, under about 100 MiB.
const (
	minChunk     = 32 << 10
	maxChunk     = 512 << 10
	bytesPerItem = 32

	// A run needs no bookkeeping, so it can have more entries. One of longRun entries is worth a round trip of its own.
	maxRun  = 128 << 10
	longRun = 4 << 10
)

// chunk is encoded entries, and what became of them. It either lists its keys, or is a run: the records of consecutive
// ids of an array.
type chunk struct {
	buffer   []byte
	failures store.Failures

	keys []keytype.Key
	ends []int // of their records in buffer
	text int   // bytes of the keys

	firstID   uint64
	runLength int
}

func (c *chunk) len() int { return len(c.keys) + c.runLength }

// continuesRun reports whether the chunk can be a run with one more id.
func (c *chunk) continuesRun(id uint64) bool {
	return len(c.keys) == 0 && (c.runLength == 0 || id == c.firstID+uint64(c.runLength))
}

// addToRun is like [chunk.add] for an id that continues the run.
func (c *chunk) addToRun(id uint64, buffer []byte) (full bool) {
	c.firstID = id - uint64(c.runLength)
	c.runLength++
	c.buffer = buffer
	return c.runLength == maxRun || len(buffer) >= minChunk*bytesPerItem
}

// listKeys turns a run into a chunk that lists its keys.
func (c *chunk) listKeys() {
	for i := range c.runLength {
		c.keys = append(c.keys, keytype.Key{Int: c.firstID + uint64(i)})
		c.ends = append(c.ends, (i+1)*(len(c.buffer)/c.runLength))
	}
	c.runLength = 0
}

// add takes a key and the buffer with its record appended. It reports whether the chunk is full, given a limit on
// its entries.
func (c *chunk) add(key keytype.Key, buffer []byte, limit int) (full bool) {
	c.listKeys()
	if n := len(c.keys); n == cap(c.keys) { // Append would copy a large chunk five times over.
		more := min(15*n, max(1, limit-n))
		c.keys = slices.Grow(c.keys, more)
		c.ends = slices.Grow(c.ends, more)
	}
	c.keys = append(c.keys, key)
	c.ends = append(c.ends, len(buffer))
	c.buffer = buffer
	c.text += len(key.Text)
	return len(c.keys) >= limit || len(c.buffer)+c.text >= limit*bytesPerItem
}

// records cuts the buffer up, into room that it may reuse.
func (c *chunk) records(room [][]byte) [][]byte {
	room = slices.Grow(room[:0], len(c.ends))
	start := 0
	for _, end := range c.ends {
		room = append(room, c.buffer[start:end:end])
		start = end
	}
	return room
}

// empty keeps the chunk's memory for its next entries.
func (c *chunk) empty() { *c = chunk{keys: c.keys[:0], ends: c.ends[:0], buffer: c.buffer[:0]} }
