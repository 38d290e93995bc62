package route

import (
	"cmp"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/kind"
	"github.com/shardgen/shardgen/runtime/layout"
)

const (
	// FieldBytes is the longest field or value that a stock server keeps in a listpack.
	FieldBytes = 64

	// CompactEntries is the most fields of a HASH, or members of a SET, that a stock server keeps compact.
	CompactEntries = 512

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
)

// RoutedBy returns the type of the keys that a layout's shards hold. That is the application's key
// type, except where hashed shards hold the top bits of each key's digest.
func RoutedBy(l *layout.Layout) keytype.Type {
	traits := kind.Of(l.Kind)
	if traits.Key == kind.Digest && traits.Placement == kind.ByHash {
		return keytype.Int(l.HashBits)
	}
	return KeyTypeOf(l)
}

// InIntsets reports whether a layout's hashed shards hold nothing but integer keys, which Redis keeps
// in intsets.
func InIntsets(l *layout.Layout) bool {
	traits := kind.Of(l.Kind)
	return traits.Placement == kind.ByHash && traits.Value == kind.NoValue && RoutedBy(l).IsInteger()
}

// MaxBitsFor bounds [Geometry.Bits] for keys of a type.
func MaxBitsFor(t keytype.Type) int {
	if t.IsInteger() {
		return min(MaxBits, t.Bits)
	}
	return MaxBits
}

// Plan sizes the shards of a layout for a capacity. A shardSize of 0 asks for the default.
func Plan(l *layout.Layout, capacity, shardSize int64) Geometry {
	var g Geometry
	switch kind.Of(l.Kind).Placement {
	case kind.ByHash:
		g = planHashed(l, capacity, shardSize)
	case kind.ByRange:
		g = planRanged(l, capacity, shardSize)
	case kind.ByBlock:
		g = planBloom(l.Capacity, l.ErrorRate)
	case kind.Segments:
		g = planSegments(l, shardSize)
	case kind.OneShard, kind.OwnKey: // There is nothing to size.
	}
	return g
}

// planHashed returns the fewest shards, and at least two, that are full enough on average.
func planHashed(l *layout.Layout, capacity, shardSize int64) Geometry {
	fill := min(cmp.Or(shardSize, hashFill), max(1, maxFill/typicalFields(l)))
	if InIntsets(l) {
		// An intset is searched by halves, so only the server's limit bounds it.
		fill = min(cmp.Or(shardSize, maxFill), maxFill)
	}
	g := Geometry{Capacity: capacity, Bits: 1}
	for g.Bits < MaxBitsFor(RoutedBy(l)) && fill<<g.Bits < capacity {
		g.Bits++
	}
	return g
}

func planRanged(l *layout.Layout, capacity, shardSize int64) Geometry {
	if kind.Of(l.Kind).Value == kind.Flag {
		wholeBytes := cmp.Or((shardSize+7)/8, stringBytes)
		return Geometry{Capacity: capacity, Span: 8 * wholeBytes}
	}
	return Geometry{Capacity: capacity, Span: cmp.Or(shardSize, int64(stringBytes/l.Value.Size()))}
}

func planSegments(l *layout.Layout, shardSize int64) Geometry {
	longest := max(1, size(&l.Value, 1))
	items := max(1, min(segmentItems, segmentBytes/longest))
	return Geometry{Segment: cmp.Or(shardSize, items)}
}

// typicalFields is the number of hash fields that a record takes when its variable fields are a
// quarter full. Sizing for their limits would multiply the shards for the sake of a few entries.
func typicalFields(l *layout.Layout) int64 {
	n := size(&l.Value, 4)
	if mean := codebookMean(l); mean > 0 {
		n = int64(l.Value.Size()) + mean
	}
	if l.Expires {
		n += DeadlineBytes
	}
	return n/FieldBytes + 1
}

// codebookMean is about the stored bytes of a record's variable fields, or 0 if no codebook tells that.
func codebookMean(l *layout.Layout) int64 {
	if l.Codebook == nil {
		return 0
	}
	return min(l.Codebook.Mean, size(&l.Value, 1))
}

// size is about the length of a record whose variable fields are at their limits divided by share.
func size(r *layout.Record, share int64) int64 {
	n := int64(r.Size())
	for i := range r.Fields {
		if f := &r.Fields[i]; f.Variable() || f.Added {
			n += f.Alone().MaxSize() / share
		}
	}
	return n
}
