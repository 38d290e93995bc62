package convert

import "github.com/shardgen/shardgen/runtime/layout"

// intCoder widens to more bits. It converts to an unsigned integer only to undo a widening.
type intCoder struct{}

func (intCoder) widens(from, to *layout.Field) bool {
	return sameTypeNoNarrower(from, to)
}

func (intCoder) convert(v layout.Value, _, to *layout.Field) layout.Value {
	if to.Type == layout.Uint {
		return layout.Value{Uint: uint64(v.Int)}
	}
	return v
}
