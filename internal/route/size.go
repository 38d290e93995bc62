package route

import (
	"cmp"

	"github.com/shardgen/shardgen/runtime/layout"
)

const (
	// FieldBytes is the longest field or value that a stock server keeps in a listpack.
	FieldBytes = 64

	// maxFill is the greatest mean number of fields a shard. The chance that one then passes a stock
	// server's limit of 512 is below one in a billion.
	maxFill = 384

	// hashFill makes the mean 96 to 192 entries. Fewer pay more for each shard's key, and more make
	// the server's linear search of a listpack felt.
	hashFill = 192

	// stringBytes, with a marker byte and the server's header, just fits the allocator's 64 KiB class.
	stringBytes = 64<<10 - 33
)

// Plan sizes the shards of a layout for a capacity. A shardSize of 0 asks for the default.
func Plan(l *layout.Layout, capacity, shardSize int64) Geometry {
	if l.Kind == layout.Array {
		return Geometry{Capacity: capacity, Span: cmp.Or(shardSize, int64(stringBytes/l.Value.Size()))}
	}
	fill := min(cmp.Or(shardSize, hashFill), max(1, maxFill/typicalFields(&l.Value)))
	return hashed(TypeOf(l.Key), capacity, fill)
}

// hashed returns the fewest shards, and at least two, that hold no more than fill each on average.
func hashed(t Type, capacity, fill int64) Geometry {
	g := Geometry{Capacity: capacity, Bits: 1}
	for g.Bits < min(MaxBits, cmp.Or(t.Bits, MaxBits)) && fill<<g.Bits < capacity {
		g.Bits++
	}
	return g
}

// typicalFields is the number of hash fields that a record takes when its variable fields are a
// quarter full. Sizing for their limits would multiply the shards for the sake of a few entries.
func typicalFields(r *layout.Record) int64 {
	size := int64(r.Size())
	for i := range r.Fields {
		if f := &r.Fields[i]; f.Variable() {
			size += f.Max / 4
		}
	}
	return size/FieldBytes + 1
}
