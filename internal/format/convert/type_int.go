package convert

import "github.com/shardgen/shardgen/runtime/layout"

// intCoder widens to more bits, or to a varint. It converts to an unsigned integer only to undo a widening.
type intCoder struct{}

func (intCoder) widens(from, to *layout.Field) bool {
	return to.Type == layout.Varint || sameTypeNoNarrower(from, to)
}

func (intCoder) convert(v layout.Value, _, to *layout.Field) layout.Value {
	if !isSigned(to) {
		return layout.Value{Uint: uint64(v.Int)}
	}
	return v
}
