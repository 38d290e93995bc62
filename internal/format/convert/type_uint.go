package convert

import "github.com/shardgen/shardgen/runtime/layout"

// uintCoder widens to more bits, or to a signed integer that has room for the sign.
type uintCoder struct{}

func (uintCoder) widens(from, to *layout.Field) bool {
	if to.Type == layout.Int {
		return to.Bits > from.Bits
	}
	return sameTypeNoNarrower(from, to)
}

func (uintCoder) convert(v layout.Value, _, to *layout.Field) layout.Value {
	if to.Type == layout.Int {
		return layout.Value{Int: int64(v.Uint)}
	}
	return v
}
