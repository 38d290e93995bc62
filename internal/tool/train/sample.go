package train

import (
	"bytes"
	"maps"
	"math"
	"slices"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/runtime/layout"
)

// These bound the memory and the time of learning.
const (
	maxEntries = 100_000
	maxBytes   = 8 << 20
)

// A Sample is some of a collection's entries, picked evenly from any number of them. It keeps those whose keys have
// the lowest hashes. Of a key that repeats, the last entry counts.
type Sample struct {
	keyType keytype.Type
	fixed   int // the bytes at the start of a record that no codebook shortens

	kept    map[uint64][]byte // the variable part of each record, by the hash of its key
	bytes   int
	highest uint64 // of the hashes that may still be kept
	offered struct{ entries, bytes int }
}

// NewSample starts an empty sample of entries that have some layout.
func NewSample(l *layout.Layout) *Sample {
	return &Sample{keyType: route.KeyTypeOf(l), fixed: l.Value.Size(), kept: map[uint64][]byte{}, highest: math.MaxUint64}
}

// Add offers an entry. One key counts as one entry in all partitions, since it may well stand for one person.
func (s *Sample) Add(e store.Entry) {
	text := e.Value[s.fixed:]
	s.offered.entries++
	s.offered.bytes += len(text)
	hash := route.Digest(s.keyType, e.Key)
	if hash > s.highest {
		return
	}
	s.bytes += len(text) - len(s.kept[hash])
	s.kept[hash] = bytes.Clone(text)
	if len(s.kept) > 2*maxEntries || s.bytes > 2*maxBytes {
		s.trim()
	}
}

// hasShare reports whether the sample has been offered some share of what it can keep.
func (s *Sample) hasShare(share float64) bool {
	return float64(s.offered.entries) >= share*maxEntries || float64(s.offered.bytes) >= share*maxBytes
}

// trim drops the entries that are past the limits, and returns the hashes of the others in order.
func (s *Sample) trim() []uint64 {
	hashes := slices.Sorted(maps.Keys(s.kept))
	for len(hashes) > maxEntries || s.bytes > maxBytes {
		last := hashes[len(hashes)-1]
		hashes = hashes[:len(hashes)-1]
		s.bytes -= len(s.kept[last])
		delete(s.kept, last)
		s.highest = last - 1
	}
	return hashes
}

// texts returns the variable parts of the kept records, in an order that has nothing to do with their content.
func (s *Sample) texts() (texts [][]byte) {
	for _, hash := range s.trim() {
		texts = append(texts, s.kept[hash])
	}
	return texts
}
