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
	// read reads the other settings, and checks the key and value, which may be nil and bad.
	read func(*collectionDecl, *source.Object)
	// methods is set for a kind that has methods for each field, and lists the others.
	methods []string
}

func (k *kind) keys() []string {
	return slices.Concat([]string{"kind", "version"}, k.settings, []string{"prefix", "was"})
}

var kinds = map[string]*kind{
	"map": {
		name:     layout.Map,
		settings: []string{"key", "value", "capacity", "shard_size"},
		read:     readMap,
	},
	"array": {
		name:     layout.Array,
		settings: []string{"key", "value", "capacity", "shard_size"},
		read:     readArray,
		methods:  []string{"Get", "Set", "Update", "Delete", "GetMany", "SetMany", "All", "MaxID", "Clear", "Stats"},
	},
}

const zsetAdvice = "a sorted set does not shard, since a range would visit every shard; keep the scores in a map"

// kindAdvice answers those who ask for a Redis type.
var kindAdvice = map[string]string{
	"zset":       zsetAdvice,
	"sorted_set": zsetAdvice,
	"hash":       "use map, which spreads its entries over many small hashes",
	"string":     "use array for fixed-width records under dense ids, or map for any other value",
	"stream":     "a stream is already compact, so use it directly",
}

func readMap(d *collectionDecl, o *source.Object) {
	d.spec.Capacity, _ = o.Need("capacity", "1_000_000").Int("a map's capacity", 1, maxMapCapacity)
	d.spec.ShardSize, _ = o.Get("shard_size").Int("a map's shard_size", 1, maxMapShardSize)
	if !d.value.bad && d.value.size > maxMapRecord {
		o.Get("value").Errorf("this value takes up to %d bytes, and a map's limit is %d; larger values belong in a blob", d.value.size, maxMapRecord)
	}
}

func readArray(d *collectionDecl, o *source.Object) {
	d.spec.Capacity, _ = o.Need("capacity", "1_000_000").Int("capacity", 1, math.MaxInt64)
	d.spec.ShardSize, _ = o.Get("shard_size").Int("shard_size", 1, maxArrayShard)
	if d.key != nil {
		checkIDs(d, o)
	}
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
func checkIDs(d *collectionDecl, o *source.Object) {
	t, _ := builtinType(string(d.key.Type))
	switch t.typ {
	case layout.Int:
		t.bits--
	case layout.Uint:
	default:
		o.Get("key").Errorf("an array's key must be an integer, not %s; use a map", d.key.Type)
		return
	}
	if t.bits < 63 && d.spec.Capacity > 1<<t.bits {
		o.Get("capacity").Errorf("capacity %d is more than the %d ids that %s has; lower it, or use a wider key", d.spec.Capacity, int64(1)<<t.bits, d.key.Type)
	}
}
