package schema

import (
	"maps"

	"github.com/shardgen/shardgen/runtime/layout"
)

const (
	zsetAdvice       = "use ranking, which keeps every score and lists the highest and lowest; a sorted set itself does not shard, since a range would visit every shard"
	ttlAdvice        = "only a map, a cache, a blob and an object expire entry by entry; to let this data expire, split it by time, as with `partition: {day: day}` and `retention: 35d`"
	storageAdvice    = "only a map, and a set whose keys are not integers, can be on buckets or on hashes; remove it"
	codebookAdvice   = "only a map and a cache have a codebook; remove it"
	listPerKeyAdvice = "for a short list under each key, use a map with `value: {list: uint32, max: 50}`"
	setPerKeyAdvice  = "its members are its keys; for a small set under each key, use a map with `value: {set: uint32, max: 50}`"
	recordAdvice     = "write it in the record, beside `fields`"
	queueAdvice      = "use list, or a Redis stream if items must be acknowledged"
)

// settingAdvice is the advice for a setting that the collection's kind lacks.
var settingAdvice = map[string]string{
	"ttl": ttlAdvice, "storage": storageAdvice, "codebook": codebookAdvice, "json": recordAdvice, "extensible": recordAdvice,
	"max_memory": "only a cache has a budget of memory; use `kind: cache` if entries may be evicted, and otherwise remove it",
}

// adviceFor returns all the advice for the settings that a kind lacks.
func adviceFor(k layout.Kind) map[string]string {
	advice := maps.Clone(settingAdvice)
	maps.Copy(advice, rowOf(k).advice)
	return advice
}

// kindAdvice is the advice for a schema that names a Redis type, or a kind by another name.
var kindAdvice = map[string]string{
	"zset":         zsetAdvice,
	"sorted_set":   zsetAdvice,
	"hash":         "use map, which spreads its entries over many small Redis keys, or object for the properties of one entity",
	"string":       "use array for fixed-width records under dense ids, map for other small values, or blob for large ones",
	"sortedset":    zsetAdvice,
	"leaderboard":  "use ranking",
	"queue":        queueAdvice,
	"deque":        queueAdvice,
	"stack":        "use list",
	"file":         "use blob",
	"bytes":        "use blob for large values, or a map of bytes for those up to 256 KiB",
	"json":         "use a map of records for documents, object for properties that are read and written alone, or blob for very large documents",
	"lru":          "use cache",
	"stream":       "a stream is already compact, so use it directly",
	"hyperloglog":  "use hll",
	"bloom_filter": "use bloom",
	"bloomfilter":  "use bloom",
	"cuckoo":       "use bloom, or set if members must be removed",
	"bitset":       "use bitmap",
	"bitfield":     "use array for packed records under dense ids, or bitmap for one flag each",
	"intset":       "use set, which keeps integers in many small intsets",
	"counter":      "use a map of integers for a count under each key, or unique or hll to count distinct ids",
	"distinct":     "use unique for a nearly exact count, or hll for an estimate in 12 KB",
}
