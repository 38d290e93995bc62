package schema

import (
	"slices"

	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/schema/internal/source"
)

// kind is all that this package knows about one way to keep a collection.
type kind struct {
	name layout.Kind
	// settings are its keys beside those that every kind has. "key" and "value" are read for it.
	settings []string
	// read reads the other settings, if there are any, and checks the key and value, which may be nil and bad.
	read func(*collectionDecl, *source.Object)
	// methods is set for a kind that has methods for each field, and lists the others beside commonMethods.
	methods []string
	// migrates is set when stored data can follow a raised version.
	migrates bool
	// reshards is set when stored data can follow a changed capacity.
	reshards bool
}

// commonMethods are kept free on every kind.
var commonMethods = []string{"Clear", "Stats", "Maintain", "Reshard", "Migrate"}

func (k *kind) keys() []string {
	return slices.Concat([]string{"kind", "version"}, k.settings, []string{"partition", "retention", "prefix", "oldest_version", "was"})
}

var kinds = map[string]*kind{
	"map": {
		name:     layout.Map,
		settings: []string{"key", "value", "capacity", "shard_size", "ttl"},
		read:     readMap,
		migrates: true,
		reshards: true,
	},
	"array": {
		name:     layout.Array,
		settings: []string{"key", "value", "capacity", "shard_size"},
		read:     readArray,
		methods:  []string{"Get", "Set", "Update", "Delete", "GetMany", "SetMany", "All", "MaxID"},
		migrates: true,
		reshards: true,
	},
	"set":    {name: layout.Set, settings: []string{"key", "capacity", "shard_size"}, read: readHashed, reshards: true},
	"unique": {name: layout.Unique, settings: []string{"key", "capacity", "shard_size", "bits"}, read: readUnique, reshards: true},
	"hll":    {name: layout.HLL, settings: []string{"key"}},
	"bitmap": {name: layout.Bitmap, settings: []string{"key", "capacity", "shard_size"}, read: readBitmap, reshards: true},
	"bloom":  {name: layout.Bloom, settings: []string{"key", "capacity", "error_rate"}, read: readBloom},
	"blob":   {name: layout.Blob, settings: []string{"key", "chunk_size", "max_size", "ttl"}, read: readBlob},
	"object": {
		name:     layout.Object,
		settings: []string{"key", "value", "ttl"},
		read:     readObject,
		methods:  []string{"Get", "Set", "Delete", "GetProperties", "SetProperties"},
	},
	"ranking": {name: layout.Ranking, settings: []string{"key", "capacity", "keep", "shard_size"}, read: readRanking},
	"list":    {name: layout.List, settings: []string{"value", "shard_size"}, read: readList},
}

const (
	zsetAdvice  = "use ranking, which keeps every score and lists the highest and lowest; a sorted set itself does not shard, since a range would visit every shard"
	ttlAdvice   = "only a map, a blob and an object expire entry by entry; to let this data expire, split it by time, as with `partition: {day: day}` and `retention: 35d`"
	queueAdvice = "use list, or a Redis stream if items must be acknowledged"
)

// kindAdvice answers those who ask for a Redis type, or for a kind by another name.
var kindAdvice = map[string]string{
	"zset":         zsetAdvice,
	"sorted_set":   zsetAdvice,
	"hash":         "use map, which spreads its entries over many small hashes, or object for the properties of one entity",
	"string":       "use array for fixed-width records under dense ids, map for other small values, or blob for large ones",
	"sortedset":    zsetAdvice,
	"leaderboard":  "use ranking",
	"queue":        queueAdvice,
	"deque":        queueAdvice,
	"stack":        "use list",
	"file":         "use blob",
	"bytes":        "use blob for large values, or a map of bytes for those up to 16 KiB",
	"json":         "use object for properties that are read and written alone, or blob for whole documents",
	"cache":        "use map, object or blob, with `ttl`",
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
