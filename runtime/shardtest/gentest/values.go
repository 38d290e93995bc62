package gentest

import (
	"net/netip"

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

// IP returns the Go value of an address.
func IP(in layout.Value) netip.Addr {
	address, _ := netip.AddrFromSlice([]byte(in.Bytes)) // No bytes give the zero address.
	return address
}

// List returns the Go value of a list or a set, given the Build function of one item as a bare value.
func List[T any](in layout.Value, build func([]layout.Value) T) (items []T) {
	for _, item := range in.Items {
		items = append(items, build([]layout.Value{item}))
	}
	return items
}

// BuildNested is Build for a record that is the value of a field.
func (c Codec[V]) BuildNested(in layout.Value) (v V) {
	if in.Items == nil {
		return v
	}
	return c.Build(in.Items)
}

// Full returns a value of which no field is zero.
func (c Codec[V]) Full() V { return c.Build(sample.Full(c.Record)) }

// randomCount is how many random records to try. It keeps a test of wide records as quick as one of
// narrow ones.
func randomCount(r *layout.Record) int { return min(200, 4+16384/(1+r.Size())) }
