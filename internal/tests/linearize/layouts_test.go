package linearize

import (
	"fmt"

	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/runtime/shard"
)

const (
	lastVersion = 6
	countID     = 1

	shardSize = 32

	// leastCapacity holds every key in an array or a bitmap, and makes four shards.
	leastCapacity = 128

	// sparseCapacity makes so many shards that a mover skips the absent ones, even if every key has its own.
	sparseCapacity = 128 * shardSize
)

// keys come in clumps, so that ranged stores have shared, lone and never opened shards.
var keys = []uint64{0, 1, 2, 7, 8, 15, 16, 31, 32, 33, 95, 96, 97, 111, 126, 127}

// record is a version's form. Each drops a field, adds one, and moves and widens the count, so that
// bytes of one version are never right in another.
func record(version int) layout.Record {
	return layout.Record{Name: "Tally", Fields: []layout.Field{
		{ID: countID + version, Name: fmt.Sprint("spare", version), Type: layout.Uint, Bits: 5 * version},
		{ID: countID, Name: "count", Type: layout.Uint, Offset: 5 * version, Bits: 36 + 3*version},
	}}
}

func codec(version int) shard.Codec[int64] {
	r := record(version)
	count := r.Field(countID)
	size := r.Size()
	return shard.Codec[int64]{
		Append: func(value int64, dst []byte) ([]byte, error) {
			bytes := make([]byte, size)
			layout.PutBits(bytes, count.Offset, count.Bits, uint64(value))
			return append(dst, bytes...), nil
		},
		Decode: func(src []byte) (int64, error) {
			if len(src) != size || !layout.AllZero(src, 0, count.Offset) {
				return 0, fmt.Errorf("%x is not a record of v%d", src, version)
			}
			return int64(layout.GetBits(src, count.Offset, count.Bits)), nil
		},
	}
}

func migrates(kind layout.Kind) bool { return kind == layout.Map || kind == layout.Array }
func ranged(kind layout.Kind) bool   { return kind == layout.Array || kind == layout.Bitmap }

// spec describes a collection to a program built for a version. Every second conversion is written by hand.
func spec(kind layout.Kind, version int, capacity int64) *layout.Collection {
	c := &layout.Collection{Name: "Tallies", Prefix: "tallies", Capacity: capacity, ShardSize: shardSize}
	if !migrates(kind) {
		c.Layout = &layout.Layout{Kind: kind, Version: 1, Key: "uint64"}
		return c
	}
	same := func(value int64) (int64, error) { return value, nil }
	for v := 1; v <= version; v++ {
		c.Layout = &layout.Layout{Kind: kind, Version: v, Key: "uint64", Value: record(v)}
		step := layout.Earlier{Layout: c.Layout, Manual: v%2 == 0}
		if step.Manual {
			step.Up, step.Down = shard.Conversion(codec(v), codec(v+1), same), shard.Conversion(codec(v+1), codec(v), same)
		}
		if v < version {
			c.Earlier = append(c.Earlier, step)
		}
	}
	return c
}
