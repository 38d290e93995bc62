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

	// A list's segment is read or deleted in about a millisecond.
	segmentItems = 4096
	segmentBytes = 1 << 20

	// DeadlineBytes is what an entry that expires stores beside its record.
	DeadlineBytes = 5
)

// Plan sizes the shards of a layout for a capacity. A shardSize of 0 asks for the default.
func Plan(l *layout.Layout, capacity, shardSize int64) Geometry {
	t := RoutedBy(l)
	switch {
	case l.Kind == layout.Array:
		return Geometry{Capacity: capacity, Span: cmp.Or(shardSize, int64(stringBytes/l.Value.Size()))}
	case l.Kind == layout.Bitmap:
		return Geometry{Capacity: capacity, Span: cmp.Or((shardSize+7)/8, stringBytes) * 8}
	case l.Kind == layout.Bloom:
		return planBloom(l.Capacity, l.ErrorRate)
	case l.Kind == layout.HLL, l.Kind == layout.Blob, l.Kind == layout.Object:
		return Geometry{}
	case l.Kind == layout.List:
		return Geometry{Segment: cmp.Or(shardSize, max(1, min(segmentItems, segmentBytes/max(1, size(&l.Value, 1)))))}
	case l.Kind == layout.Unique, l.Kind == layout.Set && t.Bits > 0:
		// An intset is searched by halves, so only the server's limit bounds it.
		return hashed(t, capacity, min(cmp.Or(shardSize, maxFill), maxFill))
	}
	return hashed(t, capacity, min(cmp.Or(shardSize, hashFill), max(1, maxFill/typicalFields(l))))
}

// hashed returns the fewest shards, and at least two, that hold no more than fill each on average.
func hashed(t Type, capacity, fill int64) Geometry {
	g := Geometry{Capacity: capacity, Bits: 1}
	for g.Bits < t.MaxBits() && fill<<g.Bits < capacity {
		g.Bits++
	}
	return g
}

// typicalFields is the number of hash fields that a record takes when its variable fields are a
// quarter full. Sizing for their limits would multiply the shards for the sake of a few entries.
func typicalFields(l *layout.Layout) int64 {
	n := size(&l.Value, 4)
	if l.Expires {
		n += DeadlineBytes
	}
	return n/FieldBytes + 1
}

// size is about the length of a record whose variable fields are at their limits divided by share.
func size(r *layout.Record, share int64) int64 {
	n := int64(r.Size())
	for i := range r.Fields {
		if f := &r.Fields[i]; f.Variable() {
			n += f.Max / share
		}
	}
	return n
}
