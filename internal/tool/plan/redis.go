package plan

import (
	"math"
	"math/bits"
	"strconv"

	"github.com/shardgen/shardgen/internal/format/route"
)

// This file is the model of Redis 7.0, on 64 bits, with jemalloc and stock settings. Sizes are in
// bytes, and are floats because most are means.

const (
	compactEntries = route.CompactEntries // the most that a HASH or a SET holds in its compact encoding
	compactMembers = 128                  // the same for a ZSET

	longestNumber = 20 // the characters of an int64

	objectBytes    = 16
	dictBytes      = 64
	dictEntryBytes = 32
	listpackBytes  = 7 // its header and its end
	intsetBytes    = 8

	skiplistBytes     = 16 + 32 + 640 // the ZSET, its list and the list's head
	skiplistNodeBytes = 160.0 / 3     // the mean over a node's random height

	quicklistBytes = 48 // and as much for each node
	nodeLimit      = 8 << 10
)

// allocated rounds a request up to jemalloc's size class: there are four to each doubling.
func allocated(n float64) float64 {
	if n <= 8 {
		return 8
	}
	step := max(16, math.Exp2(math.Ceil(math.Log2(n))-3))
	return math.Ceil(n/step) * step
}

// text is a string of n bytes, with its header and its NUL.
func text(n float64) float64 {
	switch {
	case n < 1<<5:
		return allocated(n + 2)
	case n < 1<<8:
		return allocated(n + 4)
	case n < 1<<16:
		return allocated(n + 6)
	}
	return allocated(n + 10)
}

func textOf[T string | []byte](s T) float64 { return text(float64(len(s))) }

// integer reports whether Redis would store s as a number.
func integer[T string | []byte](s T) (int64, bool) {
	if len(s) == 0 || len(s) > longestNumber || s[0] != '-' && (s[0] < '0' || s[0] > '9') {
		return 0, false
	}
	n, err := strconv.ParseInt(string(s), 10, 64)
	return n, err == nil && strconv.FormatInt(n, 10) == string(s)
}

// signedBits is the width of n in two's complement.
func signedBits(n int64) int { return bits.Len64(uint64(n^n>>63)) + 1 }

// stringValue is the value of a key of type STRING.
func stringValue(value []byte) float64 {
	const (
		shared   = 10_000 // integers below this have one object for all keys
		embedded = 44     // strings up to this length share an allocation with their object
	)
	n, isInteger := integer(value)
	switch {
	case isInteger && 0 <= n && n < shared:
		return 0
	case isInteger:
		return objectBytes
	case len(value) <= embedded:
		return allocated(float64(objectBytes + 4 + len(value)))
	}
	return objectBytes + textOf(value)
}

// packed is one element of a listpack.
func packed[T string | []byte](s T) float64 {
	if n, ok := integer(s); ok {
		switch width := signedBits(n); {
		case 0 <= n && n < 128:
			return 2
		case width <= 13:
			return 3
		case width <= 32:
			return float64(2 + (width+7)/8)
		}
		return 10
	}
	return packedText(len(s))
}

// packedText is an element of a listpack that is not a number.
func packedText(length int) float64 {
	n := length + 5
	if length < 1<<6 {
		n = length + 1
	} else if length < 1<<12 {
		n = length + 2
	}
	return float64(n + (bits.Len(uint(n))+6)/7) // and the length again, for walking backwards
}

// intsetWidth is what each member of an intset takes once it holds n.
func intsetWidth(n int64) float64 {
	switch width := signedBits(n); {
	case width <= 16:
		return 2
	case width <= 32:
		return 4
	}
	return 8
}

// hashTable is the entries and the buckets of a hash table of n items, without what they point to.
func hashTable(n float64) float64 {
	return n*dictEntryBytes + 8*math.Exp2(math.Ceil(math.Log2(n)))
}

// promotedValue is a HASH or a SET of n items in a hash table. The items' strings take loose bytes in all.
func promotedValue(n, loose float64) float64 { return objectBytes + dictBytes + hashTable(n) + loose }

// hashValue is a HASH of n fields. All fields and values take packed bytes in a listpack, and loose
// bytes in a hash table.
func hashValue(n, packed, loose float64) float64 {
	if n <= compactEntries {
		return objectBytes + allocated(listpackBytes+packed)
	}
	return promotedValue(n, loose)
}

// setValue is a SET of n members. Each takes width bytes in an intset, and a width of 0 says that they
// are not all integers. Together they take loose bytes in a hash table.
func setValue(n, width, loose float64) float64 {
	if n <= compactEntries && width > 0 {
		return objectBytes + allocated(intsetBytes+n*width)
	}
	return promotedValue(n, loose)
}

// zsetValue is a ZSET of n members, each of which takes packed bytes in a listpack, and loose bytes in
// a skiplist.
func zsetValue(n, packed, loose float64) float64 {
	if n <= compactMembers {
		return objectBytes + allocated(listpackBytes+n*packed)
	}
	return objectBytes + skiplistBytes + dictBytes + hashTable(n) + n*(skiplistNodeBytes+loose)
}

// nodeValue is a node of a LIST, whose elements take packed bytes in all.
func nodeValue(packed float64) float64 { return quicklistBytes + allocated(listpackBytes+packed) }

// listValue is a LIST of n items, each of which takes packed bytes in a listpack.
func listValue(n, packed float64) float64 {
	node := func(items float64) float64 { return nodeValue(items * packed) }
	return objectBytes + quicklistBytes + inRuns(n, max(1, math.Floor((nodeLimit-2*listpackBytes)/packed)), node)
}

// inRuns cuts n items into runs of a length, and adds up the runs' sizes.
func inRuns(n, length float64, size func(items float64) float64) float64 {
	total := math.Floor(n/length) * size(length)
	if rest := math.Mod(n, length); rest > 0 {
		total += size(rest)
	}
	return total
}

// hllValue is a HyperLogLog that has seen n keys.
func hllValue(n float64) float64 {
	const (
		registers   = 16384
		header      = 16
		sparseLimit = 3000
	)
	// The sparse encoding spends a byte on a register, and one or two on the gap before it.
	size := header + n*(2+math.Exp(-64*n/registers))
	if size > sparseLimit {
		size = header + registers*6/8
	}
	return objectBytes + text(size)
}

// keys is a number of Redis keys, and the size of their names and values.
type keys struct {
	count, bytes float64
	expire       bool
}

// add counts keys whose names take nameBytes each, and whose values take valueBytes in all.
func (k *keys) add(count, nameBytes, valueBytes float64) {
	k.count += count
	k.bytes += count*nameBytes + valueBytes
}

// total adds the keyspace's table, and the table of deadlines if the keys expire.
func (k *keys) total() float64 {
	if k.expire {
		return k.bytes + 2*hashTable(k.count)
	}
	return k.bytes + hashTable(k.count)
}
