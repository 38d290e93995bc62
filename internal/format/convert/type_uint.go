package convert

import "github.com/shardgen/shardgen/runtime/layout"

// uintCoder widens to more bits, to a varuint, or to a signed integer that has room for the sign.
type uintCoder struct{}

func (uintCoder) widens(from, to *layout.Field) bool {
	if isSigned(to) {
		return bitsOf(to) > from.Bits
	}
	return to.Type == layout.Varuint || sameTypeNoNarrower(from, to)
}

func (uintCoder) convert(v layout.Value, _, to *layout.Field) layout.Value {
	if isSigned(to) {
		return layout.Value{Int: int64(v.Uint)}
	}
	return v
}

func isSigned(f *layout.Field) bool { return f.Type == layout.Int || f.Type == layout.Varint }

// bitsOf is the number of bits in an integer's value.
func bitsOf(f *layout.Field) int {
	if f.Variable() {
		return 64
	}
	return f.Bits
}
