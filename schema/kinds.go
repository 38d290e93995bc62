package schema

import (
	"math"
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
	// methods is set for a kind that has methods for each field, and lists the others.
	methods []string
	// migrates is set when stored data can follow a raised version.
	migrates bool
}

func (k *kind) keys() []string {
	return slices.Concat([]string{"kind", "version"}, k.settings, []string{"partition", "retention", "prefix", "was"})
}

var kinds = map[string]*kind{
	"map": {
		name:     layout.Map,
		settings: []string{"key", "value", "capacity", "shard_size"},
		read:     readMap,
		migrates: true,
	},
	"array": {
		name:     layout.Array,
		settings: []string{"key", "value", "capacity", "shard_size"},
		read:     readArray,
		methods:  []string{"Get", "Set", "Update", "Delete", "GetMany", "SetMany", "All", "MaxID", "Clear", "Stats"},
		migrates: true,
	},
	"set":    {name: layout.Set, settings: []string{"key", "capacity", "shard_size"}, read: readHashed},
	"unique": {name: layout.Unique, settings: []string{"key", "capacity", "shard_size", "bits"}, read: readUnique},
	"hll":    {name: layout.HLL, settings: []string{"key"}},
	"bitmap": {name: layout.Bitmap, settings: []string{"key", "capacity", "shard_size"}, read: readBitmap},
	"bloom":  {name: layout.Bloom, settings: []string{"key", "capacity", "error_rate"}, read: readBloom},
}

const zsetAdvice = "a sorted set does not shard, since a range would visit every shard; keep the scores in a map"

// kindAdvice answers those who ask for a Redis type, or for a kind by another name.
var kindAdvice = map[string]string{
	"zset":         zsetAdvice,
	"sorted_set":   zsetAdvice,
	"hash":         "use map, which spreads its entries over many small hashes",
	"string":       "use array for fixed-width records under dense ids, or map for any other value",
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

// readHashed reads the size of a kind whose entries are spread over small hashes or intsets.
func readHashed(d *collectionDecl, o *source.Object) {
	whose := "a " + string(d.kind.name) + "'s "
	d.spec.Capacity, _ = o.Need("capacity", "1_000_000").Int(whose+"capacity", 1, maxMapCapacity)
	d.spec.ShardSize, _ = o.Get("shard_size").Int(whose+"shard_size", 1, maxMapShardSize)
}

func readUnique(d *collectionDecl, o *source.Object) {
	readHashed(d, o)
	d.form.HashBits = 64
	if bits, ok := o.Get("bits").Int("a unique's bits", 16, 64); ok {
		d.form.HashBits = int(bits)
	}
}

func readBitmap(d *collectionDecl, o *source.Object) {
	d.spec.Capacity, _ = o.Need("capacity", "1_000_000").Int("capacity", 1, math.MaxInt64)
	d.spec.ShardSize, _ = o.Get("shard_size").Int("a bitmap's shard_size", 1, maxBitmapShard)
	checkIDs(d, o, "a bitmap", layout.Set)
}

func readBloom(d *collectionDecl, o *source.Object) {
	d.spec.Capacity, _ = o.Need("capacity", "1_000_000").Int("a Bloom filter's capacity", 1, maxBloomCapacity)
	d.form.Capacity, d.form.ErrorRate = d.spec.Capacity, readErrorRate(o.Need("error_rate", "1%"))
}

func readMap(d *collectionDecl, o *source.Object) {
	readHashed(d, o)
	if !d.value.bad && d.value.size > maxMapRecord {
		o.Get("value").Errorf("this value takes up to %d bytes, and a map's limit is %d; larger values belong in a blob", d.value.size, maxMapRecord)
	}
}

func readArray(d *collectionDecl, o *source.Object) {
	d.spec.Capacity, _ = o.Need("capacity", "1_000_000").Int("capacity", 1, math.MaxInt64)
	d.spec.ShardSize, _ = o.Get("shard_size").Int("shard_size", 1, maxArrayShard)
	checkIDs(d, o, "an array", layout.Map)
	if d.value.bad {
		return
	}
	variable := slices.IndexFunc(d.value.fields, func(f *fieldDecl) bool { return f.form.Variable() })
	switch size := int64(d.value.size); {
	case variable >= 0:
		o.Get("value").Errorf("an array needs a fixed width, and %s has max; give it size, or use a map", d.value.fields[variable])
	case size > maxArrayRecord:
		o.Get("value").Errorf("this value takes %d bytes, and an array's limit is %d; use a map", size, maxArrayRecord)
	case d.spec.ShardSize*size > maxArrayShard:
		o.Get("shard_size").Errorf("%d records of %d bytes pass the limit of 1 MiB a shard; use at most %d, or leave shard_size out",
			d.spec.ShardSize, size, maxArrayShard/size)
	}
}

// checkIDs makes sure that every id below the capacity is a value of the key type.
func checkIDs(d *collectionDecl, o *source.Object, what string, instead layout.Kind) {
	if d.key == nil {
		return
	}
	t, _ := builtinType(string(d.key.Type))
	switch t.typ {
	case layout.Int:
		t.bits--
	case layout.Uint:
	default:
		o.Get("key").Errorf("%s's key must be an integer, not %s; use a %s", what, d.key.Type, instead)
		return
	}
	if t.bits < 63 && d.spec.Capacity > 1<<t.bits {
		o.Get("capacity").Errorf("capacity %d is more than the %d ids that %s has; lower it, or use a wider key", d.spec.Capacity, int64(1)<<t.bits, d.key.Type)
	}
}
