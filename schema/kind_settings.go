package schema

import (
	"math"
	"slices"

	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/schema/internal/source"
)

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
	checkValueSize(d, o, "a map")
	d.spec.TTL = readDuration(o.Get("ttl"), "ttl")
	d.form.Expires = d.spec.TTL > 0
}

func checkValueSize(d *collectionDecl, o *source.Object, what string) {
	if !d.value.bad && d.value.size > maxValue {
		o.Get("value").Errorf("this value takes up to %d bytes, and %s's limit is %d; larger values belong in a blob", d.value.size, what, maxValue)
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

func readBlob(d *collectionDecl, o *source.Object) {
	d.spec.ChunkSize = readSizeWithin(o.Get("chunk_size"), "chunk_size", minChunkSize, maxChunkSize)
	d.spec.MaxSize = readSizeWithin(o.Get("max_size"), "max_size", 1, maxBlobSize)
	d.spec.TTL = readDuration(o.Get("ttl"), "ttl")
}

func readObject(d *collectionDecl, o *source.Object) {
	d.spec.TTL = readDuration(o.Get("ttl"), "ttl")
	switch {
	case d.value.bad:
	case d.value.bare():
		o.Get("value").Errorf("an object's value must be a name under `records:`, whose fields are its properties; for a single value, use a map")
	case len(d.value.fields) > maxProperties:
		o.Get("value").Errorf("%s has %d fields, and an object's limit is %d; split it, or use a map", d.value, len(d.value.fields), maxProperties)
	default:
		checkValueSize(d, o, "an object")
	}
}

func readRanking(d *collectionDecl, o *source.Object) {
	readHashed(d, o)
	d.spec.Keep, _ = o.Need("keep", "100").Int("a ranking's keep", 1, maxKeep)
}

func readList(d *collectionDecl, o *source.Object) {
	d.spec.ShardSize, _ = o.Get("shard_size").Int("a list's shard_size", 1, maxSegment)
	checkValueSize(d, o, "a list")
}
