package route

import (
	"github.com/cespare/xxhash/v2"

	"github.com/shardgen/shardgen/internal/format/keytype"
)

// FirstOfEach returns, in order, the index of each key's first occurrence.
func FirstOfEach(keys []keytype.Key) []int { return distinct(keys, keepFirst) }

// LastOfEach returns, in order, the index of each key's last occurrence.
func LastOfEach(keys []keytype.Key) []int { return distinct(keys, keepLast) }

// occurrence is the one to keep of a key that repeats.
type occurrence int

const (
	keepFirst occurrence = iota
	keepLast
)

func distinct(keys []keytype.Key, keep occurrence) []int {
	items := make([]int, 0, len(keys))
	if ascending(keys) {
		for i := range keys {
			items = append(items, i)
		}
		return items
	}
	// Open addressing over indexes: a Go map of keys costs a large batch several times as much.
	size := 1
	for size < 2*len(keys) {
		size *= 2
	}
	table := make([]int32, size) // one more than an index of keys, or 0 for a free slot
	dropped := make([]bool, len(keys))
	for i, key := range keys {
		slot := int(tableHash(key)) & (size - 1)
		for table[slot] != 0 && keys[table[slot]-1] != key {
			slot = (slot + 1) & (size - 1)
		}
		switch {
		case table[slot] == 0:
			table[slot] = int32(i + 1)
		case keep == keepFirst:
			dropped[i] = true
		default:
			dropped[table[slot]-1] = true
			table[slot] = int32(i + 1)
		}
	}
	for i := range keys {
		if !dropped[i] {
			items = append(items, i)
		}
	}
	return items
}

func ascending(keys []keytype.Key) bool {
	for i := 1; i < len(keys); i++ {
		if keys[i].Int <= keys[i-1].Int {
			return false
		}
	}
	return true
}

// tableHash is a well-mixed hash for tables in memory.
func tableHash(key keytype.Key) uint64 {
	if key.Text != "" {
		return xxhash.Sum64String(key.Text)
	}
	return mix(key.Int)
}
