package gentest

import (
	"github.com/shardgen/shardgen/internal/format/sample"
	"github.com/shardgen/shardgen/runtime/layout"
)

// ChildEnum returns the Go value of an enum of that many bits, from its parent's code and its own.
func ChildEnum(parent, child layout.Value, bits int) uint64 {
	if child.Uint == 0 {
		return 0
	}
	return parent.Uint<<bits | child.Uint
}

// Full returns a value of which no field is zero.
func (c Codec[V]) Full() V { return c.Build(sample.Full(c.Record)) }

// randomCount is how many random records to try. It keeps a test of wide records as quick as one of
// narrow ones.
func randomCount(r *layout.Record) int { return min(200, 4+16384/(1+r.Size())) }
